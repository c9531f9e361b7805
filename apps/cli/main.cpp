#include "commands.hpp"

int main(int argc, char** argv) {
    return brasa::cli::run_command_line({argv + 1, argv + argc});
}

// Feeds a folder of inputs to the target that BRASA_FUZZ names, without libFuzzer. A broken promise aborts.
#include <cstdint>
#include <filesystem>
#include <iostream>

#include "os/read_file.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size);

int main(int count, char** arguments) try {
    if (count != 2) throw std::invalid_argument("usage: BRASA_FUZZ=TARGET fuzz_replay FOLDER");
    if (std::filesystem::is_empty(arguments[1])) throw std::invalid_argument("the folder has no inputs");
    for (const auto& entry : std::filesystem::directory_iterator(arguments[1])) {
        std::cerr << entry.path() << '\n';
        const std::string bytes = brasa::os::read_file(entry.path());
        LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

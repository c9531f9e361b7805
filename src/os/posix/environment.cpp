#include "os/environment.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace brasa::os {
namespace {

namespace fs = std::filesystem;

/// The XDG specification says to ignore a relative path.
fs::path absolute_path_in(const char* name) {
    const fs::path path = variable(name);
    return path.is_absolute() ? path : fs::path();
}

fs::path xdg_folder(const char* name, const char* default_in_home) {
    if (const fs::path given = absolute_path_in(name); !given.empty()) return given / "brasa";
    const fs::path home = home_folder();
    return home.empty() ? home : home / default_in_home / "brasa";
}

}  // namespace

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void set_variable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

fs::path home_folder() {
    return absolute_path_in("HOME");
}

fs::path cache_folder() {
    return xdg_folder("XDG_CACHE_HOME", ".cache");
}

fs::path state_folder() {
    return xdg_folder("XDG_STATE_HOME", ".local/state");
}

fs::path program_folder() {
    return fs::read_symlink("/proc/self/exe").parent_path();
}

std::vector<fs::path> drives() {
    return {};
}

bool stderr_is_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

void prepare_terminal() {}

bool write_text(std::FILE* stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

void alert(const std::string& message) {
    std::fprintf(stderr, "brasa: %s\n", message.c_str());
}

}  // namespace brasa::os

#include "os/environment.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "os/windows/system.hpp"

namespace brasa::os {
namespace {

namespace fs = std::filesystem;

fs::path path_in(const wchar_t* name) {
    return text_from([&](wchar_t* into, DWORD size) { return GetEnvironmentVariableW(name, into, size); });
}

fs::path local_folder(const char* name) {
    const fs::path local = path_in(L"LOCALAPPDATA");
    return local.empty() ? local : local / "Brasa" / name;
}

}  // namespace

std::string variable(const char* name) {
    return narrowed(path_in(widened(name).c_str()).native());
}

void set_variable(const char* name, const std::string& value) {
    _wputenv_s(widened(name).c_str(), widened(value).c_str());
}

fs::path home_folder() {
    return path_in(L"USERPROFILE");
}

fs::path cache_folder() {
    return local_folder("cache");
}

fs::path state_folder() {
    return local_folder("state");
}

fs::path program_folder() {
    return fs::path(text_from([](wchar_t* into, DWORD size) { return GetModuleFileNameW(nullptr, into, size); }))
        .parent_path();
}

std::vector<fs::path> drives() {
    std::vector<fs::path> roots;
    const DWORD present = GetLogicalDrives();
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
        if ((present >> (letter - 'A') & 1U) != 0) roots.emplace_back(std::string{letter, ':', '\\'});
    }
    return roots;
}

bool stderr_is_terminal() {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != FALSE;
}

void prepare_terminal() {
    for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    // The console is the shell's too, so it is left as it was found.
    static DWORD mode = 0;
    if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != FALSE)
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    std::atexit([] { SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode); });
}

/// A console takes UTF-16, whatever its code page.
bool write_text(std::FILE* stream, std::string_view text) {
    HANDLE handle = GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    DWORD mode = 0, written = 0;
    if (GetConsoleMode(handle, &mode) == FALSE)
        return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
    const std::wstring wide = widened(text);
    return WriteConsoleW(handle, wide.data(), static_cast<DWORD>(wide.size()), &written, nullptr) != FALSE;
}

void alert(const std::string& message) {
    if (GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN ||
        !write_text(stderr, "brasa: " + message + '\n'))
        MessageBoxW(nullptr, widened(message).c_str(), L"Brasa", MB_ICONERROR);
}

}  // namespace brasa::os

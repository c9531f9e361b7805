// Environment variables, standard folders and the terminal.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace brasa::os {

#ifdef _WIN32
constexpr bool is_windows = true;
#else
constexpr bool is_windows = false;
#endif

/// Empty if it is not set.
std::string variable(const char* name);
void set_variable(const char* name, const std::string& value);

// Each of these three is empty if the environment does not name it.
std::filesystem::path home_folder();
std::filesystem::path cache_folder();  ///< Brasa's own, for files that only save time
std::filesystem::path state_folder();  ///< Brasa's own, for files that must outlive a run

/// The folder that holds this program's executable.
std::filesystem::path program_folder();

/// Such as C:\. Only Windows has any.
std::vector<std::filesystem::path> drives();

bool stderr_is_terminal();

/// Makes stdout and stderr pass bytes as they are, and a terminal take escape sequences.
void prepare_terminal();

/// Writes UTF-8 to stdout or stderr at once, and returns whether that took it all.
bool write_text(std::FILE* stream, std::string_view text);

/// Prints "brasa: MESSAGE" on stderr. A program that was started with none shows a dialog.
void alert(const std::string& message);

}  // namespace brasa::os

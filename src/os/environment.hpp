// Environment variables, standard folders and the terminal.
#pragma once

#include <filesystem>
#include <string>

namespace brasa::os {

/// Empty if it is not set.
std::string variable(const char* name);
void set_variable(const char* name, const std::string& value);

// Each of these three is empty if the environment does not name it.
std::filesystem::path home_folder();
std::filesystem::path cache_folder();  ///< Brasa's own, for files that only save time
std::filesystem::path state_folder();  ///< Brasa's own, for files that must outlive a run

/// The folder that holds this program's executable.
std::filesystem::path program_folder();

bool stderr_is_terminal();

}  // namespace brasa::os

// Recognises a sheet's side files by their contents, where no manifest lists them.
#pragma once

#include <filesystem>
#include <vector>

namespace brasa::exports {

/// The JSON beside `sheet`, if Brasa wrote it for that sheet, and the files that it accounts for. Otherwise none.
std::vector<std::filesystem::path> recognise_files_of(const std::filesystem::path& sheet);

}  // namespace brasa::exports

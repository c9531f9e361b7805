// Which files a numbered VDB file stands for.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace brasa::formats {

struct VdbSequence {
    std::vector<std::filesystem::path> files;  ///< in play order; never empty
    std::vector<int64_t> numbers;              ///< of those files; empty for a file without one
    std::vector<std::string> missing;          ///< each gap: a file's name, or "FIRST to LAST"
};

/// A name that ends in digits stands for itself and the later files that differ only in those. One that ends in #
/// starts at the lowest number. It takes each `every`th number, and at most `most_files` unless that is 0.
/// Numbers may be negative, as in puff.-003.vdb.
VdbSequence find_vdb_sequence(const std::filesystem::path& first, int most_files = 0, int every = 1);

}  // namespace brasa::formats

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace brasa::os {

constexpr uint64_t max_input_bytes = uint64_t{1} << 30U;

/// Refuses a folder, a pipe or a device.
uint64_t regular_file_size(const std::filesystem::path& path);

/// A whole regular file of at most `max_input_bytes`.
std::string read_file(const std::filesystem::path& path);

using PartReader = std::function<void(std::string_view part)>;

/// Passes a file of any size to `reader`, part by part. Both return false on an error, and neither tells a ReadWatch.
bool read_in_parts(int descriptor, const PartReader& reader);
bool read_in_parts(const std::filesystem::path& path, const PartReader& reader);

/// Throws "cannot read PATH: CAUSE".
[[noreturn]] void fail_to_read(const std::filesystem::path& path, std::string_view cause);

}  // namespace brasa::os

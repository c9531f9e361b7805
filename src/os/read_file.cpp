#include "os/read_file.hpp"

#include <fstream>

#include "base/error.hpp"
#include "os/file_watch.hpp"

namespace brasa::os {

void fail_to_read(const std::filesystem::path& path, std::string_view cause) {
    fail(BRASA_ERROR_ARGUMENT, "cannot read {}: {}", path.string(), cause);
}

uint64_t regular_file_size(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (error && path.string().find_first_of("\b\t\n\f\r") != std::string::npos)
        fail_to_read(path, error.message() + R"(; in "double quotes" \ starts an escape, so use / or 'single quotes')");
    if (error) fail_to_read(path, error.message());
    if (is_directory(status)) fail_to_read(path, "it is a folder");
    if (!is_regular_file(status)) fail_to_read(path, "it is not a regular file");
    const uint64_t size = std::filesystem::file_size(path, error);
    if (error) fail_to_read(path, error.message());
    ReadWatch::note(path);
    return size;
}

std::string read_file(const std::filesystem::path& path) {
    const uint64_t size = regular_file_size(path);
    if (size > max_input_bytes) fail_to_read(path, fmt::format("it is larger than {} MiB", max_input_bytes >> 20U));

    std::ifstream in(path, std::ios::binary);
    if (!in) fail_to_read(path, std::generic_category().message(errno));
    std::string bytes(size, '\0');
    if (!in.read(bytes.data(), static_cast<std::streamsize>(size))) fail_to_read(path, "it ended early");
    return bytes;
}

}  // namespace brasa::os

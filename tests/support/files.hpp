// Files and programs for tests.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace brasa::test {

/// A new, empty folder, removed with all that it holds.
class TempDir {
public:
    TempDir();
    ~TempDir();
    TempDir(const TempDir&) = delete;
    TempDir& operator=(const TempDir&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Makes a file in it, and any folders on the way.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

    /// Every file in it, hidden ones too, relative and sorted.
    [[nodiscard]] std::vector<std::string> files() const;

private:
    std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

/// The checkout that was built, or the working folder where the tests run on another machine.
std::filesystem::path source_dir();

/// A file or folder in `shared`, beside the checkout. Where there is none, the test should GTEST_SKIP().
std::optional<std::filesystem::path> find_shared(const std::filesystem::path& name);

/// Whether a program of that name is on PATH.
bool has_program(std::string_view name);

/// The message of the brasa::Error that `action` throws, or "(no error)".
std::string error_of(const std::function<void()>& action);

}  // namespace brasa::test

// An output that brings files which the user never named, such as a.json beside a.png.
#pragma once

#include <span>

#include "export/manifest.hpp"
#include "host/inputs.hpp"

namespace brasa::exports {

/// Such a file is replaced only if Brasa wrote it for this output, and nobody has changed it since.
class SideFiles {
public:
    /// Throws if `output` is an input, cannot be written, or is being written by another run.
    SideFiles(std::filesystem::path output, const host::Inputs& inputs);

    /// Before long work. The output is wrong without this file, so it throws if the user's own is in the way.
    void reserve(const std::filesystem::path& path);

    /// The same for a file that users are expected to edit, such as a Godot scene. Theirs is no obstacle.
    void reserve_editable(const std::filesystem::path& path);

    /// Runs `writer`, whose files must be the output or reserved. It first looks again for the user's own.
    void write(std::span<const std::filesystem::path> paths, const std::function<void()>& writer);

    /// If the user's own is there, it stays, and the bytes go to PATH.new.
    void write_editable(const std::filesystem::path& path, std::string_view bytes);

    /// Both since the last call. The first lists every file that was written, the second those that were kept.
    std::vector<std::string> take_written() { return std::exchange(written_, {}); }
    std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

private:
    [[nodiscard]] bool is_users(const std::filesystem::path& path) const;
    void refuse_users(const std::filesystem::path& path) const;

    std::filesystem::path output_;
    const host::Inputs& inputs_;
    std::optional<Manifest> manifest_;
    std::vector<std::string> written_, warnings_;
};

}  // namespace brasa::exports

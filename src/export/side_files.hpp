// Side files are those that come with an output under names that the user never gave, such as a.json beside a.png.
#pragma once

#include "export/godot_import.hpp"
#include "export/job_run.hpp"
#include "export/manifest.hpp"

namespace brasa::exports {

/// A side file is replaced only if Brasa wrote it for this output, and nobody has changed it since.
class SideFiles {
public:
    /// Throws if the job's output is an input, cannot be written, or is being written by another run.
    explicit SideFiles(JobRun& run);

    /// Checks a name before the long work. Throws if a file of the user's, or of another output, has that name.
    /// A sheet is reserved before its side files.
    void reserve(const std::filesystem::path& path);

    /// The same for a file that users are expected to edit, such as a Godot scene. An edited one is no error.
    void reserve_editable(const std::filesystem::path& path);

    /// Runs `writer`, whose files must be the output or reserved. It first repeats the checks of reserve().
    /// If the first path is a picture, that sheet owns the files. Otherwise the previous owner does, or the output.
    /// The owner's older side files are then removed, unless they are reserved.
    void write(std::span<const std::filesystem::path> paths, const std::function<void()>& writer);

    /// If a file of the user's has that name, it stays, and the bytes go to PATH.new.
    void write_editable(const std::filesystem::path& path, std::string_view bytes);

    /// Throws now what write_godot_import() would throw after long work.
    static void check_godot_import(const std::filesystem::path& texture, GodotAsset kind);

    /// Writes or mends TEXTURE.import, if it needs that. Call it before the texture appears, or an open editor may
    /// import that with its defaults.
    void write_godot_import(const std::filesystem::path& texture, GodotAsset kind);

    /// The files that were written since the last call.
    std::vector<std::string> take_written() { return std::exchange(written_, {}); }

private:
    [[nodiscard]] bool is_users(const std::filesystem::path& path) const;
    void refuse_users(const std::filesystem::path& path) const;
    void check(const std::filesystem::path& path) const;
    void claim(const std::filesystem::path& path);
    void remove_stale_files();

    JobRun& run_;
    std::filesystem::path output_;
    std::filesystem::path sheet_;  ///< that owns the files being written
    std::set<uint32_t> claimed_;   ///< the ids of this run's files
    /// Files that are in no manifest but are Brasa's by their contents, and the sheet of each.
    std::map<std::filesystem::path, std::filesystem::path> recognised_;
    std::optional<Manifest> manifest_;
    std::vector<std::string> written_;
};

}  // namespace brasa::exports

// One take of a sweep: what is ordered, and the folder that it gives.
#pragma once

#include <set>

#include "export/request.hpp"

namespace brasa::sweep {

struct Order {
    std::vector<std::string> words;  ///< an export's command line; its outputs are names in the take's folder
    std::optional<scene::SceneSource> source;
    std::string id;      ///< the same for takes that give the same files
    std::string output;  ///< such as "bake -o take_####.vdb"

    /// For a worker on another machine.
    [[nodiscard]] std::string to_json() const;
    static Order from_json(std::string_view text);

    [[nodiscard]] exports::Job job_in(const std::filesystem::path& folder) const;

    /// Reads the scene and its files, throws what is wrong with them, and sets `id` and `output`.
    void check();

    /// Fills an empty folder with the files, a strip of thumbnails, and last of all their record.
    void run(const std::filesystem::path& folder, const std::string& device, exports::Listener& listener) const;
};

/// A take's folder, with its record of what Brasa put there.
class TakeFolder {
public:
    explicit TakeFolder(std::filesystem::path folder);

    /// Whether it holds all the files of that order. Those that were edited since count.
    [[nodiscard]] bool is_done(const std::string& id) const;

    /// Whether the two have the same files, apart from the hidden ones.
    [[nodiscard]] bool has_files_of(const TakeFolder& other) const;

    /// Throws if installing an order with that output would lose an edited file, or another export's files.
    void check_replaceable(const std::string& output) const;

    /// Replaces its files by those that Order::run() left in another folder.
    void install(const std::filesystem::path& from);

    /// Without the hidden ones.
    [[nodiscard]] std::vector<std::string> files() const;
    [[nodiscard]] formats::Image8 strip() const;

private:
    using Files = std::set<std::pair<std::string, std::string>>;  ///< names and checksums

    [[nodiscard]] Files on_record() const;

    std::filesystem::path folder_;
    std::string id_;
    std::string output_;
    Files replaced_;                                ///< that an install() which was cut short may have left
    std::map<std::string, std::string> checksums_;  ///< by the files' names
};

}  // namespace brasa::sweep

// The text of the open scene, its history, and its file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace brasa::studio {

/// Changes when a file does. A missing file has a stamp too.
struct FileStamp {
    std::filesystem::file_time_type changed{};
    uintmax_t size = 0;

    static FileStamp of(const std::filesystem::path& path);
    bool operator==(const FileStamp&) const = default;
};

class Document {
public:
    /// A document that has no file yet.
    Document(std::string title, std::string text);

    static Document open(const std::filesystem::path& path);

    [[nodiscard]] const std::string& text() const { return states_[present_].text; }
    [[nodiscard]] const std::string& title() const { return title_; }

    /// The name to save it under.
    [[nodiscard]] std::string file_name() const { return path_.empty() ? title_ + ".toml" : title_; }

    /// Both are absolute, and empty while there is no file.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path folder() const { return path_.parent_path(); }

    [[nodiscard]] bool has_unsaved_changes() const { return text() != saved_ || is_file_gone_; }

    /// Consecutive edits with the same `gesture`, other than 0, are undone as one.
    void edit(std::string text, std::string action, uint64_t gesture = 0);

    /// The actions that undo() and redo() would take back and repeat; empty if there is none.
    [[nodiscard]] std::string undone_next() const;
    [[nodiscard]] std::string redone_next() const;
    void undo();
    void redo();

    /// Keeps the line ends and the byte order mark that the file had. In another folder, the scene still names the
    /// same files. It refuses to write over a conflict. If it throws, the file is as it was.
    void save_as(const std::filesystem::path& path);

    /// Looks for another program's change to the file. That becomes an edit, unless there are unsaved changes: then it
    /// is a conflict. Returns whether the text changed. Throws if the file now holds something other than text.
    bool follow_file();

    [[nodiscard]] bool has_conflict() const { return has_conflict_; }

    /// Marks the unsaved changes as made to an older version of the file.
    void raise_conflict() { has_conflict_ = has_unsaved_changes(); }
    void resolve_conflict(bool take_file);

private:
    struct State {
        std::string text;
        std::string action;            ///< the edit that made this state
        std::filesystem::path folder;  ///< the folder that the text's paths are relative to
    };

    void go_to(size_t state);

    std::string title_;
    std::filesystem::path path_;
    std::vector<State> states_;
    size_t present_ = 0;
    uint64_t gesture_ = 0;

    std::string saved_;       ///< the file's text
    std::string file_bytes_;  ///< the file before decoding
    FileStamp stamp_;
    bool has_conflict_ = false;
    bool is_file_gone_ = false;
};

}  // namespace brasa::studio

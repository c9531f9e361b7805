// Modal dialogs. Only the newest shows, and the one under it returns when it closes.
#pragma once

#include <functional>
#include <memory>

#include "model/document.hpp"

namespace brasa::studio {

struct FileRequest {
    std::string title;
    std::vector<std::string> extensions;
    std::function<void(const std::filesystem::path&)> then;
    std::optional<std::string> name_to_save;  ///< without it, the file must exist
    bool asks_before_replacing = true;
};

class Dialogs {
public:
    struct Layout {
        std::string title;
        float width = 460, height = 140;  ///< the height is an estimate, which only places the dialog
    };

    /// File dialogs start in that document's folder.
    explicit Dialogs(const std::optional<Document>& document) : document_(document) {}

    /// `contents` draws it, and returns true to close it. It replaces any dialog of the same title.
    void open(Layout layout, std::function<bool()> contents);
    void choose_file(FileRequest request);
    void close_all() { stack_.clear(); }
    [[nodiscard]] bool empty() const { return stack_.empty(); }

    void draw();

private:
    struct Dialog : Layout {
        std::function<bool()> contents;
    };

    const std::optional<Document>& document_;
    std::vector<std::shared_ptr<Dialog>> stack_;
    std::filesystem::path last_folder_;
};

/// A typed path, in which a leading ~ stands for the home folder.
std::filesystem::path with_home_expanded(const std::string& typed);

/// A row of buttons at a dialog's right. Returns the index of the one that is pressed. Enter presses the last, and
/// Escape the one before it.
std::optional<size_t> dialog_buttons(std::initializer_list<const char*> labels, bool can_confirm = true);

}  // namespace brasa::studio

#include "model/document.hpp"

#include "model/node_edits.hpp"
#include "os/atomic_file.hpp"
#include "os/locked_file.hpp"
#include "os/paths.hpp"
#include "os/read_file.hpp"
#include "scene/scene_editor.hpp"
#include "scene/text.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_history_bytes = size_t{256} << 20U;

/// Rewrites the paths for another folder. Invalid TOML is left as it is, so that it can still be saved and restored.
std::string moved(const std::string& text, const fs::path& from, const fs::path& to) {
    try {
        return from == to ? text : with_paths_from(text, from, to);
    } catch (const Error&) {
        return text;
    }
}

}  // namespace

FileStamp FileStamp::of(const fs::path& path) {
    std::error_code missing;
    return {os::change_time(path), fs::file_size(path, missing)};
}

Document::Document(std::string title, std::string text)
    : title_(std::move(title)), states_{{.text = text}}, saved_(std::move(text)) {}

Document Document::open(const fs::path& path) {
    const FileStamp stamp = FileStamp::of(path);
    os::regular_file_size(path);  // a pipe would hang the window
    Document document(path.filename().string(), scene::read_text_file(path));
    document.path_ = os::absolute(path);
    document.states_.front().folder = document.folder();
    document.file_bytes_ = os::read_file(path);
    document.stamp_ = stamp;
    return document;
}

void Document::edit(std::string text, std::string action, uint64_t gesture) {
    if (text == this->text()) return;
    if (gesture != 0 && gesture == gesture_) --present_;
    states_.resize(present_ + 1);
    // A drag that ends where it began leaves nothing to undo.
    gesture_ = text == this->text() ? 0 : gesture;
    if (text != this->text()) states_.push_back({std::move(text), std::move(action), folder()});
    while (states_.size() > 2 && states_.size() * states_.back().text.size() > most_history_bytes)
        states_.erase(states_.begin());
    present_ = states_.size() - 1;
}

std::string Document::undone_next() const {
    return present_ > 0 ? states_[present_].action : "";
}

std::string Document::redone_next() const {
    return present_ + 1 < states_.size() ? states_[present_ + 1].action : "";
}

void Document::go_to(size_t state) {
    present_ = state;
    gesture_ = 0;
    states_[state].text = moved(text(), states_[state].folder, folder());
    states_[state].folder = folder();
}

void Document::undo() {
    if (present_ > 0) go_to(present_ - 1);
}

void Document::redo() {
    if (present_ + 1 < states_.size()) go_to(present_ + 1);
}

void Document::save_as(const fs::path& path) {
    const fs::path whole = os::absolute(path);
    std::optional<os::LockedFile> lock;  // `brasa project scene` must not write between the check and the save
    if (whole == path_) {
        std::error_code missing;
        if (fs::is_regular_file(whole, missing)) lock.emplace(whole, os::LockedFile::IfMissing::fail);
        follow_file();
        if (has_conflict_) os::fail_to_write(whole, "another program changed it; first choose which to keep");
    }
    os::check_writable(whole);  // makes the folder, whose real place the paths depend on
    const std::string text = moved(this->text(), folder(), whole.parent_path());
    const std::string bytes = scene::in_the_manner_of(file_bytes_, text);
    os::write_file(whole, bytes);
    path_ = whole;
    title_ = whole.filename().string();
    go_to(present_);
    saved_ = text;
    file_bytes_ = bytes;
    stamp_ = FileStamp::of(whole);
    has_conflict_ = is_file_gone_ = false;
}

bool Document::follow_file() {
    if (path_.empty()) return false;
    const FileStamp stamp = FileStamp::of(path_);
    if (std::exchange(stamp_, stamp) == stamp) return false;
    std::error_code missing;
    // Some editors empty or remove a file before they write it. If it stays that way, ours is the only copy.
    is_file_gone_ = !fs::is_regular_file(path_, missing) || stamp.size == 0;
    if (is_file_gone_) return false;
    const std::string on_disk = scene::read_text_file(path_);
    file_bytes_ = os::read_file(path_);
    if (on_disk == saved_) return false;
    has_conflict_ = has_unsaved_changes() && on_disk != text();
    saved_ = on_disk;
    if (has_conflict_ || on_disk == text()) return false;
    edit(on_disk, "Reload");
    return true;
}

void Document::resolve_conflict(bool take_file) {
    has_conflict_ = false;
    if (take_file) edit(saved_, "Reload");
}

}  // namespace brasa::studio

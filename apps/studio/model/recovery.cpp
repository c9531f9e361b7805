#include "model/recovery.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "model/node_edits.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

// A copy is a scene file after two lines of comment, so it also opens as it is.
constexpr std::string_view title_line = "# Unsaved changes to: ", path_line = "# File: ";

fs::path with_extension(fs::path path, const char* extension) {
    return path.replace_extension(extension);
}

std::string on_one_line(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    return text;
}

std::string take_line(std::string& text, std::string_view start) {
    const size_t end = text.find('\n');
    if (!text.starts_with(start) || end == std::string::npos) return {};
    std::string line = text.substr(start.size(), end - start.size());
    text.erase(0, end + 1);
    return line;
}

bool has_living_owner(const fs::path& copy) {
    const int lock = open(with_extension(copy, ".lock").c_str(), O_RDONLY | O_CLOEXEC);
    if (lock < 0) return false;
    const bool is_held = flock(lock, LOCK_SH | LOCK_NB) != 0;
    close(lock);
    return is_held;
}

}  // namespace

Document LostWork::document() const {
    try {
        Document document = path.empty() ? Document(title, empty_scene()) : Document::open(path);
        document.edit(text, "Recover");
        if (!path.empty() && FileStamp::of(path).changed > FileStamp::of(copy).changed) document.raise_conflict();
        return document;
    } catch (const Error&) {
        // Its file is gone. What the scene names may not be.
        Document document(title, empty_scene());
        document.edit(text, "Recover");
        try {
            document.edit(with_paths_from(text, path.parent_path(), {}), "Recover");
        } catch (const Error&) {
            // It is not TOML, and stays as it was.
        }
        return document;
    }
}

void LostWork::discard() const {
    std::error_code missing;
    fs::remove(copy, missing);
    fs::remove(with_extension(copy, ".lock"), missing);
}

fs::path Recovery::usual_folder() {
    const char* state = std::getenv("XDG_STATE_HOME");
    const char* home = std::getenv("HOME");
    if (state != nullptr && *state == '/') return fs::path(state) / "brasa/recovery";
    return (home != nullptr && *home != 0 ? fs::path(home) : fs::current_path()) / ".local/state/brasa/recovery";
}

Recovery::Recovery(fs::path folder) : folder_(std::move(folder)) {}

Recovery::~Recovery() {
    if (lock_ >= 0) close(lock_);
}

void Recovery::claim_name() {
    constexpr std::string_view extension = ".lock";
    std::string name = (folder_ / "XXXXXX").string() + std::string(extension);
    os::check_writable(name);
    lock_ = mkostemps(name.data(), extension.size(), O_CLOEXEC);
    if (lock_ < 0) os::fail_to_write(name, std::generic_category().message(errno));
    flock(lock_, LOCK_EX);
    lock_path_ = name;
}

void Recovery::release() {
    if (lock_ < 0) return;
    LostWork{.copy = with_extension(lock_path_, ".toml")}.discard();
    close(std::exchange(lock_, -1));
    kept_.clear();
}

void Recovery::keep(const Document* document) {
    if (document == nullptr || !document->has_unsaved_changes()) return release();
    const std::string copy = fmt::format("{}{}\n{}{}\n{}", title_line, on_one_line(document->title()), path_line,
                                         on_one_line(document->path().string()), document->text());
    if (std::exchange(kept_, copy) == copy) return;
    if (lock_ < 0) claim_name();
    os::write_file(with_extension(lock_path_, ".toml"), copy);
}

std::vector<LostWork> Recovery::lost_work() const {
    std::vector<LostWork> found;
    std::error_code missing;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_, missing)) {
        if (file.path().extension() != ".toml" || has_living_owner(file.path())) continue;
        try {
            LostWork work{.copy = file.path(), .text = os::read_file(file.path())};
            work.title = take_line(work.text, title_line);
            work.path = take_line(work.text, path_line);
            if (!work.title.empty()) found.push_back(std::move(work));
        } catch (const Error&) {
            // Another studio has just taken it.
        }
    }
    std::ranges::sort(found, std::greater{}, [](const LostWork& work) { return FileStamp::of(work.copy).changed; });
    return found;
}

}  // namespace brasa::studio

#include "model/recovery.hpp"

#include <algorithm>
#include <random>

#include "model/node_edits.hpp"
#include "os/atomic_file.hpp"
#include "os/environment.hpp"
#include "os/read_file.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

// An autosave is the scene's text after two comment lines, so it also opens as a scene file.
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
    try {
        return os::LockedFile(with_extension(copy, ".lock"), os::LockedFile::IfMissing::fail).is_claimed_by_another();
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Document Autosave::document() const {
    try {
        Document document = path.empty() ? Document(title, empty_scene()) : Document::open(path);
        document.edit(text, "Recover");
        if (!path.empty() && FileStamp::of(path).changed > FileStamp::of(copy).changed) document.raise_conflict();
        return document;
    } catch (const Error&) {
        // The scene file is gone, but the files that it names may still be there.
        Document document(title, empty_scene());
        document.edit(text, "Recover");
        try {
            document.edit(with_paths_from(text, path.parent_path(), {}), "Recover");
        } catch (const Error&) {
            // The text is not TOML, so its paths stay as they are.
        }
        return document;
    }
}

void Autosave::discard() const {
    std::error_code missing;
    fs::remove(copy, missing);
    fs::remove(with_extension(copy, ".lock"), missing);
}

fs::path Recovery::usual_folder() {
    const fs::path state = os::state_folder();
    return (state.empty() ? fs::absolute(".local/state/brasa") : state) / "recovery";
}

void Recovery::claim_name() {
    std::random_device random;
    const fs::path name = folder_ / fmt::format("{:08x}{:08x}.lock", random(), random());
    os::check_writable(name);
    lock_.emplace(name, os::LockedFile::IfMissing::create);
    std::ignore = lock_->try_claim(/*shared=*/false);  // nobody else knows the name yet
    lock_->unlock();
}

void Recovery::release() {
    if (!lock_) return;
    Autosave{.copy = with_extension(lock_->path(), ".toml")}.discard();
    lock_.reset();
    kept_.clear();
}

void Recovery::keep(const Document* document) {
    if (document == nullptr || !document->has_unsaved_changes()) return release();
    const std::string copy = fmt::format("{}{}\n{}{}\n{}", title_line, on_one_line(document->title()), path_line,
                                         on_one_line(document->path().string()), document->text());
    if (std::exchange(kept_, copy) == copy) return;
    if (!lock_) claim_name();
    os::write_file(with_extension(lock_->path(), ".toml"), copy);
}

std::vector<Autosave> Recovery::autosaves() const {
    std::vector<Autosave> found;
    std::error_code missing;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_, missing)) {
        if (file.path().extension() != ".toml" || has_living_owner(file.path())) continue;
        try {
            Autosave work{.copy = file.path(), .text = os::read_file(file.path())};
            work.title = take_line(work.text, title_line);
            work.path = take_line(work.text, path_line);
            if (!work.title.empty()) found.push_back(std::move(work));
        } catch (const Error&) {
            // Another studio has just taken it.
        }
    }
    std::ranges::sort(found, std::greater{}, [](const Autosave& work) { return FileStamp::of(work.copy).changed; });
    return found;
}

}  // namespace brasa::studio

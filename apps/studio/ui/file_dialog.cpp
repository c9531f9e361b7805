// Chooses a file to read or to write.
#include <fmt/ranges.h>

#include <algorithm>

#include "os/environment.hpp"
#include "scene/text.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

fs::path home_folder() {
    const fs::path home = os::home_folder();
    return home.empty() ? "/" : home;
}

bool is_folder(const fs::path& path) {
    std::error_code missing;
    return fs::is_directory(path, missing);
}

class FileDialog final : public Panel {
public:
    void draw(Studio& studio) override {
        const FileRequest& request = *studio.file_request;
        if (std::exchange(last_frame_, ImGui::GetFrameCount()) + 1 != ImGui::GetFrameCount()) begin(studio);
        if (!replaced_.empty()) return ask_to_replace(studio);
        folder_row(request);
        bool confirms = list(request);
        const std::string hint = fmt::format("{}", fmt::join(request.endings, "  "));
        // A field can only take the focus once its window is shown.
        text_field("File name", name_, form_row("Name"), hint.c_str(), ++frames_shown_ == 3);
        const ImGuiIO& io = ImGui::GetIO();
        confirms = confirms || (ImGui::IsItemDeactivated() && io.KeysDown[io.KeyMap[ImGuiKey_Enter]]);
        const bool escapes = ImGui::IsItemDeactivated() && io.KeysDown[io.KeyMap[ImGuiKey_Escape]];
        if (!problem_.empty()) paragraph(problem_, colour::fault);
        const std::optional<size_t> answer = dialog_buttons({"Cancel", request.name_to_save ? "Save" : "Open"});
        if (frames_shown_ < 4) studio.redraw_in(0);
        if (answer == 0U || escapes) return studio.file_request.reset();
        if ((confirms || answer) && !name_.empty()) confirm(studio);
    }

private:
    struct Item {
        bool is_file = false;
        std::string order, name;

        auto operator<=>(const Item&) const = default;
    };

    void begin(const Studio& studio) {
        const FileRequest& request = *studio.file_request;
        const fs::path offered = request.name_to_save.value_or("");
        std::error_code missing;
        const bool has_file = studio.document && !studio.document->path().empty();
        if (folder_.empty() || (has_file && request.name_to_save))
            folder_ = has_file ? studio.document->folder() : fs::current_path(missing);
        name_ = offered.filename().string();
        replaced_.clear();
        frames_shown_ = 0;
        enter(is_folder(offered.parent_path()) ? offered.parent_path() : folder_, request);
    }

    [[nodiscard]] fs::path meant_by(const std::string& typed) const {
        const bool from_home = typed == "~" || typed.starts_with("~/");
        fs::path path = (from_home ? home_folder() / typed.substr(std::min<size_t>(typed.size(), 2)) : folder_ / typed)
                            .lexically_normal();
        return path.has_filename() || path == path.root_path() ? path : path.parent_path();
    }

    static bool suits(const fs::path& path, const FileRequest& request) {
        return std::ranges::find(request.endings, scene::lower_case(path.extension().string())) !=
               request.endings.end();
    }

    void enter(const fs::path& folder, const FileRequest& request) {
        std::error_code error;
        std::vector<Item> items;
        for (fs::directory_iterator file(folder, error); !error && file != fs::directory_iterator();
             file.increment(error)) {
            const std::string name = file->path().filename().string();
            const bool is_file = !is_folder(file->path());
            if (!name.starts_with('.') && (!is_file || suits(file->path(), request)))
                items.push_back({is_file, scene::lower_case(name), name});
        }
        problem_ = error ? fmt::format("Cannot open {}: {}", folder.string(), error.message()) : "";
        if (error) return;
        std::sort(items.begin(), items.end());
        items_ = std::move(items);
        folder_ = folder;
        is_new_folder_ = true;
    }

    void folder_row(const FileRequest& request) {
        if (icon_button("Up", icon::up, "The folder above")) enter(folder_.parent_path(), request);
        ImGui::SameLine(0, px(2));
        if (icon_button("Home", icon::home, "Your home folder")) enter(home_folder(), request);
        ImGui::SameLine();
        std::string typed = folder_.string();
        if (text_field("Folder", typed, ImGui::GetContentRegionAvail().x)) enter(meant_by(typed), request);
    }

    /// Returns whether a file was double-clicked.
    bool list(const FileRequest& request) {
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::panel);
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
        ImGui::BeginChild("files", {0, std::min(px(340), ImGui::GetIO().DisplaySize.y - px(260))});
        if (std::exchange(is_new_folder_, false)) ImGui::SetScrollY(0);
        if (items_.empty()) put_placeholder(Box::remaining(), "Nothing of that kind here.");
        std::optional<Item> opened;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(items_.size()), px(26));
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const Item& item = items_[static_cast<size_t>(i)];
                ImGui::PushID(i);
                if (row(item)) opened = item;
                ImGui::PopID();
            }
        }
        ImGui::EndChild();
        ImGui::PopStyleVar();
        ImGui::PopStyleColor();
        ImGui::Spacing();
        if (opened && !opened->is_file) enter(folder_ / opened->name, request);
        return opened && opened->is_file;
    }

    bool row(const Item& item) {
        ImGui::InvisibleButton("file", {std::max(ImGui::GetContentRegionAvail().x, 1.F), px(26)});
        map_item("file " + item.name);
        const Box box = Box::of_item();
        if (ImGui::IsItemActive() && item.is_file) name_ = item.name;
        const bool is_chosen = item.is_file && item.name == name_;
        if (is_chosen || ImGui::IsItemHovered())
            ImGui::GetWindowDrawList()->AddRectFilled(box.low, box.high, is_chosen ? colour::chosen : colour::field);
        put_centred({box.low.x + px(18), box.centre().y}, item.is_file ? icon::file : icon::folder,
                    item.is_file ? colour::soft : colour::key);
        put_text({box.low.x + px(36), box.centre().y}, item.name, colour::text, box.size().x - px(44));
        return ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }

    void confirm(Studio& studio) {
        const FileRequest& request = *studio.file_request;
        fs::path path = meant_by(name_);
        std::error_code missing;
        if (is_folder(path) && (!request.name_to_save || name_.ends_with('/'))) {
            name_.clear();
            return enter(path, request);
        }
        if (request.name_to_save && !suits(path, request)) path += request.endings.front();
        if (!request.name_to_save && !fs::exists(path, missing)) {
            problem_ = "There is no " + path.string();
        } else if (request.name_to_save && fs::exists(path, missing) &&
                   !studio.shows_export) {  // that one warns itself
            replaced_ = path;
        } else {
            finish(studio, path);
        }
    }

    void ask_to_replace(Studio& studio) {
        paragraph(replaced_.string() + " exists already.", colour::soft);
        const std::optional<size_t> answer = dialog_buttons({"Back", "Replace"});
        if (answer == 0U) replaced_.clear();
        if (answer == 1U) finish(studio, std::exchange(replaced_, {}));
    }

    void finish(Studio& studio, const fs::path& path) {
        folder_ = is_folder(path.parent_path()) ? path.parent_path() : folder_;
        last_frame_ = -1;
        std::exchange(studio.file_request, {})->then(path);
    }

    fs::path folder_, replaced_;
    std::vector<Item> items_;
    std::string name_, problem_;
    int last_frame_ = -1, frames_shown_ = 0;
    bool is_new_folder_ = false;
};

}  // namespace

std::unique_ptr<Panel> make_file_dialog() {
    return std::make_unique<FileDialog>();
}

}  // namespace brasa::studio

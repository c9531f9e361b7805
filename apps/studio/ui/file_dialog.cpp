// Chooses a file to read or to write. It is written here because Debian 12 packages no file dialog for ImGui, nor
// nativefiledialog, and a desktop's own would need GTK or Qt.
#include <fmt/ranges.h>

#include "model/node_edits.hpp"
#include "os/environment.hpp"
#include "os/paths.hpp"
#include "scene/text.hpp"
#include "ui/dialogs.hpp"
#include "ui/widgets.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
    std::error_code missing;
    return fs::is_directory(path, missing);
}

class FileDialog {
public:
    /// `folder` is where it starts, and it follows the user.
    FileDialog(FileRequest request, fs::path& folder) : request_(std::move(request)), folder_(folder) {
        const fs::path offered = request_.name_to_save.value_or("");
        name_ = offered.filename().string();
        enter(is_folder(offered.parent_path()) ? offered.parent_path() : folder_);
    }

    /// Draws it, and returns whether it is done.
    bool operator()() {
        if (!replaced_.empty()) return ask_to_replace();
        folder_row();
        bool confirms = list();
        const std::string hint = fmt::format("{}", fmt::join(request_.extensions, "  "));
        // A field can only take the focus once its window is shown.
        text_field("File name", name_, form_row("Name"), hint.c_str(), ++frames_shown_ == 3);
        const ImGuiIO& io = ImGui::GetIO();
        confirms = confirms || (ImGui::IsItemDeactivated() && io.KeysDown[io.KeyMap[ImGuiKey_Enter]]);
        const bool escapes = ImGui::IsItemDeactivated() && io.KeysDown[io.KeyMap[ImGuiKey_Escape]];
        if (!problem_.empty()) paragraph(problem_, colour::fault);
        const std::optional<size_t> answer = dialog_buttons({"Cancel", request_.name_to_save ? "Save" : "Open"});
        if (frames_shown_ < 4) redraw_in(0);
        return answer == 0U || escapes || ((confirms || answer) && !name_.empty() && confirm());
    }

private:
    struct Item {
        bool is_file = false;
        std::string order, name;

        auto operator<=>(const Item&) const = default;
    };

    [[nodiscard]] fs::path meant_by(const std::string& typed) const {
        fs::path path =
            os::normal_path(typed.starts_with(R"(\\)") ? fs::path(typed) : folder_ / with_home_expanded(typed));
        return path.has_filename() || path == path.root_path() ? path : path.parent_path();
    }

    void enter(const fs::path& folder) {
        std::error_code error;
        std::vector<Item> items;
        for (fs::directory_iterator file(folder, error); !error && file != fs::directory_iterator();
             file.increment(error)) {
            const std::string name = file->path().filename().string();
            const bool is_file = !is_folder(file->path());
            if (!name.starts_with('.') && (!is_file || has_extension(file->path(), request_.extensions)))
                items.push_back({is_file, scene::lower_case(name), name});
        }
        // The other drives are listed beside the folders of this one.
        for (const fs::path& drive : folder.has_relative_path() ? std::vector<fs::path>() : os::drives()) {
            if (drive != folder) items.push_back({false, "", drive.string()});
        }
        problem_ = error ? fmt::format("Cannot open {}: {}", folder.string(), error.message()) : "";
        if (error) return;
        std::sort(items.begin(), items.end());
        items_ = std::move(items);
        folder_ = folder;
        is_new_folder_ = true;
    }

    void folder_row() {
        if (icon_button("Up", icon::up, "The folder above")) enter(folder_.parent_path());
        ImGui::SameLine(0, px(2));
        if (icon_button("Home", icon::home, "Your home folder")) enter(with_home_expanded("~"));
        ImGui::SameLine();
        std::string typed = folder_.string();
        if (text_field("Folder", typed, ImGui::GetContentRegionAvail().x)) enter(meant_by(typed));
    }

    /// Returns whether a file was double-clicked.
    bool list() {
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::panel);
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
        ImGui::BeginChild("files", {0, std::min(px(340), ImGui::GetIO().DisplaySize.y - px(260))});
        if (std::exchange(is_new_folder_, false)) ImGui::SetScrollY(0);
        if (items_.empty()) draw_placeholder(Box::remaining(), "Nothing of that kind here.");
        std::optional<Item> opened;
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(items_.size()), px(26));
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
                const Item& item = items_[static_cast<size_t>(i)];
                if (row(item)) opened = item;
            }
        }
        ImGui::EndChild();
        ImGui::PopStyleVar();
        ImGui::PopStyleColor();
        ImGui::Spacing();
        if (opened && !opened->is_file) enter(folder_ / opened->name);
        return opened && opened->is_file;
    }

    bool row(const Item& item) {
        area("file " + item.name, {ImGui::GetContentRegionAvail().x, px(26)});
        const Box box = Box::of_item();
        if (ImGui::IsItemActive() && item.is_file) name_ = item.name;
        const bool is_chosen = item.is_file && item.name == name_;
        if (is_chosen || ImGui::IsItemHovered()) fill(box, is_chosen ? colour::selected : colour::field, 0);
        draw_centred(box.left(18), item.is_file ? icon::file : icon::folder, item.is_file ? colour::soft : colour::key);
        draw_text(box.left(36), item.name, colour::text, Face::plain, box.size().x - px(44));
        return ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }

    /// Returns whether the dialog is done.
    bool confirm() {
        fs::path path = meant_by(name_);
        std::error_code missing;
        if (is_folder(path) && (!request_.name_to_save || !fs::path(name_).has_filename())) {
            name_.clear();
            enter(path);
            return false;
        }
        if (request_.name_to_save && !has_extension(path, request_.extensions)) path += request_.extensions.front();
        if (!request_.name_to_save && !fs::exists(path, missing)) {
            problem_ = "There is no " + path.string();
        } else if (request_.name_to_save && fs::exists(path, missing) && request_.asks_before_replacing) {
            replaced_ = path;
        } else {
            return finish(path);
        }
        return false;
    }

    bool ask_to_replace() {
        paragraph(replaced_.string() + " exists already.", colour::soft);
        const std::optional<size_t> answer = dialog_buttons({"Back", "Replace"});
        if (answer == 0U) replaced_.clear();
        return answer == 1U && finish(replaced_);
    }

    bool finish(const fs::path& path) {
        if (is_folder(path.parent_path())) folder_ = path.parent_path();
        request_.then(path);
        return true;
    }

    FileRequest request_;
    fs::path& folder_;
    fs::path replaced_;  ///< set while it asks whether to replace this file
    std::vector<Item> items_;
    std::string name_, problem_;
    int frames_shown_ = 0;
    bool is_new_folder_ = false;
};

}  // namespace

fs::path with_home_expanded(const std::string& typed) {
    const std::string home = os::home_folder().string();
    const bool starts_at_home = !typed.empty() && *fs::path(typed).begin() == "~";
    return starts_at_home && !home.empty() ? home + typed.substr(1) : typed;
}

void Dialogs::choose_file(FileRequest request) {
    const bool has_file = document_ && !document_->path().empty();
    std::error_code missing;
    if (last_folder_.empty() || (has_file && request.name_to_save))
        last_folder_ = has_file ? document_->folder() : fs::current_path(missing);
    Layout layout{request.title, 680, 520};
    open(std::move(layout), FileDialog(std::move(request), last_folder_));
}

}  // namespace brasa::studio

// The questions that stop the work. One is shown at a time.
#include <imgui_internal.h>

#include <algorithm>

#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

void ask_about_changes(Studio& studio) {
    paragraph("Your changes to " + studio.document->title() + " are lost unless you save them.", colour::soft);
    const std::optional<size_t> answer = dialog_buttons({"Don't save", "Cancel", "Save"});
    if (!answer) return;
    const std::function<void()> action = std::exchange(studio.waits_for_save, {});
    if (answer == 0U) action();
    if (answer == 2U) studio.save(/*under_new_name=*/false, action);
}

void ask_about_exports(Studio& studio) {
    paragraph("An export is still running, and would be cancelled.", colour::soft);
    const std::optional<size_t> answer = dialog_buttons({"Keep working", "Quit"});
    studio.asks_about_exports = !answer;
    if (answer == 1U) studio.when_safe([&studio] { studio.has_quit = true; });
}

void offer_recovery(Studio& studio) {
    const LostWork work = studio.lost_work.front();
    paragraph("The studio closed before changes to " + work.title + " were saved.", colour::soft);
    if (!work.path.empty()) paragraph(work.path.string(), colour::dim, Face::small);
    const std::optional<size_t> answer = dialog_buttons({"Discard them", "Later", "Recover"});
    if (!answer) return;
    studio.lost_work.erase(studio.lost_work.begin());
    if (answer == 0U) work.discard();
    if (answer != 2U) return;
    studio.lost_work.clear();  // the others are offered next time
    studio.when_safe([&studio, work] { studio.recover(work); });
}

void list_keys(Studio& studio) {
    constexpr auto keys = std::to_array<std::pair<const char*, const char*>>(
        {{"Drag", "Orbit the view"},
         {"Right drag, or Shift drag", "Pan"},
         {"Wheel", "Zoom"},
         {"Click", "Select. Click again for what lies behind"},
         {"W, E, R", "Move, turn, scale. Hold Ctrl to snap"},
         {"F", "Look at the selection"},
         {"0", "Back to the scene's camera"},
         {"1 to 6", "The views"},
         {"Space, Left, Right, Home", "Play or pause, step, restart"},
         {"Drag a number", "Change it. Hold Shift for fine steps"},
         {"Click a number", "Type it. Tab goes on to the next"},
         {"Right click", "The menu of a node, or of keyframes"}});
    for (const auto& [key, meaning] : keys) {
        paragraph(key);
        ImGui::SameLine(px(215));
        paragraph(meaning, colour::soft);
    }
    if (dialog_buttons({"Close"})) studio.shows_keys = false;
}

class Dialogs final : public Panel {
public:
    void draw(Studio& studio) override {
        const Question question = question_of(studio);
        map_fact("dialog", question.title);
        if (question.draw && !ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        // By its top, so that tabs stay under the mouse as its height changes.
        const float top = std::clamp((screen.y - px(question.height)) * 0.45F, 0.F, screen.y);
        ImGui::SetNextWindowPos({screen.x / 2, std::floor(top)}, ImGuiCond_Always, {0.5F, 0});
        ImGui::SetNextWindowSize({std::min(px(question.width), screen.x), 0});
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(20), px(16)});
        ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, px(1));
        const bool is_open = ImGui::BeginPopupModal(
            "dialog", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
        ImGui::PopStyleVar(2);
        if (!is_open) return;
        GImGui->DimBgRatio = question.draw ? 1 : 0;  // a fade would need frames
        if (question.draw) {
            ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(7)});
            caption(question.title, colour::text, Face::bold);
            question.draw(studio);
            ImGui::PopStyleVar();
        }
        if (!question_of(studio).draw) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }

private:
    struct Question {
        std::string title;
        float width = 460, height = 0;  ///< the height is about the most that it takes
        std::function<void(Studio&)> draw;
    };

    Question question_of(const Studio& studio) {
        if (studio.file_request)
            return {studio.file_request->title, 680, 520, [this](Studio& own) { files_->draw(own); }};
        if (studio.waits_for_save && studio.document) return {"Save your changes?", 460, 140, ask_about_changes};
        if (studio.asks_about_exports) return {"Quit now?", 460, 140, ask_about_exports};
        if (studio.shows_export && studio.document)
            return {"Export", 620, 560, [this](Studio& own) { export_->draw(own); }};
        if (studio.shows_keys) return {"Mouse and keys", 520, 400, list_keys};
        if (!studio.lost_work.empty()) return {"Recover unsaved changes?", 500, 160, offer_recovery};
        return {};
    }

    std::unique_ptr<Panel> files_ = make_file_dialog(), export_ = make_export_dialog();
};

}  // namespace

std::optional<size_t> dialog_buttons(std::initializer_list<const char*> labels, bool can_confirm) {
    float width = 0;
    for (const char* label : labels) width += button_width(label) + px(6);
    ImGui::Dummy({1, px(4)});
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width + px(6));
    std::optional<size_t> pressed;
    if (is_editing_key_pressed(ImGuiKey_Escape) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId))
        pressed = std::max<size_t>(labels.size(), 2) - 2;
    for (size_t index = 0; const char* label : labels) {
        const bool is_main = index + 1 == labels.size();
        if (index > 0) ImGui::SameLine();
        ImGui::BeginDisabled(is_main && !can_confirm);
        if (button(label, is_main) || (is_main && can_confirm && is_editing_key_pressed(ImGuiKey_Enter)))
            pressed = index;
        ImGui::EndDisabled();
        ++index;
    }
    return pressed;
}

std::unique_ptr<Panel> make_dialogs() {
    return std::make_unique<Dialogs>();
}

}  // namespace brasa::studio

#include "ui/dialogs.hpp"

#include "ui/widgets.hpp"

namespace brasa::studio {

void Dialogs::open(Layout layout, std::function<bool()> contents) {
    std::erase_if(stack_, [&](const auto& dialog) { return dialog->title == layout.title; });
    stack_.push_back(std::make_shared<Dialog>(Dialog{std::move(layout), std::move(contents)}));
}

void Dialogs::draw() {
    const std::shared_ptr<Dialog> top = empty() ? nullptr : stack_.back();  // its buttons may change the stack
    map_value("dialog", top ? top->title : "");
    if (top) {
        if (!ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        // Placed by its top edge, so that tabs stay under the mouse as its height changes.
        const float y = std::clamp((screen.y - px(top->height)) * 0.45F, 0.F, screen.y);
        ImGui::SetNextWindowPos({screen.x / 2, std::floor(y)}, ImGuiCond_Always, {0.5F, 0});
        ImGui::SetNextWindowSize({std::min(px(top->width), screen.x), 0});
    }
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(20), px(16)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, px(1));
    const bool is_open = ImGui::BeginPopupModal(
        "dialog", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (!is_open) return;
    GImGui->DimBgRatio = top ? 1 : 0;  // a fade would need extra frames
    if (top) {
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), px(7)});
        caption(top->title, colour::text, Face::bold);
        if (top->contents()) std::erase(stack_, top);
        ImGui::PopStyleVar();
    }
    if (empty()) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

std::optional<size_t> dialog_buttons(std::initializer_list<const char*> labels, bool can_confirm) {
    float width = 0;
    for (const char* label : labels) width += button_width(label) + px(6);
    ImGui::Dummy({1, px(4)});
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width + px(6));
    std::optional<size_t> pressed;
    if (is_pressed("Escape") && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId))
        pressed = std::max<size_t>(labels.size(), 2) - 2;
    for (size_t index = 0; const char* label : labels) {
        const bool is_main = index + 1 == labels.size();
        if (index > 0) ImGui::SameLine();
        ImGui::BeginDisabled(is_main && !can_confirm);
        if (button(label, is_main) || (is_main && can_confirm && is_pressed("Enter"))) pressed = index;
        ImGui::EndDisabled();
        ++index;
    }
    return pressed;
}

}  // namespace brasa::studio

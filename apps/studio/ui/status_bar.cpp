// The status bar, and the banners that show faults and notices over the view.
#include "model/exports.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

std::string amount(double value) {
    return value < 9.95 ? fmt::format("{:.1f}", value) : fmt::format("{:.0f}", value);
}

std::string measurements(const PreviewStatus& status) {
    if (!status.latest) return status.device;
    const PreviewFrame& latest = *status.latest;
    std::string text;
    const auto voxels = static_cast<double>(latest.voxels);
    if (voxels > 0) {
        text = fmt::format("Step {} ms   ·   ", amount(latest.step_ms));
        text += (voxels < 1e6 ? amount(voxels / 1e3) + "k" : amount(voxels / 1e6) + "M") + " voxels   ·   ";
    }
    if (!latest.slice)
        text += fmt::format("Draw {} ms at {}×{}   ·   ", amount(latest.draw_ms), latest.picture.size.x,
                            latest.picture.size.y);
    return text + fmt::format("{} MiB   ·   {}", amount(static_cast<double>(latest.bytes) / (1 << 20)), status.device);
}

/// A card whose bottom centre is `place`. `buttons` follow the text, and are `room` wide. Returns its height.
float banner(const char* id, ImVec2 place, float width, std::string_view text, ImU32 tint, float room,
             const Action& buttons) {
    ImGui::SetNextWindowPos(place, ImGuiCond_Always, {0.5F, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, px(1));
    ImGui::PushStyleColor(ImGuiCol_Border, colour::faded(tint, 150));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
    caption(tint == colour::good ? icon::done : icon::warning, tint);
    ImGui::SameLine(0, px(8));
    ImGui::AlignTextToFramePadding();
    ImGui::PushTextWrapPos(width - room - px(20));
    paragraph(text.substr(0, 1200));
    ImGui::PopTextWrapPos();
    ImGui::SameLine(0, px(12));
    buttons();
    const float height = ImGui::GetWindowHeight();
    ImGui::End();
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    return height + px(6);
}

}  // namespace

void draw_status_bar(const std::optional<Document>& document, const PreviewStatus& status, Exports& exports,
                     const Box& bar) {
    ImGui::SetCursorScreenPos({bar.low.x + px(10), bar.centre().y - ImGui::GetFrameHeight() / 2});
    for (auto& [output, task] : exports.running) {
        const ScopedId id(output.string());
        const char* doing = task.is_cancelled() ? "Cancelling " : "Exporting ";
        caption(doing + output.filename().string(), colour::text, Face::small);
        ImGui::SameLine();
        ImGui::Dummy({px(120), ImGui::GetFrameHeight()});
        draw_progress(Box::around(Box::of_item().centre(), {px(120) / 2, px(3)}), task.share());
        ImGui::SameLine();
        caption(fmt::format("{:.0f}%", std::floor(100 * task.share())), colour::soft, Face::small);
        ImGui::SameLine();
        if (icon_button("Cancel export", icon::close, "Cancel this export")) task.cancel();
        ImGui::SameLine(0, px(16));
    }
    const float left = ImGui::GetCursorScreenPos().x, right = bar.high.x - px(10);
    const std::string figures = measurements(status);
    const float start = std::max(left, right - width_of(figures, Face::small));
    draw_text({start, bar.centre().y}, figures, colour::soft, Face::small, right - start + 1);
    if (document)
        draw_text({left, bar.centre().y}, document->path().empty() ? "Not saved yet" : document->path().string(),
                  colour::dim, Face::small, std::max(start - left - px(24), 0.F));
}

void draw_banners(Editor& editor, const PreviewStatus& status, Notices& notices, const Box& view) {
    const float width = std::min(view.size().x - px(24), px(760));
    ImVec2 place{view.centre().x, view.high.y - px(40)};
    const std::string fault = editor.document || status.device.empty() ? editor.fault() : "";
    map_value("fault", fault);
    if (!fault.empty()) {
        const bool can_undo = editor.document && !editor.document->undone_next().empty();
        const std::string text = fault + (status.latest ? "\nThe last good state keeps running." : "");
        place.y -= banner("fault", place, width, text, colour::fault, px(70), [&] {
            if (can_undo && button("Undo", false, "Undo fault")) editor.document->undo();
        });
    }
    if (editor.document && editor.document->has_conflict()) {
        const std::string text = editor.document->title() + " was changed by another program.";
        place.y -= banner("conflict", place, width, text, colour::key, px(220), [&] {
            if (button("Keep mine")) editor.document->resolve_conflict(/*take_file=*/false);
            ImGui::SameLine();
            if (button("Load theirs")) editor.document->resolve_conflict(/*take_file=*/true);
        });
    }
    map_value("notice", notices.shown ? notices.shown->text : "");
    if (!notices.shown) return;
    const Notices::Notice notice = *notices.shown;
    banner("notice", place, width, notice.text, notice.is_fault ? colour::fault : colour::good, px(40), [&] {
        if (icon_button("Dismiss", icon::close, "")) notices.shown.reset();
    });
}

}  // namespace brasa::studio

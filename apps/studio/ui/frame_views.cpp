// The views of the present frame that take no edits: the final picture, and a slice. Also what all views share.
#include <algorithm>
#include <cmath>

#include "model/exports.hpp"
#include "platform/textures.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

ImVec2 size_of(const formats::Image8& image) {
    return {static_cast<float>(image.width), static_cast<float>(image.height)};
}

class PictureView final : public Panel {
public:
    void draw(Studio& studio) override {
        const Box room = begin_view_tools();
        if (!studio.scene()) return put_preview_state(studio, room);
        const auto& settings = std::get<scene::RenderSettings>(studio.scene()->nodes[scene::Scene::render_node].record);
        if (button("Picture settings")) studio.selected = "render";
        ImGui::SameLine();
        if (button("Export…", false, "Export picture")) show_export(studio, Product::animation);
        ImGui::SameLine(0, px(12));
        const bool is_full = studio.status.quality == Quality::full;
        caption(fmt::format("{} × {}, through the scene's camera{}", settings.width, settings.height,
                            is_full ? "" : ". Exports are finer than this preview."),
                colour::dim);
        const Box box =
            room.inset(px(12)).fitted({static_cast<float>(settings.width), static_cast<float>(settings.height)});
        const glm::uvec2 own(settings.width, settings.height), on_screen(box.size().x, box.size().y);
        studio.framing = {.size = glm::max(own.x <= on_screen.x ? own : on_screen, 1U), .all_samples = true};
        if (const std::shared_ptr<const Shot>& shot = studio.status.shot; shot && !shot->slice && !shot->is_free_view) {
            if (settings.transparent != 0) put_checkers(box);
            // The scene view's last picture is wider or narrower, until the next arrives.
            const float share = box.size().x / box.size().y * size_of(shot->image).y / size_of(shot->image).x;
            const float margin = std::abs(share - 1) < 0.03F ? 0 : (1 - share) / 2;
            ImGui::GetWindowDrawList()->AddImage(texture("picture", {shot, &shot->image}), box.low, box.high,
                                                 {margin, 0}, {1 - margin, 1});
        }
        ImGui::GetWindowDrawList()->AddRect(box.low - ImVec2(1, 1), box.high + ImVec2(1, 1), colour::field);
        put_preview_state(studio, room);
    }
};

class SliceView final : public Panel {
public:
    void draw(Studio& studio) override {
        const Box room = begin_view_tools();
        const std::vector<std::string> nodes = studio.outline().names_of({"gas", "liquid", "volume"});
        if (nodes.empty()) return put_placeholder(room, "Add a gas, a liquid or a volume to look inside it.");
        const auto is_offered = [&](const std::string& name) { return std::ranges::find(nodes, name) != nodes.end(); };
        if (is_offered(studio.selected)) choice_.node = studio.selected;
        if (!is_offered(choice_.node)) choice_.node = nodes.front();
        const std::span fields = fields_of_kind(studio.outline().at(choice_.node).kind());
        auto field = std::ranges::find(fields, choice_.field, &FieldName::field);
        if (field == fields.end()) field = fields.begin();
        choice_.field = field->field;
        tools(studio, nodes, fields, field->name);
        studio.framing = {.size = {1, 1}, .slice = choice_};

        const std::shared_ptr<const Shot>& shot = studio.status.shot;
        if (shot && shot->slice && !shot->slice->values.empty()) {
            const Box box =
                Box{room.low, room.high - ImVec2(px(96), px(20))}.inset(px(16)).fitted(size_of(shot->image));
            ImGui::GetWindowDrawList()->AddImage(texture("slice", {shot, &shot->image}, Filter::nearest), box.low,
                                                 box.high);
            ImGui::GetWindowDrawList()->AddRect(box.low - ImVec2(1, 1), box.high + ImVec2(1, 1), colour::hover);
            legend(*shot->slice, {{box.high.x + px(18), box.low.y}, {box.high.x + px(32), box.high.y}}, field->unit);
            readout(*shot->slice, box, field->unit);
        } else if (shot && shot->slice) {
            put_placeholder(room, "Nothing is simulated here on this frame.");
        }
        put_preview_state(studio, room);
    }

private:
    void tools(Studio& studio, std::span<const std::string> nodes, std::span<const FieldName> fields,
               const char* shown) {
        if (const auto picked = choice("Sliced node", choice_.node, nodes, px(110))) studio.selected = nodes[*picked];
        std::vector<std::string> names;
        for (const FieldName& field : fields) names.emplace_back(field.name);
        ImGui::SameLine();
        if (const auto picked = choice("Field", shown, names, px(128))) choice_.field = fields[*picked].field;
        for (const auto& [label, axis] : {std::pair("Front", 2), {"Side", 0}, {"Top", 1}}) {
            ImGui::SameLine(0, axis == 2 ? px(12) : px(2));
            if (tab(label, choice_.axis == axis)) choice_.axis = axis;
        }
        ImGui::SameLine(0, px(12));
        number_field("Depth", choice_.place, {0, 1, 1, false, "depth"},
                     std::clamp(ImGui::GetContentRegionAvail().x - px(8), px(40), px(160)));
    }

    static void legend(const Slice& slice, const Box& bar, const char* unit) {
        constexpr int bands = 16;
        const auto ink = [&](int band) {
            const glm::vec3 tint = scale_colour(1 - static_cast<float>(band) / bands, slice.low < 0);
            return ImGui::ColorConvertFloat4ToU32({tint.x, tint.y, tint.z, 1});
        };
        const auto y_of = [&](int band) { return std::lerp(bar.low.y, bar.high.y, static_cast<float>(band) / bands); };
        for (int band = 0; band < bands; ++band) {
            ImGui::GetWindowDrawList()->AddRectFilledMultiColor({bar.low.x, y_of(band)}, {bar.high.x, y_of(band + 1)},
                                                                ink(band), ink(band), ink(band + 1), ink(band + 1));
        }
        for (int band = 0; band <= bands; band += 4) {
            const float value = std::lerp(slice.high, slice.low, static_cast<float>(band) / bands);
            put_text({bar.high.x + px(6),
                      std::clamp(y_of(band), bar.low.y + px(6), std::max(bar.high.y - px(6), bar.low.y + px(6)))},
                     fmt::format(fmt::runtime(slice.high >= 100 ? "{:.0f} {}" : "{:.3g} {}"), value, unit),
                     colour::soft, FLT_MAX, Face::small);
        }
    }

    static void readout(const Slice& slice, const Box& box, const char* unit) {
        const ImVec2 mouse = ImGui::GetMousePos();
        put_centred({box.centre().x, box.high.y + px(16)},
                    fmt::format("{} = {:.3f} m   ·   {} × {} voxels of {:.3g} mm", "XYZ"[slice.choice.axis],
                                slice.metres, slice.size.x, slice.size.y, 1000 * slice.voxel_size),
                    colour::dim, Face::small);
        if (!ImGui::IsWindowHovered() || !box.holds(mouse)) return;
        const glm::vec2 share((mouse.x - box.low.x) / box.size().x, (mouse.y - box.low.y) / box.size().y);
        const glm::ivec2 voxel = glm::min(glm::ivec2(share * glm::vec2(slice.size)), slice.size - 1);
        const float value = slice.values[static_cast<size_t>(voxel.y) * static_cast<size_t>(slice.size.x) +
                                         static_cast<size_t>(voxel.x)];
        ImGui::BeginTooltip();
        caption(std::isnan(value) ? "Not simulated" : fmt::format("{:.4g} {}", value, unit), colour::text);
        ImGui::EndTooltip();
    }

    SliceChoice choice_;
};

}  // namespace

Box begin_view_tools() {
    const Box all = Box::remaining();
    ImGui::GetWindowDrawList()->AddRectFilled(all.low, all.high, colour::well);
    ImGui::SetCursorScreenPos(all.low + ImVec2(px(12), px(10)));
    return {all.low + ImVec2(0, ImGui::GetFrameHeight() + px(12)), all.high};
}

void put_placeholder(const Box& box, std::string_view text, std::optional<double> share) {
    const float width = std::min(width_of(text), box.size().x - px(48));
    ImGui::SetCursorScreenPos({std::floor(box.centre().x - width / 2), std::floor(box.centre().y - px(20))});
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width + 2);
    paragraph(text, colour::dim);
    ImGui::PopTextWrapPos();
    if (share) put_progress({box.centre() + ImVec2(-px(90), px(10)), box.centre() + ImVec2(px(90), px(15))}, *share);
}

void put_preview_state(const Studio& studio, const Box& box) {
    const PreviewStatus& status = studio.status;
    std::string text = status.shot ? status.shot->warning : "";
    if (status.catching_up)
        text = fmt::format("{} {:.0f}%", status.frame <= 1 ? "Warming up" : "Simulating", 100 * *status.catching_up);
    if (!studio.loading().empty()) text = "Loading " + studio.loading() + "…";
    if (!status.shot && studio.fault().empty())
        return put_placeholder(box, text.empty() ? "Preparing the preview…" : text);
    if (text.empty()) return;
    const ImVec2 corner{box.low.x + px(8), box.high.y - px(32)};
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(width_of(text, Face::small) + px(20), px(24)),
                                              colour::faded(colour::panel, 230), px(6));
    put_text(corner + ImVec2(px(10), px(12)), text, colour::key, FLT_MAX, Face::small);
}

std::unique_ptr<Panel> make_picture_view() {
    return std::make_unique<PictureView>();
}

std::unique_ptr<Panel> make_slice_view() {
    return std::make_unique<SliceView>();
}

}  // namespace brasa::studio

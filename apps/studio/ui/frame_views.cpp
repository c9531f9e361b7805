// The two read-only views, Picture and Slices, and the pieces that all views share.
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

void slice_tools(std::string& selected, SliceChoice& plane, std::span<const std::string> nodes,
                 std::span<const FieldName> fields) {
    if (const auto picked = choice("Sliced node", plane.node, nodes, px(110))) selected = nodes[*picked];
    std::vector<std::string> names;
    for (const FieldName& field : fields) names.emplace_back(field.name);
    ImGui::SameLine();
    const char* shown = std::ranges::find(fields, plane.field, &FieldName::field)->name;
    if (const auto picked = choice("Field", shown, names, px(128))) plane.field = fields[*picked].field;
    for (const auto& [label, axis] : {std::pair("Front", 2), {"Side", 0}, {"Top", 1}}) {
        ImGui::SameLine(0, axis == 2 ? px(12) : px(2));
        if (tab(label, plane.axis == axis)) plane.axis = axis;
    }
    ImGui::SameLine(0, px(12));
    number_field("Depth", plane.place, {0, 1, 1, false, "depth"},
                 std::clamp(ImGui::GetContentRegionAvail().x - px(8), px(40), px(160)));
}

void legend(const Slice& slice, const Box& bar, const char* unit) {
    constexpr int bands = 16;
    const auto tint_of = [&](int band) {
        const glm::vec3 tint = scale_colour(1 - static_cast<float>(band) / bands, slice.low < 0);
        return ImGui::ColorConvertFloat4ToU32({tint.x, tint.y, tint.z, 1});
    };
    const auto y_of = [&](int band) { return std::lerp(bar.low.y, bar.high.y, static_cast<float>(band) / bands); };
    for (int band = 0; band < bands; ++band) {
        draw_list().AddRectFilledMultiColor({bar.low.x, y_of(band)}, {bar.high.x, y_of(band + 1)}, tint_of(band),
                                            tint_of(band), tint_of(band + 1), tint_of(band + 1));
    }
    for (int band = 0; band <= bands; band += 4) {
        const float value = std::lerp(slice.high, slice.low, static_cast<float>(band) / bands);
        draw_text({bar.high.x + px(6),
                   std::clamp(y_of(band), bar.low.y + px(6), std::max(bar.high.y - px(6), bar.low.y + px(6)))},
                  fmt::format(fmt::runtime(slice.high >= 100 ? "{:.0f} {}" : "{:.3g} {}"), value, unit), colour::soft,
                  Face::small);
    }
}

void readout(const Slice& slice, const Box& box, const char* unit) {
    draw_centred({box.centre().x, box.high.y + px(16)},
                 fmt::format("{} = {:.3f} m   ·   {} × {} voxels of {:.3g} mm", "XYZ"[slice.choice.axis], slice.metres,
                             slice.size.x, slice.size.y, 1000 * slice.voxel_size),
                 colour::dim, Face::small);
    if (!ImGui::IsWindowHovered() || !box.has_mouse()) return;
    const ImVec2 place = (ImGui::GetMousePos() - box.low) / box.size() * to_imgui(slice.size);
    const glm::ivec2 voxel = glm::min(glm::ivec2(place.x, place.y), slice.size - 1);
    const float value = slice.values[voxels::voxel_index({voxel, 0}, {slice.size, 1})];
    ImGui::BeginTooltip();
    caption(std::isnan(value) ? "Not simulated" : fmt::format("{:.4g} {}", value, unit), colour::text);
    ImGui::EndTooltip();
}

}  // namespace

void draw_picture_view(Editor& editor, const PreviewStatus& status, Framing& framing, const Action& show_export) {
    const Box room = begin_view_tools();
    if (!editor.scene()) return draw_preview_state(editor, status, room);
    const auto& settings = std::get<scene::RenderSettings>(editor.scene()->nodes[scene::Scene::render_node].record);
    if (button("Picture settings")) editor.selection.node = "render";
    ImGui::SameLine();
    if (button("Export…", false, "Export picture")) show_export();
    ImGui::SameLine(0, px(12));
    const bool is_full = status.quality == Quality::full;
    caption(fmt::format("{} × {}, through the scene's camera{}", settings.width, settings.height,
                        is_full ? "" : ". Exports are finer than this preview."),
            colour::dim);
    const Box box = room.inset(px(12)).fitted(to_imgui({settings.width, settings.height}));
    const glm::uvec2 own(settings.width, settings.height), on_screen(box.size().x, box.size().y);
    framing = {.size = glm::max(own.x <= on_screen.x ? own : on_screen, 1U), .all_samples = true};
    if (const std::shared_ptr<const Picture> image = status.picture(); image && !status.latest->is_free_view) {
        if (settings.transparent != 0) draw_checkers(box);
        // The scene view's last picture is wider or narrower, until the next arrives.
        const float share = box.size().x / box.size().y * size_of(*image).y / size_of(*image).x;
        const float margin = std::abs(share - 1) < 0.03F ? 0 : (1 - share) / 2;
        draw_image(box, texture("picture", image), {{margin, 0}, {1 - margin, 1}});
    }
    stroke(box.inset(-1), colour::field);
    draw_preview_state(editor, status, room);
}

void draw_slice_view(Editor& editor, const PreviewStatus& status, Framing& framing, SliceChoice& plane) {
    const Box room = begin_view_tools();
    const std::vector<std::string> nodes = editor.outline().names_of({"gas", "liquid", "volume"});
    if (nodes.empty()) return draw_placeholder(room, "Add a gas, a liquid or a volume to look inside it.");
    if (contains(nodes, editor.selection.node)) plane.node = editor.selection.node;
    if (!contains(nodes, plane.node)) plane.node = nodes.front();
    const std::span fields = fields_of_kind(editor.outline().at(plane.node).kind());
    auto field = std::ranges::find(fields, plane.field, &FieldName::field);
    if (field == fields.end()) field = fields.begin();
    plane.field = field->field;
    slice_tools(editor.selection.node, plane, nodes, fields);
    framing = {.size = {1, 1}, .slice = plane};

    const std::shared_ptr<const PreviewFrame>& latest = status.latest;
    if (latest && latest->slice && !latest->slice->values.empty()) {
        const Box box =
            Box{room.low, room.high - ImVec2(px(96), px(20))}.inset(px(16)).fitted(size_of(latest->picture));
        draw_image(box, texture("slice", {latest, &latest->picture.pixels}, Filter::nearest));
        stroke(box.inset(-1), colour::hover);
        legend(*latest->slice, {{box.high.x + px(18), box.low.y}, {box.high.x + px(32), box.high.y}}, field->unit);
        readout(*latest->slice, box, field->unit);
    } else if (latest && latest->slice) {
        draw_placeholder(room, "Nothing is simulated here on this frame.");
    }
    draw_preview_state(editor, status, room);
}

Box begin_view_tools() {
    const Box all = Box::remaining();
    fill(all, colour::background, 0);
    ImGui::SetCursorScreenPos(all.low + ImVec2(px(12), px(10)));
    return {all.low + ImVec2(0, ImGui::GetFrameHeight() + px(12)), all.high};
}

void draw_preview_state(const Editor& editor, const PreviewStatus& status, const Box& box) {
    std::string text = status.latest ? status.latest->warning : "";
    if (status.is_stale && !status.is_playing) text = "Out of date";
    if (status.catching_up)
        text = fmt::format("{} {:.0f}%", status.frame <= 1 ? "Warming up" : "Simulating", 100 * *status.catching_up);
    if (!editor.loading().empty()) text = "Loading " + editor.loading() + "…";
    if (!status.latest && editor.fault().empty())
        return draw_placeholder(box, text.empty() ? "Preparing the preview…" : text);
    if (text.empty()) return;
    const ImVec2 corner{box.low.x + px(8), box.high.y - px(32)};
    fill(Box::at(corner, {width_of(text, Face::small) + px(20), px(24)}), colour::faded(colour::panel, 230), px(6));
    draw_text(corner + ImVec2(px(10), px(12)), text, colour::key, Face::small);
}

}  // namespace brasa::studio

// The live scene, with a camera of the user's own, outlines and handles.
#include <algorithm>

#include "model/wireframes.hpp"
#include "platform/textures.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

glm::dvec2 to_glm(ImVec2 point) {
    return {point.x, point.y};
}

ImVec2 to_imgui(glm::dvec2 point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

struct ToolButton {
    Tool tool;
    const char *name, *symbol, *tip;
    int key;
};

constexpr auto tool_buttons = std::to_array<ToolButton>({{Tool::move, "Move", icon::move, "Move\nW", 'W'},
                                                         {Tool::turn, "Turn", icon::turn, "Turn\nE", 'E'},
                                                         {Tool::scale, "Scale", icon::scale, "Scale\nR", 'R'}});

/// Whether the scene leaves its camera to be chosen.
bool has_chosen_camera(const Studio& studio) {
    const Entry& camera = studio.outline().at("camera");
    return !camera.gives("position") || !camera.gives("target");
}

void use_view_as_camera(Studio& studio) {
    const brasa_camera_def view = studio.view_camera();
    const scene::Transform parent = scene::evaluate(*studio.scene(), studio.time())[scene::Scene::camera_node].parent;
    const std::vector<Setting> settings =
        settings_of(studio.outline().at("camera"), studio.scene().get(), studio.time());
    studio.edit("Set the camera", [&](std::string text) {
        for (const auto& [key, point] : {std::pair("position", view.position), {"target", view.target}}) {
            const glm::dvec3 own = glm::round(parent.undo(scene::load_vector(point)) * 1e4) / 1e4;
            text = with_value(text, *find_setting(settings, key), {own.x, own.y, own.z}, studio.time());
        }
        if (view.projection != BRASA_PROJECTION_ORTHOGRAPHIC) return text;
        return with_value(text, *find_setting(settings, "height"), {view.height}, studio.time());
    });
    studio.free_camera.reset();
}

class SceneView final : public Panel {
public:
    void draw(Studio& studio) override {
        const Box box = Box::remaining();
        corner_ = box.low;
        ImDrawList& ink = *ImGui::GetWindowDrawList();
        studio.framing = {
            .camera = studio.free_camera, .size = to_glm(box.size()), .all_samples = !studio.status.is_cpu};
        const std::shared_ptr<const Shot>& shot = studio.status.shot;
        const bool has_picture = shot && !shot->slice;
        // An older picture may have another shape, but it has the same height of view.
        const float width =
            has_picture ? box.size().y * static_cast<float>(shot->image.width) / static_cast<float>(shot->image.height)
                        : 0;
        if (width < box.size().x * 0.98F || shot->image.rgba[3] < 255)
            ink.AddRectFilled(box.low, box.high, colour::well);
        if (has_picture) {
            const float margin = std::abs(width / box.size().x - 1) < 0.02F ? 0 : (box.size().x - width) / 2;
            ink.AddImage(texture("picture", {shot, &shot->image}), box.low + ImVec2(margin, 0),
                         box.high - ImVec2(margin, 0));
        }
        if (studio.scene()) {
            const Projector view(studio.view_camera(), to_glm(box.size()));
            states_ = scene::evaluate(*studio.scene(), studio.status.is_playing && shot ? shot->time : studio.time());
            frames_ = wireframes_of(*studio.scene(), states_);
            frame_new_models(studio);
            ImGui::SetCursorScreenPos(box.low);
            ImGui::InvisibleButton("scene", box.size(), ImGuiButtonFlags_MouseButtonMask_);
            map_item("viewport");
            const std::optional<Grip> grip = grip_of(studio, view);
            follow_mouse(studio, grip, view, to_glm(box.size()));
            for (const Wireframe& frame : frames_) draw_wireframe(frame, view, frame.node == studio.selected);
            if (grip) draw_handles(*grip, studio.tool);
            draw_axes(view, {box.high.x - px(40), box.low.y + px(42)});
            toolbar(studio, box);
        }
        put_preview_state(studio, box);
    }

private:
    struct Drag {
        Grip grip;
        std::string text;
        int axis = 0;
        glm::dvec2 from{};
    };

    [[nodiscard]] glm::dvec2 mouse() const { return to_glm(ImGui::GetMousePos() - corner_); }

    void toolbar(Studio& studio, const Box& box) {
        const float height = ImGui::GetFrameHeight(), button_room = height + px(4);
        const float camera_room =
            studio.free_camera ? button_width("Back to camera") + button_width("Set camera here") + px(12) : 0;
        ImGui::SetCursorScreenPos(box.low + ImVec2(px(8), px(8)));
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::faded(colour::panel, 230));
        ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(6));
        ImGui::BeginChild("tools", {5 * button_room + camera_room + px(14), height + px(8)}, false,
                          ImGuiWindowFlags_NoScrollbar);
        ImGui::PopStyleVar();
        ImGui::PopStyleColor();
        ImGui::SetCursorPos({px(4), px(4)});
        const bool takes_keys = !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) && !drag_;
        for (const ToolButton& each : tool_buttons) {
            if (icon_button(each.name, each.symbol, each.tip, studio.tool == each.tool) ||
                (takes_keys && is_pressed(each.key)))
                studio.tool = each.tool;
            ImGui::SameLine(0, each.tool == Tool::scale ? px(10) : px(2));
        }
        if (icon_button("Focus", icon::aim, "Look at the selection\nF") || (takes_keys && is_pressed('F')))
            focus(studio, studio.selected);
        ImGui::SameLine(0, px(2));
        if (icon_button("Outlines", icon::lines, "Outline every node\nO", shows_all_) ||
            (takes_keys && is_pressed('O')))
            shows_all_ = !shows_all_;
        if (studio.free_camera) {
            ImGui::SameLine(0, px(8));
            if (button("Back to camera") || (takes_keys && is_pressed('0'))) studio.free_camera.reset();
            ImGui::SameLine(0, px(4));
            if (button("Set camera here")) use_view_as_camera(studio);
            tooltip("Makes this view the scene's camera, which exports use");
        }
        ImGui::EndChild();
    }

    /// A camera that is left to the scene only shows its gases and volumes.
    void frame_new_models(Studio& studio) {
        const auto models = std::ranges::count(frames_, "model", &Wireframe::kind);
        if (std::exchange(document_, studio.documents_opened) != studio.documents_opened) models_ = 0;
        if (std::exchange(models_, models) < models && has_chosen_camera(studio)) focus(studio, "");
    }

    /// On every node, if `node` is empty.
    void focus(Studio& studio, const std::string& node) const {
        scene::Bounds bounds;
        for (const Wireframe& frame : frames_) {
            if (!node.empty() && frame.node != node) continue;
            bounds.add(frame.centre);
            for (const auto& [from, to] : frame.lines) bounds.add({glm::min(from, to), glm::max(from, to)});
        }
        if (bounds.empty()) return;
        const double radius = glm::length(bounds.size()) / 2;
        const brasa_camera_def camera = studio.view_camera();
        studio.free_camera = aimed_at(camera, bounds.centre(), radius > 0 ? radius : metres_in_view(camera) / 2.6);
    }

    [[nodiscard]] std::optional<Grip> grip_of(const Studio& studio, const Projector& view) const {
        const Entry* entry = studio.selection();
        const scene::Node* node = entry != nullptr ? find_node(studio.scene().get(), *entry) : nullptr;
        const bool is_shown = std::ranges::find(frames_, studio.selected, &Wireframe::node) != frames_.end();
        if (node == nullptr || !(is_shown || entry->is({"row"}))) return std::nullopt;
        const scene::NodeState& state = states_[static_cast<size_t>(node - studio.scene()->nodes.data())];
        return Grip(*entry, *studio.scene(), state, studio.time(), studio.tool, view, px(84));
    }

    void follow_mouse(Studio& studio, const std::optional<Grip>& grip, const Projector& view, glm::dvec2 size) {
        const ImGuiIO& io = ImGui::GetIO();
        lit_axis_ = drag_                            ? drag_->axis
                    : grip && ImGui::IsItemHovered() ? grip->handle_at(mouse(), px(8))
                                                     : std::nullopt;
        if (ImGui::IsItemActivated()) has_moved_ = false;
        if (ImGui::IsItemActivated() && io.MouseDown[0] && lit_axis_) {
            drag_ = Drag{*grip, studio.document->text(), *lit_axis_, mouse()};
            const scene::Node* node = find_node(studio.scene().get(), *studio.selection());
            // Such a camera would follow the node.
            if (has_chosen_camera(studio)) studio.free_camera = studio.view_camera();
            if (!node->channels.empty()) studio.preview.set_playing(false);
        }
        if (ImGui::IsItemHovered() && io.MouseWheel != 0 && !drag_)
            studio.free_camera = zoomed(studio.view_camera(), std::pow(0.88, io.MouseWheel));
        if (ImGui::IsItemDeactivated() && !has_moved_ && io.MouseReleased[0]) select_under_mouse(studio, view);
        if (!ImGui::IsItemActive()) return drag_.reset();
        has_moved_ = has_moved_ || ImGui::IsMouseDragging(0, px(3)) || io.MouseDown[1] || io.MouseDown[2];
        const glm::dvec2 moved = to_glm(io.MouseDelta);
        if (!has_moved_ || moved == glm::dvec2(0)) return;
        if (drag_) {
            const char* action = tool_buttons.at(static_cast<size_t>(studio.tool)).name;
            studio.edit(action + (' ' + studio.selected), [&](const std::string& /*text*/) {
                return drag_->grip.dragged(drag_->text, drag_->axis, drag_->from, mouse(), io.KeyCtrl);
            });
        } else if (io.MouseDown[0] && !io.KeyShift) {
            studio.free_camera = orbited(studio.view_camera(), glm::dvec2(-moved.x, moved.y) * (35.0 / px(100)));
        } else {
            studio.free_camera = panned(studio.view_camera(), moved, size);
        }
    }

    /// Another click on the same spot takes the next node there.
    void select_under_mouse(Studio& studio, const Projector& view) {
        const std::vector<std::string> names = nodes_under(frames_, view, mouse(), px(10));
        auto next = std::ranges::find(names, studio.selected);
        const bool is_again = glm::distance(std::exchange(last_click_, mouse()), mouse()) < px(4);
        next = is_again && next != names.end() && next + 1 != names.end() ? next + 1 : names.begin();
        studio.selected = names.empty() ? "" : *next;
    }

    void draw_wireframe(const Wireframe& frame, const Projector& view, bool is_selected) const {
        const std::optional<glm::dvec2> centre = view.pixel_of(frame.centre);
        if (centre) map_point("place " + frame.node, corner_ + to_imgui(*centre));
        // What is solid shows by itself.
        const bool is_unseen = frame.kind != "collider" && frame.kind != "model" && frame.kind != "volume";
        const bool is_outlined = is_selected || (shows_all_ && is_unseen && !frame.is_everywhere);
        if (!is_outlined) return;
        const KindLook look = look_of(frame.kind);
        const ImU32 ink = is_selected ? colour::rgb(0xffd9b8, 210) : colour::faded(look.colour, 80);
        for (const auto& [from, to] : frame.lines) {
            const std::optional<glm::dvec2> start = view.pixel_of(from), end = view.pixel_of(to);
            if (!start || !end) continue;
            const ImVec2 a = corner_ + to_imgui(*start), b = corner_ + to_imgui(*end);
            if (is_selected) ImGui::GetWindowDrawList()->AddLine(a, b, colour::rgb(0, 70), px(3));  // for pale scenes
            ImGui::GetWindowDrawList()->AddLine(a, b, ink, px(1));
        }
        if (centre && frame.heading != glm::dvec3(0)) {
            const glm::dvec3 way = glm::normalize(frame.heading);
            const ImVec2 start = corner_ + to_imgui(*centre);
            const ImVec2 end = start + to_imgui({glm::dot(way, view.right()), -glm::dot(way, view.up())}) * px(110);
            ImGui::GetWindowDrawList()->AddLine(start, end, ink, px(2));
            ImGui::GetWindowDrawList()->AddCircleFilled(end, px(4), ink);
        }
        if (centre && frame.lines.empty()) put_centred(corner_ + to_imgui(*centre), look.icon, look.colour);
    }

    void draw_handles(const Grip& grip, Tool tool) const {
        ImDrawList& ink = *ImGui::GetWindowDrawList();
        for (const Handle& handle : grip.handles()) {
            const bool is_middle = handle.axis == Handle::middle;
            const ImU32 tint = lit_axis_ == handle.axis ? colour::key
                               : is_middle              ? colour::text
                                                        : colour::axis(handle.axis);
            std::vector<ImVec2> points;
            points.reserve(handle.pixels.size());
            for (const glm::dvec2& pixel : handle.pixels) points.push_back(corner_ + to_imgui(pixel));
            const auto count = static_cast<int>(points.size());
            ink.AddPolyline(points.data(), count, colour::rgb(0, 110), 0, px(4));
            ink.AddPolyline(points.data(), count, tint, 0, px(2));
            const ImVec2 tip = points.back();
            map_point(std::string("handle ") + "xyzo"[handle.axis],
                      tool == Tool::turn ? points[points.size() / 8] : tip);
            if (tool == Tool::scale) {
                ink.AddRectFilled(tip - ImVec2(px(5), px(5)), tip + ImVec2(px(5), px(5)), tint, px(2));
            } else if (is_middle) {
                ink.AddCircleFilled(tip, px(6), colour::rgb(0, 110));
                ink.AddCircleFilled(tip, px(5), tint);
            } else if (tool == Tool::move) {
                const ImVec2 way = to_imgui(glm::normalize(handle.pixels[1] - handle.pixels[0])) * px(6);
                ink.AddTriangleFilled(tip + way * 1.5F, tip - way + ImVec2(-way.y, way.x),
                                      tip - way + ImVec2(way.y, -way.x), tint);
            }
        }
    }

    static void draw_axes(const Projector& view, ImVec2 centre) {
        std::array axes{0, 1, 2};
        std::ranges::sort(axes, std::greater{}, [&](int axis) { return view.forward()[axis]; });
        for (const int axis : axes) {
            const ImVec2 tip = centre + to_imgui({view.right()[axis], -view.up()[axis]}) * px(24);
            ImGui::GetWindowDrawList()->AddLine(centre, tip, colour::axis(axis), px(2));
            ImGui::GetWindowDrawList()->AddCircleFilled(tip, px(8), colour::axis(axis));
            put_centred(tip, std::string(1, "XYZ"[axis]), colour::well, Face::small);
        }
    }

    uint64_t document_ = 0;
    std::ptrdiff_t models_ = 0;
    ImVec2 corner_;
    std::vector<scene::NodeState> states_;
    std::vector<Wireframe> frames_;
    std::optional<Drag> drag_;
    std::optional<int> lit_axis_;
    glm::dvec2 last_click_{-100};
    bool has_moved_ = false, shows_all_ = true;
};

}  // namespace

std::unique_ptr<Panel> make_scene_view() {
    return std::make_unique<SceneView>();
}

}  // namespace brasa::studio

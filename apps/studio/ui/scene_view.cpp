// The live scene, with a camera of the user's own, outlines and handles.
#include "model/handles.hpp"
#include "model/wireframes.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

glm::dvec2 to_glm(ImVec2 point) {
    return {point.x, point.y};
}

struct ToolButton {
    Tool tool;
    const char *name, *symbol, *shortcut;
};

constexpr auto tool_buttons = std::to_array<ToolButton>({{Tool::move, "Move", icon::move, "W"},
                                                         {Tool::turn, "Turn", icon::turn, "E"},
                                                         {Tool::scale, "Scale", icon::scale, "R"}});

/// Whether the scene's reader places the camera, because the file does not.
bool has_automatic_camera(const Editor& editor) {
    const Entry& camera = editor.outline().at("camera");
    return !camera.gives("position") || !camera.gives("target");
}

void use_as_camera(Editor& editor, const brasa_camera_def& view) {
    const scene::Transform parent = scene::evaluate(*editor.scene(), editor.time())[scene::Scene::camera_node].parent;
    const std::vector<Setting> settings = editor.settings("camera");
    editor.edit("Set the camera", [&](std::string text) {
        for (const auto& [key, point] : {std::pair("position", view.position), {"target", view.target}}) {
            const glm::dvec3 own = glm::round(parent.undo(scene::load_vector(point)) * 1e4) / 1e4;
            text = with_value(text, *find_setting(settings, key), {own.x, own.y, own.z}, editor.time());
        }
        if (view.projection != BRASA_PROJECTION_ORTHOGRAPHIC) return text;
        return with_value(text, *find_setting(settings, "height"), {view.height}, editor.time());
    });
}

class SceneView final : public Panel {
public:
    SceneView(Editor& editor, const PreviewStatus& status, Viewport& viewport)
        : editor_(editor), status_(status), viewport_(viewport) {}

    void draw() override {
        const Box box = Box::remaining();
        corner_ = box.low;
        viewport_.framing = {
            .camera = viewport_.free_camera, .size = to_glm(box.size()), .all_samples = !status_.is_cpu};
        const std::shared_ptr<const Picture> image = status_.picture();
        // An older picture may have another aspect ratio, but it has the same vertical field of view.
        const float width = image ? box.size().y * size_of(*image).x / size_of(*image).y : 0;
        if (width < box.size().x * 0.98F || !image->is_opaque) fill(box, colour::background, 0);
        if (image) {
            const float margin = std::abs(width / box.size().x - 1) < 0.02F ? 0 : (box.size().x - width) / 2;
            draw_image({box.low + ImVec2(margin, 0), box.high - ImVec2(margin, 0)}, texture("picture", image));
        }
        if (editor_.scene()) {
            const Projector view(viewport_.camera(editor_), to_glm(box.size()));
            const bool follows_picture = status_.is_playing && status_.latest;
            states_ = scene::evaluate(*editor_.scene(), follows_picture ? status_.latest->time : editor_.time());
            frames_ = wireframes_of(*editor_.scene(), states_);
            frame_new_models();
            ImGui::SetCursorScreenPos(box.low);
            area("viewport", box.size(), ImGuiButtonFlags_MouseButtonMask_);
            const std::optional<Gizmo> gizmo = gizmo_of(view);
            follow_mouse(gizmo, view, to_glm(box.size()));
            for (const Wireframe& frame : frames_) draw_wireframe(frame, view, frame.node == editor_.selection.node);
            if (gizmo) draw_handles(*gizmo);
            draw_axes(view, {box.high.x - px(40), box.low.y + px(42)});
            toolbar(box);
        }
        draw_preview_state(editor_, status_, box);
    }

private:
    struct Drag {
        Gizmo gizmo;
        std::string text;
        int axis = 0;
        glm::dvec2 from{};
    };

    [[nodiscard]] glm::dvec2 mouse() const { return to_glm(ImGui::GetMousePos() - corner_); }

    void toolbar(const Box& box) {
        const float height = ImGui::GetFrameHeight(), button_room = height + px(4);
        const float camera_room =
            viewport_.free_camera ? button_width("Back to camera") + button_width("Set camera here") + px(12) : 0;
        ImGui::SetCursorScreenPos(box.low + ImVec2(px(8), px(8)));
        ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::faded(colour::panel, 230));
        ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, px(6));
        ImGui::BeginChild("tools", {5 * button_room + camera_room + px(14), height + px(8)}, false,
                          ImGuiWindowFlags_NoScrollbar);
        ImGui::PopStyleVar();
        ImGui::PopStyleColor();
        ImGui::SetCursorPos({px(4), px(4)});
        for (const ToolButton& each : tool_buttons) {
            if (icon_button(each.name, each.symbol, each.name, tool_ == each.tool, each.shortcut) && !drag_)
                tool_ = each.tool;
            ImGui::SameLine(0, each.tool == Tool::scale ? px(10) : px(2));
        }
        if (icon_button("Focus", icon::aim, "Look at the selection", false, "F") && !drag_)
            focus(editor_.selection.node);
        ImGui::SameLine(0, px(2));
        if (icon_button("Outlines", icon::lines, "Outline every node", shows_all_, "O")) shows_all_ = !shows_all_;
        if (viewport_.free_camera) {
            ImGui::SameLine(0, px(8));
            if (button("Back to camera") || (is_shortcut("0") && !drag_)) viewport_.free_camera.reset();
            ImGui::SameLine(0, px(4));
            if (button("Set camera here") && viewport_.free_camera)
                use_as_camera(editor_, *std::exchange(viewport_.free_camera, {}));
            tooltip("Makes this view the scene's camera, which exports use");
        }
        ImGui::EndChild();
    }

    /// An automatic camera frames only gases and volumes, so a new model could be out of view.
    void frame_new_models() {
        const auto models = std::ranges::count(frames_, "model", &Wireframe::kind);
        if (std::exchange(generation_, editor_.generation()) != editor_.generation()) models_ = 0;
        if (std::exchange(models_, models) < models && has_automatic_camera(editor_)) focus("");
    }

    /// Frames a node, or all of them if `node` is empty.
    void focus(const std::string& node) const {
        scene::Bounds bounds;
        for (const Wireframe& frame : frames_) {
            if (!node.empty() && frame.node != node) continue;
            bounds.add(frame.centre);
            for (const auto& [from, to] : frame.lines) bounds.add({glm::min(from, to), glm::max(from, to)});
        }
        if (bounds.empty()) return;
        const double radius = glm::length(bounds.size()) / 2;
        const brasa_camera_def camera = viewport_.camera(editor_);
        viewport_.free_camera = aimed_at(camera, bounds.centre(), radius > 0 ? radius : metres_in_view(camera) / 2.6);
    }

    [[nodiscard]] std::optional<Gizmo> gizmo_of(const Projector& view) const {
        const Entry* entry = editor_.selected();
        const scene::Node* node = entry != nullptr ? find_node(editor_.scene().get(), *entry) : nullptr;
        const bool is_shown = std::ranges::find(frames_, editor_.selection.node, &Wireframe::node) != frames_.end();
        if (node == nullptr || !(is_shown || entry->is({"row"}))) return std::nullopt;
        const scene::NodeState& state = states_[static_cast<size_t>(node - editor_.scene()->nodes.data())];
        return Gizmo(*entry, *editor_.scene(), state, editor_.time(), tool_, view, px(84));
    }

    void follow_mouse(const std::optional<Gizmo>& gizmo, const Projector& view, glm::dvec2 size) {
        const ImGuiIO& io = ImGui::GetIO();
        lit_axis_ = drag_                             ? drag_->axis
                    : gizmo && ImGui::IsItemHovered() ? gizmo->handle_at(mouse(), px(8))
                                                      : std::nullopt;
        if (ImGui::IsItemActivated()) has_moved_ = false;
        if (ImGui::IsItemActivated() && io.MouseDown[0] && lit_axis_) {
            drag_ = Drag{*gizmo, editor_.document->text(), *lit_axis_, mouse()};
            const scene::Node* node = find_node(editor_.scene().get(), *editor_.selected());
            // An automatic camera would follow the dragged node.
            if (has_automatic_camera(editor_)) viewport_.free_camera = viewport_.camera(editor_);
            if (!node->channels.empty()) editor_.pause();
        }
        if (ImGui::IsItemHovered() && io.MouseWheel != 0 && !drag_)
            viewport_.free_camera = zoomed(viewport_.camera(editor_), std::pow(0.88, io.MouseWheel));
        if (ImGui::IsItemDeactivated() && !has_moved_ && io.MouseReleased[0]) select_under_mouse(view);
        if (!ImGui::IsItemActive()) return drag_.reset();
        has_moved_ = has_moved_ || ImGui::IsMouseDragging(0, px(3)) || io.MouseDown[1] || io.MouseDown[2];
        const glm::dvec2 moved = to_glm(io.MouseDelta);
        if (!has_moved_ || moved == glm::dvec2(0)) return;
        if (drag_) {
            const char* action = tool_buttons.at(static_cast<size_t>(tool_)).name;
            editor_.edit(action + (' ' + editor_.selection.node), [&](const std::string& /*text*/) {
                return drag_->gizmo.dragged(drag_->text, drag_->axis, drag_->from, mouse(), io.KeyCtrl);
            });
        } else if (io.MouseDown[0] && !io.KeyShift) {
            viewport_.free_camera =
                orbited(viewport_.camera(editor_), glm::dvec2(-moved.x, moved.y) * (35.0 / px(100)));
        } else {
            viewport_.free_camera = panned(viewport_.camera(editor_), moved, size);
        }
    }

    /// Another click on the same spot takes the next node there.
    void select_under_mouse(const Projector& view) {
        const std::vector<std::string> names = nodes_under(frames_, view, mouse(), px(10));
        auto next = std::ranges::find(names, editor_.selection.node);
        const bool is_again = glm::distance(std::exchange(last_click_, mouse()), mouse()) < px(4);
        next = is_again && next != names.end() && next + 1 != names.end() ? next + 1 : names.begin();
        editor_.selection.node = names.empty() ? "" : *next;
    }

    void draw_wireframe(const Wireframe& frame, const Projector& view, bool is_selected) const {
        const std::optional<glm::dvec2> centre = view.pixel_of(frame.centre);
        if (centre) map_point("place " + frame.node, corner_ + to_imgui(*centre));
        // Solids and volumes are in the picture, so they need no outline.
        const bool is_unseen = frame.kind != "collider" && frame.kind != "model" && frame.kind != "volume";
        const bool is_outlined = is_selected || (shows_all_ && is_unseen && !frame.is_everywhere);
        if (!is_outlined) return;
        const Icon symbol = icon_of(frame.kind);
        const ImU32 tint = is_selected ? colour::rgb(0xffd9b8, 210) : colour::faded(symbol.colour, 80);
        for (const auto& [from, to] : frame.lines) {
            const std::optional<glm::dvec2> start = view.pixel_of(from), end = view.pixel_of(to);
            if (!start || !end) continue;
            const ImVec2 a = corner_ + to_imgui(*start), b = corner_ + to_imgui(*end);
            if (is_selected) draw_list().AddLine(a, b, colour::rgb(0, 70), px(3));  // for pale scenes
            draw_list().AddLine(a, b, tint, px(1));
        }
        if (centre && frame.heading != glm::dvec3(0)) {
            const glm::dvec3 way = glm::normalize(frame.heading);
            const ImVec2 start = corner_ + to_imgui(*centre);
            const ImVec2 end = start + to_imgui({glm::dot(way, view.right()), -glm::dot(way, view.up())}) * px(110);
            draw_list().AddLine(start, end, tint, px(2));
            draw_list().AddCircleFilled(end, px(4), tint);
        }
        if (centre && frame.lines.empty()) draw_centred(corner_ + to_imgui(*centre), symbol.glyph, symbol.colour);
    }

    void draw_handles(const Gizmo& gizmo) const {
        for (const Handle& handle : gizmo.handles()) {
            const bool is_middle = handle.axis == Handle::middle;
            const ImU32 tint = lit_axis_ == handle.axis ? colour::key
                               : is_middle              ? colour::text
                                                        : colour::axis(handle.axis);
            std::vector<ImVec2> points;
            points.reserve(handle.pixels.size());
            for (const glm::dvec2& pixel : handle.pixels) points.push_back(corner_ + to_imgui(pixel));
            const auto count = static_cast<int>(points.size());
            draw_list().AddPolyline(points.data(), count, colour::rgb(0, 110), 0, px(4));
            draw_list().AddPolyline(points.data(), count, tint, 0, px(2));
            const ImVec2 tip = points.back();
            map_point(std::string("handle ") + "xyzo"[handle.axis],
                      tool_ == Tool::turn ? points[points.size() / 8] : tip);
            if (tool_ == Tool::scale) {
                fill(Box::around(tip, {px(5), px(5)}), tint, px(2));
            } else if (is_middle) {
                draw_list().AddCircleFilled(tip, px(6), colour::rgb(0, 110));
                draw_list().AddCircleFilled(tip, px(5), tint);
            } else if (tool_ == Tool::move) {
                const ImVec2 way = to_imgui(glm::normalize(handle.pixels[1] - handle.pixels[0])) * px(6);
                draw_list().AddTriangleFilled(tip + way * 1.5F, tip - way + ImVec2(-way.y, way.x),
                                              tip - way + ImVec2(way.y, -way.x), tint);
            }
        }
    }

    static void draw_axes(const Projector& view, ImVec2 centre) {
        std::array axes{0, 1, 2};
        std::ranges::sort(axes, std::greater{}, [&](int axis) { return view.forward()[axis]; });
        for (const int axis : axes) {
            const ImVec2 tip = centre + to_imgui({view.right()[axis], -view.up()[axis]}) * px(24);
            draw_list().AddLine(centre, tip, colour::axis(axis), px(2));
            draw_list().AddCircleFilled(tip, px(8), colour::axis(axis));
            draw_centred(tip, std::string(1, "XYZ"[axis]), colour::background, Face::small);
        }
    }

    Editor& editor_;
    const PreviewStatus& status_;
    Viewport& viewport_;
    uint64_t generation_ = 0;
    std::ptrdiff_t models_ = 0;
    Tool tool_ = Tool::move;
    ImVec2 corner_;
    std::vector<scene::NodeState> states_;
    std::vector<Wireframe> frames_;
    std::optional<Drag> drag_;
    std::optional<int> lit_axis_;
    glm::dvec2 last_click_{-100};
    bool has_moved_ = false, shows_all_ = true;
};

}  // namespace

std::unique_ptr<Panel> make_scene_view(Editor& editor, const PreviewStatus& status, Viewport& viewport) {
    return std::make_unique<SceneView>(editor, status, viewport);
}

}  // namespace brasa::studio

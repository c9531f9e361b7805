// The nodes as boxes and wires. Drag from a pin to a node to connect; click a wire's cross to disconnect.
#include <map>

#include "model/sections.hpp"
#include "model/wires.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

constexpr ImU32 attachment_colour = colour::rgb(0x9a8cff);

using Curve = std::array<ImVec2, 4>;

float distance(ImVec2 a, ImVec2 b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

/// How many nodes lie between it and the picture, whether they are connected or not.
int column_of(const Outline& outline, const Entry& entry, int depth = 0) {
    if (entry.name == picture_node) return 0;
    int column = entry.is({"emitter", "collider", "force"}) ? 2 : 1;
    for (const Entry& row : outline.entries) {
        if (row.text_of("input") == entry.name && depth < 8)
            column = std::max(column, 1 + column_of(outline, row, depth + 1));
    }
    return column;
}

class GraphView final : public Panel {
public:
    GraphView(Editor& editor, const PreviewStatus& status, Viewport& viewport, Action add_menu)
        : editor_(editor), status_(status), viewport_(viewport), add_menu_(std::move(add_menu)) {}

    void draw() override {
        const Box all = Box::remaining();
        if (std::exchange(generation_, editor_.generation()) != editor_.generation()) tidy();
        const Box room = begin_view_tools();
        tools();
        ImGui::SetCursorScreenPos(room.low);
        area("canvas", room.size(), ImGuiButtonFlags_MouseButtonMask_);
        ImGui::PushClipRect(room.low, all.high, true);
        inset_picture(room);
        lay_out(editor_.outline(), room);
        std::vector<Wire> wires = wires_of(editor_.outline());
        std::erase_if(wires,
                      [&](const Wire& wire) { return !boxes_.contains(wire.from) || !boxes_.contains(wire.to); });
        find_hovered(editor_.outline(), wires);
        const bool opens_menu = ImGui::IsItemClicked(ImGuiMouseButton_Right);
        if (opens_menu) editor_.selection.node = hovered_node_;
        follow_mouse();
        for (const Wire& wire : wires) draw_wire(wire);
        for (const auto& [name, box] : boxes_) draw_node(editor_.outline().at(name), box, wires);
        if (new_wire_) {
            const ImU32 tint = new_wire_->kind == WireKind::attaches ? attachment_colour : colour::accent;
            draw_list().AddLine(pin_of(new_wire_->from, new_wire_->kind), ImGui::GetMousePos(), tint, px(2));
        }
        ImGui::PopClipRect();
        const Entry* selected = editor_.selected();
        popup("menu", opens_menu, [&] { selected != nullptr ? node_menu_items(editor_, *selected) : add_menu_(); });
    }

private:
    void tidy() {
        moved_.clear();
        pan_ = {};
        zoom_ = 1;
    }

    void tools() {
        popup_button(std::string(icon::add) + "  Add", "graph +", 0, add_menu_);
        ImGui::SameLine();
        if (button("Tidy")) tidy();
        ImGui::SameLine(0, px(12));
        caption("Drag from a round pin to connect, or from a square one to carry a node. The wheel zooms.",
                colour::dim);
    }

    /// A small preview, so that a change of wires shows at once.
    void inset_picture(const Box& room) {
        const ImVec2 size{px(200), px(150)}, corner = room.high - ImVec2(px(12), px(12));
        viewport_.framing = {.camera = viewport_.free_camera, .size = {size.x, size.y}};
        const std::shared_ptr<const Picture> image = status_.picture();
        if (!image) return;
        const Box box = Box{corner - size, corner}.fitted(size_of(*image));
        draw_image(box, texture("picture", image));
        stroke(box, colour::hover);
    }

    void lay_out(const Outline& outline, const Box& room) {
        std::map<int, std::vector<std::string>> columns;
        for (const Entry& entry : outline.entries) {
            if (!entry.is({"render", "sprite"})) columns[column_of(outline, entry)].push_back(entry.name);
        }
        const auto last = static_cast<float>(columns.rbegin()->first);
        const ImVec2 size{px(156), px(32)};
        const float across = std::clamp((room.size().x - size.x - px(130)) / last, size.x + px(36), size.x + px(130));
        boxes_.clear();
        centre_ = room.centre();
        for (const auto& [column, names] : columns) {
            const auto count = static_cast<float>(names.size());
            const float down = std::clamp((room.size().y - px(24)) / count, size.y + px(4), size.y + px(22));
            ImVec2 corner{room.centre().x + px(16) + (last / 2 - static_cast<float>(column)) * across - size.x / 2,
                          std::max(room.centre().y - (count - 1) * down / 2 - size.y / 2, room.low.y + px(10))};
            for (const std::string& name : names) {
                const ImVec2 place = centre_ + (corner + moved_[name] - centre_) * zoom_ + pan_;
                boxes_[name] = Box::at(ImFloor(place + ImVec2(0.5F, 0.5F)), ImFloor(size * zoom_));
                corner.y += down;
            }
        }
    }

    /// Where a wire leaves a node.
    [[nodiscard]] ImVec2 pin_of(const std::string& name, WireKind kind) const {
        const Box& box = boxes_.at(name);
        return kind == WireKind::feeds ? ImVec2(box.high.x, box.centre().y) : ImVec2(box.low.x + px(14), box.high.y);
    }

    [[nodiscard]] Curve curve_of(const Wire& wire) const {
        const ImVec2 from = pin_of(wire.from, wire.kind), to{boxes_.at(wire.to).low.x, boxes_.at(wire.to).centre().y};
        const float reach = std::max(std::abs(to.x - from.x) / 2, px(44));
        return {from, from + (wire.kind == WireKind::feeds ? ImVec2(reach, 0) : ImVec2(-px(50), px(24))),
                to - ImVec2(reach, 0), to};
    }

    void find_hovered(const Outline& outline, std::span<const Wire> wires) {
        hovered_node_.clear();
        hovered_pin_.reset();
        hovered_wire_.reset();
        if (new_wire_ && !boxes_.contains(new_wire_->from)) new_wire_.reset();
        if (!ImGui::IsItemHovered()) return;
        const ImVec2 mouse = ImGui::GetMousePos();
        for (const auto& [name, box] : boxes_) {
            if (box.inset(-px(2)).has_mouse()) hovered_node_ = name;
            for (const WireKind kind : {WireKind::feeds, WireKind::attaches}) {
                if (has_pin(outline.at(name), kind) && distance(pin_of(name, kind), mouse) < px(8))
                    hovered_pin_ = {name, "", kind};
            }
        }
        float least = px(9);
        for (const Wire& wire : wires) {
            if (!hovered_node_.empty() || hovered_pin_ || new_wire_) continue;
            const auto [a, b, c, d] = curve_of(wire);
            const float away = distance(ImBezierCubicClosestPoint(a, b, c, d, mouse, 40), mouse);
            if (away < least) hovered_wire_ = wire;
            least = std::min(least, away);
        }
    }

    static bool has_pin(const Entry& entry, WireKind kind) {
        return entry.name != picture_node && (kind == WireKind::feeds || !entry.is({"row"}));
    }

    [[nodiscard]] ImVec2 cross_of(const Wire& wire) const {
        const auto [a, b, c, d] = curve_of(wire);
        return ImBezierCubicCalc(a, b, c, d, wire.kind == WireKind::feeds ? 0.3F : 0.6F);
    }

    void press() {
        if (hovered_pin_) {
            new_wire_ = hovered_pin_;
        } else if (hovered_wire_ && distance(cross_of(*hovered_wire_), ImGui::GetMousePos()) < px(12)) {
            editor_.edit("Disconnect " + hovered_wire_->from, without_wire, *hovered_wire_);
        } else if (!hovered_node_.empty()) {
            editor_.selection.node = dragged_node_ = hovered_node_;
        }
    }

    void follow_mouse() {
        const ImGuiIO& io = ImGui::GetIO();
        if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) press();
        if (ImGui::IsItemHovered()) {
            // What is under the mouse stays there.
            const float zoom = std::clamp(zoom_ * std::pow(1.12F, io.MouseWheel), 0.4F, 1.6F);
            const ImVec2 mouse = io.MousePos - centre_;
            pan_ = mouse - (mouse - pan_) * (zoom / zoom_) + ImVec2(io.MouseWheelH * px(40), 0);
            zoom_ = zoom;
        }
        if (ImGui::IsItemActive()) {
            if (!dragged_node_.empty()) moved_[dragged_node_] += io.MouseDelta / zoom_;
            if (dragged_node_.empty() && !new_wire_) pan_ += io.MouseDelta;
            return;
        }
        if (new_wire_ && !hovered_node_.empty() && hovered_node_ != new_wire_->from) {
            new_wire_->to = hovered_node_;
            editor_.edit("Connect " + new_wire_->from, with_wire, *new_wire_);
        }
        new_wire_.reset();
        dragged_node_.clear();
    }

    void draw_wire(const Wire& wire) const {
        const bool is_hovered = hovered_wire_ == wire,
                   is_own = wire.from == editor_.selection.node || wire.to == editor_.selection.node;
        const ImU32 tint = wire.kind == WireKind::attaches ? attachment_colour
                                                           : icon_of(editor_.outline().at(wire.from).kind()).colour;
        const Curve curve = curve_of(wire);
        draw_list().AddBezierCubic(curve[0], curve[1], curve[2], curve[3],
                                   is_hovered ? colour::text : colour::faded(tint, is_own ? 220 : 110), px(2));
        draw_list().AddCircleFilled(curve[3], px(4), colour::dim);
        map_point("wire " + wire.from + ' ' + wire.to, cross_of(wire));
        if (!is_hovered) return;
        draw_list().AddCircleFilled(cross_of(wire), px(9), colour::fault);
        draw_centred(cross_of(wire), icon::close, colour::background, Face::small);
    }

    void draw_node(const Entry& entry, const Box& box, std::span<const Wire> wires) const {
        const bool is_picture = entry.name == picture_node, is_selected = entry.name == editor_.selection.node;
        const bool feeds = is_picture || std::ranges::any_of(wires, [&](const Wire& wire) {
                               return wire.from == entry.name && wire.kind == WireKind::feeds;
                           });
        const bool would_take =
            new_wire_ && new_wire_->from != entry.name &&
            why_not_connect(editor_.outline(), {new_wire_->from, entry.name, new_wire_->kind}).empty();
        const Icon symbol = icon_of(is_picture ? "render" : entry.kind());
        const ImU32 unselected = hovered_node_ == entry.name ? colour::hover : colour::field;
        fill(box, is_selected ? colour::selected : unselected, px(6));
        stroke(box, would_take ? colour::good : is_selected ? colour::accent : colour::hover, px(6), px(1));
        const bool is_small = zoom_ < 0.75F;
        const float indent = is_small ? 6 : 34;
        const Face face = is_picture ? Face::bold : Face::plain;
        if (!is_small) draw_centred(box.left(18), symbol.glyph, feeds ? symbol.colour : colour::dim);
        draw_text(box.left(indent), is_picture ? "Picture" : label_of(entry), feeds ? colour::text : colour::dim,
                  is_small ? Face::small : face, box.size().x - px(indent + 8));
        map_point("box " + entry.name, box.centre());
        for (const WireKind kind : {WireKind::feeds, WireKind::attaches}) {
            if (!has_pin(entry, kind)) continue;
            const ImVec2 pin = pin_of(entry.name, kind);
            const bool is_hovered = hovered_pin_ == Wire{entry.name, "", kind};
            const float radius = (kind == WireKind::feeds ? px(5) : px(3)) + (is_hovered ? px(2) : 0);
            if (kind == WireKind::feeds) draw_list().AddCircleFilled(pin, radius, symbol.colour);
            if (kind == WireKind::attaches) fill(Box::around(pin, {radius, radius}), attachment_colour, 0);
            map_point((kind == WireKind::feeds ? "pin " : "carrier pin ") + entry.name, pin);
        }
    }

    Editor& editor_;
    const PreviewStatus& status_;
    Viewport& viewport_;
    Action add_menu_;
    uint64_t generation_ = 0;
    std::map<std::string, Box> boxes_;
    std::map<std::string, ImVec2> moved_;
    ImVec2 pan_, centre_;
    float zoom_ = 1;
    std::string hovered_node_, dragged_node_;
    std::optional<Wire> hovered_pin_, hovered_wire_, new_wire_;
};

}  // namespace

std::unique_ptr<Panel> make_graph_view(Editor& editor, const PreviewStatus& status, Viewport& viewport,
                                       Action add_menu) {
    return std::make_unique<GraphView>(editor, status, viewport, std::move(add_menu));
}

}  // namespace brasa::studio

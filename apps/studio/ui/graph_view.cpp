// The nodes as boxes and wires. Drag from a pin to a node to connect; click a wire's cross to disconnect.
#include <algorithm>
#include <cmath>
#include <map>

#include "model/sections.hpp"
#include "model/wires.hpp"
#include "platform/textures.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

constexpr ImU32 carrying = colour::rgb(0x9a8cff);

using Curve = std::array<ImVec2, 4>;

ImVec2 point_on(const Curve& curve, float share) {
    const float rest = 1 - share;
    return curve[0] * (rest * rest * rest) + curve[1] * (3 * rest * rest * share) +
           curve[2] * (3 * rest * share * share) + curve[3] * (share * share * share);
}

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
    void draw(Studio& studio) override {
        const Box all = Box::remaining();
        if (std::exchange(document_, studio.documents_opened) != studio.documents_opened) tidy();
        const Box room = begin_view_tools();
        tools(studio);
        ImGui::SetCursorScreenPos(room.low);
        ImGui::InvisibleButton("canvas", {std::max(room.size().x, 1.F), std::max(room.size().y, 1.F)},
                               ImGuiButtonFlags_MouseButtonMask_);
        ImGui::PushClipRect(room.low, all.high, true);
        inset_picture(studio, room);
        lay_out(studio.outline(), room);
        const std::vector<Wire> wires = wires_of(studio.outline());
        find_pointed(studio.outline(), wires);
        follow_mouse(studio);
        for (const Wire& wire : wires) draw_wire(wire, studio);
        for (const auto& [name, box] : boxes_) draw_node(studio, studio.outline().at(name), box, wires);
        if (pulled_) {
            const ImU32 tint = pulled_->kind == WireKind::carries ? carrying : colour::accent;
            ImGui::GetWindowDrawList()->AddLine(pin_of(pulled_->from, pulled_->kind), ImGui::GetMousePos(), tint,
                                                px(2));
        }
        ImGui::PopClipRect();
        if (ImGui::BeginPopup("menu")) {
            studio.selection() != nullptr ? node_menu_items(studio, *studio.selection()) : add_menu_items(studio);
            ImGui::EndPopup();
        }
    }

private:
    void tidy() {
        moved_.clear();
        pan_ = {};
    }

    void tools(Studio& studio) {
        if (button(std::string(icon::add) + "  Add", false, "graph +")) ImGui::OpenPopup("add");
        if (ImGui::BeginPopup("add")) {
            add_menu_items(studio);
            ImGui::EndPopup();
        }
        ImGui::SameLine();
        if (button("Tidy")) tidy();
        ImGui::SameLine(0, px(12));
        caption("Drag from a round pin to connect, or from a square one to carry a node.", colour::dim);
    }

    /// So that a change of wires shows at once.
    static void inset_picture(Studio& studio, const Box& room) {
        const ImVec2 size{px(200), px(150)}, corner = room.high - ImVec2(px(12), px(12));
        studio.framing = {.camera = studio.free_camera, .size = {size.x, size.y}};
        const std::shared_ptr<const Shot>& shot = studio.status.shot;
        if (!shot || shot->slice) return;
        const Box box = Box{corner - size, corner}.fitted(
            {static_cast<float>(shot->image.width), static_cast<float>(shot->image.height)});
        ImGui::GetWindowDrawList()->AddImage(texture("picture", {shot, &shot->image}), box.low, box.high);
        ImGui::GetWindowDrawList()->AddRect(box.low, box.high, colour::hover);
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
        for (const auto& [column, names] : columns) {
            const auto count = static_cast<float>(names.size());
            const float down = std::clamp((room.size().y - px(24)) / count, size.y + px(4), size.y + px(22));
            ImVec2 corner{room.centre().x + px(16) + (last / 2 - static_cast<float>(column)) * across - size.x / 2,
                          std::max(room.centre().y - (count - 1) * down / 2 - size.y / 2, room.low.y + px(10))};
            for (const std::string& name : names) {
                const ImVec2 place = corner + pan_ + moved_[name];
                const ImVec2 low{std::round(place.x), std::round(place.y)};
                boxes_[name] = {low, low + size};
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

    [[nodiscard]] bool has_ends(const Wire& wire) const {
        return boxes_.contains(wire.from) && boxes_.contains(wire.to);
    }

    void find_pointed(const Outline& outline, std::span<const Wire> wires) {
        pointed_node_.clear();
        pointed_pin_.reset();
        pointed_wire_.reset();
        if (pulled_ && !boxes_.contains(pulled_->from)) pulled_.reset();
        if (!ImGui::IsItemHovered()) return;
        const ImVec2 mouse = ImGui::GetMousePos();
        for (const auto& [name, box] : boxes_) {
            if (box.inset(-px(2)).holds(mouse)) pointed_node_ = name;
            for (const WireKind kind : {WireKind::feeds, WireKind::carries}) {
                if (has_pin(outline.at(name), kind) && distance(pin_of(name, kind), mouse) < px(8))
                    pointed_pin_ = {name, "", kind};
            }
        }
        float least = px(9);
        for (const Wire& wire : wires) {
            if (!has_ends(wire) || !pointed_node_.empty() || pointed_pin_ || pulled_) continue;
            const Curve curve = curve_of(wire);
            for (int i = 0; i <= 40; ++i) {
                const float away = distance(point_on(curve, static_cast<float>(i) / 40), mouse);
                if (away < least) pointed_wire_ = wire;
                least = std::min(least, away);
            }
        }
    }

    static bool has_pin(const Entry& entry, WireKind kind) {
        return entry.name != picture_node && (kind == WireKind::feeds || !entry.is({"row"}));
    }

    [[nodiscard]] ImVec2 cross_of(const Wire& wire) const {
        return point_on(curve_of(wire), wire.kind == WireKind::feeds ? 0.3F : 0.6F);
    }

    void press(Studio& studio) {
        if (pointed_pin_) {
            pulled_ = pointed_pin_;
        } else if (pointed_wire_ && distance(cross_of(*pointed_wire_), ImGui::GetMousePos()) < px(12)) {
            studio.edit("Disconnect " + pointed_wire_->from,
                        [&](const std::string& text) { return without_wire(text, *pointed_wire_); });
        } else if (!pointed_node_.empty()) {
            studio.selected = held_ = pointed_node_;
        }
    }

    void follow_mouse(Studio& studio) {
        const ImGuiIO& io = ImGui::GetIO();
        if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) press(studio);
        if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
            studio.selected = pointed_node_;
            ImGui::OpenPopup("menu");
        }
        if (ImGui::IsItemHovered()) pan_ = pan_ + ImVec2(io.MouseWheelH, io.MouseWheel) * px(40);
        if (ImGui::IsItemActive()) {
            ImVec2& offset = held_.empty() ? pan_ : moved_[held_];
            if (!pulled_) offset = offset + io.MouseDelta;
            return;
        }
        if (pulled_ && !pointed_node_.empty() && pointed_node_ != pulled_->from) {
            pulled_->to = pointed_node_;
            studio.edit("Connect " + pulled_->from, [&](const std::string& text) { return with_wire(text, *pulled_); });
        }
        pulled_.reset();
        held_.clear();
    }

    void draw_wire(const Wire& wire, const Studio& studio) const {
        if (!has_ends(wire)) return;
        ImDrawList& ink = *ImGui::GetWindowDrawList();
        const bool is_pointed = pointed_wire_ == wire,
                   is_own = wire.from == studio.selected || wire.to == studio.selected;
        const ImU32 tint =
            wire.kind == WireKind::carries ? carrying : look_of(studio.outline().at(wire.from).kind()).colour;
        const Curve curve = curve_of(wire);
        ink.AddBezierCubic(curve[0], curve[1], curve[2], curve[3],
                           is_pointed ? colour::text : colour::faded(tint, is_own ? 220 : 110), px(2));
        ink.AddCircleFilled(curve[3], px(4), colour::dim);
        map_point("wire " + wire.from + ' ' + wire.to, cross_of(wire));
        if (!is_pointed) return;
        ink.AddCircleFilled(cross_of(wire), px(9), colour::fault);
        put_centred(cross_of(wire), icon::close, colour::well, Face::small);
    }

    void draw_node(const Studio& studio, const Entry& entry, const Box& box, std::span<const Wire> wires) const {
        ImDrawList& ink = *ImGui::GetWindowDrawList();
        const bool is_picture = entry.name == picture_node, is_selected = entry.name == studio.selected;
        const bool feeds = is_picture || std::ranges::any_of(wires, [&](const Wire& wire) {
                               return wire.from == entry.name && wire.kind == WireKind::feeds;
                           });
        const bool would_take = pulled_ && pulled_->from != entry.name &&
                                why_not_connect(studio.outline(), {pulled_->from, entry.name, pulled_->kind}).empty();
        const KindLook look = look_of(is_picture ? "render" : entry.kind());
        ink.AddRectFilled(box.low, box.high,
                          is_selected                   ? colour::chosen
                          : pointed_node_ == entry.name ? colour::hover
                                                        : colour::field,
                          px(6));
        ink.AddRect(box.low, box.high,
                    would_take    ? colour::good
                    : is_selected ? colour::accent
                                  : colour::hover,
                    px(6), 0, px(1));
        put_centred({box.low.x + px(18), box.centre().y}, look.icon, feeds ? look.colour : colour::dim);
        put_text({box.low.x + px(34), box.centre().y},
                 is_picture                  ? "Picture"
                 : entry.table->stands_alone ? label_of(entry.name)
                                             : entry.name,
                 feeds ? colour::text : colour::dim, box.size().x - px(44), is_picture ? Face::bold : Face::plain);
        map_point("box " + entry.name, box.centre());
        for (const WireKind kind : {WireKind::feeds, WireKind::carries}) {
            if (!has_pin(entry, kind)) continue;
            const ImVec2 pin = pin_of(entry.name, kind);
            const bool is_pointed = pointed_pin_ == Wire{entry.name, "", kind};
            const float radius = (kind == WireKind::feeds ? px(5) : px(3)) + (is_pointed ? px(2) : 0);
            if (kind == WireKind::feeds) ink.AddCircleFilled(pin, radius, look.colour);
            if (kind == WireKind::carries)
                ink.AddRectFilled(pin - ImVec2(radius, radius), pin + ImVec2(radius, radius), carrying);
            map_point((kind == WireKind::feeds ? "pin " : "carrier pin ") + entry.name, pin);
        }
    }

    uint64_t document_ = 0;
    std::map<std::string, Box> boxes_;
    std::map<std::string, ImVec2> moved_;
    ImVec2 pan_;
    std::string pointed_node_, held_;
    std::optional<Wire> pointed_pin_, pointed_wire_, pulled_;
};

}  // namespace

std::unique_ptr<Panel> make_graph_view() {
    return std::make_unique<GraphView>();
}

}  // namespace brasa::studio

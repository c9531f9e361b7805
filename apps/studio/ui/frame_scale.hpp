// What the timeline's parts share.
#pragma once

#include "ui/editor.hpp"
#include "ui/widgets.hpp"

namespace brasa::studio {

constexpr double last_frame = 1e6;

/// Frames along the screen. Frame 0 is the end of the warm-up, and those before it have no picture.
struct FrameScale {
    double first = 0, last = 1;
    float left = 0, right = 1;

    [[nodiscard]] float x_of(double frame) const {
        return std::round(std::lerp(left, right, static_cast<float>((frame - first) / (last - first))));
    }

    /// Not rounded.
    [[nodiscard]] double place_at(float x) const {
        return std::lerp(first, last, std::clamp<double>((x - left) / (right - left), 0, 1));
    }

    [[nodiscard]] double frame_at(float x) const { return std::round(place_at(x)); }

    /// Whether the latest click was there, and not on a row's label.
    [[nodiscard]] bool was_clicked() const { return ImGui::GetIO().MouseClickedPos[0].x > left - px(10); }
};

inline void go_to(Preview& preview, double frame) {
    preview.set_playing(false);
    preview.seek(static_cast<int>(std::clamp(frame, 0.0, last_frame)));
    redraw_in(0);
}

/// At the left of a row's first line.
inline void row_label(const Editor& editor, const Box& line, const std::string& node, const std::string& text,
                      float end) {
    const Icon symbol = icon_of(editor.outline().at(node).kind());
    draw_centred(line.left(28), symbol.glyph, symbol.colour, Face::small);
    draw_text(line.left(42), text, editor.selection.node == node ? colour::text : colour::soft, Face::small,
              end - line.low.x - px(56));
}

}  // namespace brasa::studio

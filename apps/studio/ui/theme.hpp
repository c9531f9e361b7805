// The studio's colours, icons, type and scale.
#pragma once

#include <imgui.h>

#include <array>
#include <string_view>

namespace brasa::studio {

namespace colour {

constexpr ImU32 rgb(unsigned hex, unsigned alpha = 255) {
    return IM_COL32(hex >> 16U & 255U, hex >> 8U & 255U, hex & 255U, alpha);
}

constexpr ImU32 faded(ImU32 colour, unsigned alpha) {
    return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

constexpr ImU32 background = rgb(0x101114), panel = rgb(0x1b1c21), raised = rgb(0x24262c), field = rgb(0x2c2e36),
                hover = rgb(0x383b45), line = rgb(0x0b0c0e);
constexpr ImU32 text = rgb(0xe8e6e3), soft = rgb(0xb2b4bc), dim = rgb(0x82858f);
constexpr ImU32 accent = rgb(0xff8f40), selected = rgb(0x4a3324), key = rgb(0xf5c84c), fault = rgb(0xff6b66),
                good = rgb(0x7ad08c);

/// From linear RGB.
ImU32 from_linear(const std::array<double, 3>& linear);

/// The colours of X, Y and Z.
constexpr ImU32 axis(int index) {
    return index == 0 ? rgb(0xf2626a) : index == 1 ? rgb(0x86d35c) : rgb(0x5c9dff);
}

}  // namespace colour

/// Glyphs of Font Awesome 4.
namespace icon {
constexpr const char *add = "\uf067", *play = "\uf04b", *pause = "\uf04c", *next = "\uf051", *previous = "\uf048",
                     *restart = "\uf049", *loop = "\uf079", *undo = "\uf0e2", *redo = "\uf01e", *move = "\uf047",
                     *turn = "\uf021", *scale = "\uf065", *shown = "\uf06e", *hidden = "\uf070", *folder = "\uf07b",
                     *file = "\uf016", *warning = "\uf071", *done = "\uf00c", *close = "\uf00d", *closed = "\uf0da",
                     *open = "\uf0d7", *link = "\uf0c1", *aim = "\uf05b", *home = "\uf015", *up = "\uf062",
                     *camera = "\uf03d", *fire = "\uf06d", *lines = "\uf1cb", *remove = "\uf1f8";
}

struct Icon {
    const char* glyph = "";
    ImU32 colour = colour::soft;
};

/// The icon of a kind of node.
Icon icon_of(std::string_view kind);

enum class Face : uint8_t { plain, bold, small, title, code };

ImFont* font(Face face);

/// Converts unscaled pixels to the screen's.
float px(float length);

/// Fonts hold only the glyphs that have been asked for. New ones show from the next frame.
void request_glyphs(std::string_view text);

/// The user's factor on the interface's scale.
float zoom();
void set_zoom(float factor);

/// Call it between frames. It builds the style and the fonts again if it must.
void apply_theme(float screen_scale);

}  // namespace brasa::studio

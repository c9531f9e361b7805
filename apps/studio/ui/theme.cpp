#include "ui/theme.hpp"

#include <imgui_freetype.h>
#include <imgui_internal.h>

#include <algorithm>
#include <list>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "os/read_file.hpp"
#include "platform/fonts.hpp"
#include "platform/textures.hpp"
#include "platform/window.hpp"
#include "scene/colour.hpp"

namespace brasa::studio {
namespace {

struct Kind {
    std::string_view name;
    Icon icon;
};

using colour::rgb;
constexpr auto kinds = std::to_array<Kind>({{"scene", {"\uf0ac"}},
                                            {"render", {"\uf03e"}},
                                            {"camera", {icon::camera}},
                                            {"sprite", {"\uf00a"}},
                                            {"gas", {icon::fire, rgb(0xff8f40)}},
                                            {"liquid", {"\uf043", rgb(0x58b7ff)}},
                                            {"emitter", {"\uf192", rgb(0xff7a8a)}},
                                            {"collider", {"\uf1b2", rgb(0x9fb4cc)}},
                                            {"force", {"\uf076", rgb(0x63d6b4)}},
                                            {"particles", {"\uf005", rgb(0xffc27a)}},
                                            {"light", {"\uf0eb", rgb(0xf5d76e)}},
                                            {"model", {"\uf183", rgb(0xa5d66f)}},
                                            {"volume", {"\uf0c2", rgb(0xbba2ff)}},
                                            {"row", {"\uf141", rgb(0x7fd0e0)}},
                                            {"effect", {"\uf0d0", rgb(0xf291e0)}}});

/// Each icon, and its fallback on a system that lacks Font Awesome.
constexpr auto fallbacks = std::to_array<std::pair<const char*, char>>(
    {{icon::add, '+'},     {icon::play, '>'},    {icon::pause, '"'}, {icon::next, ']'},   {icon::previous, '['},
     {icon::restart, '<'}, {icon::loop, 'O'},    {icon::undo, '<'},  {icon::redo, '>'},   {icon::move, 'M'},
     {icon::turn, 'T'},    {icon::scale, 'S'},   {icon::shown, 'o'}, {icon::hidden, '-'}, {icon::folder, '/'},
     {icon::file, '-'},    {icon::warning, '!'}, {icon::done, 'v'},  {icon::close, 'x'},  {icon::closed, '>'},
     {icon::open, 'v'},    {icon::link, '&'},    {icon::aim, '+'},   {icon::home, '~'},   {icon::up, '^'},
     {icon::lines, '#'},   {icon::remove, 'x'}});

struct Typeface {
    Family family;
    float size;
};

/// By Face.
constexpr auto typefaces = std::to_array<Typeface>(
    {{Family::plain, 16}, {Family::bold, 16}, {Family::plain, 14}, {Family::bold, 28}, {Family::monospace, 15}});

struct {
    float zoom = 1, scale = 0;
    std::set<ImWchar> glyphs;
    bool lacks_glyphs = true;
    std::array<ImFont*, typefaces.size()> fonts{};
    std::map<std::filesystem::path, std::string> font_files;
    std::list<std::vector<ImWchar>> ranges;  ///< the atlas keeps pointers to them
} theme;

ImWchar first_code_point(const char* text) {
    unsigned glyph = 0;
    ImTextCharFromUtf8(&glyph, text, nullptr);
    return static_cast<ImWchar>(glyph);
}

/// Merges the family's glyphs into `font`, which it makes if it is null.
void add_glyphs(Family family, float size, const std::set<ImWchar>& glyphs, ImFont*& font) {
    for (const FontPart& part : find_fonts(family, glyphs)) {
        std::string& bytes = theme.font_files[part.file];
        try {
            if (bytes.empty()) bytes = os::read_file(part.file);
        } catch (const Error&) {
            continue;  // the studio serves without those glyphs
        }
        std::vector<ImWchar>& ranges = theme.ranges.emplace_back();
        for (const ImWchar glyph : part.glyphs) ranges.insert(ranges.end(), {glyph, glyph});
        ranges.push_back(0);
        ImFontConfig config;
        config.FontNo = part.index;
        config.FontDataOwnedByAtlas = false;
        config.MergeMode = font != nullptr;
        config.RasterizerMultiply = 1.1F;
        font = ImGui::GetIO().Fonts->AddFontFromMemoryTTF(bytes.data(), static_cast<int>(bytes.size()), size, &config,
                                                          ranges.data());
    }
}

void build_fonts() {
    std::map<ImWchar, ImWchar> icons;
    for (const auto& [symbol, fallback] : fallbacks)
        icons[first_code_point(symbol)] = static_cast<unsigned char>(fallback);
    for (const Kind& kind : kinds) icons[first_code_point(kind.icon.glyph)] = '*';
    std::set<ImWchar> symbols, glyphs = theme.glyphs;
    for (const auto& [symbol, fallback] : icons) glyphs.erase(*symbols.insert(symbol).first);

    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    theme.ranges.clear();
    atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    atlas.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    for (size_t i = 0; i < typefaces.size(); ++i) {
        ImFont*& font = theme.fonts[i] = nullptr;
        const float size = px(typefaces[i].size);
        add_glyphs(typefaces[i].family, size, glyphs, font);
        ImFontConfig built_in;
        built_in.SizePixels = size;
        if (font == nullptr) font = atlas.AddFontDefault(&built_in);
        add_glyphs(Family::icons, std::round(0.82F * size), symbols, font);
    }
    upload_fonts();
    for (ImFont* font : theme.fonts) {
        for (const auto& [symbol, fallback] : icons) {
            if (font->FindGlyphNoFallback(symbol) == nullptr) font->AddRemapChar(symbol, fallback);
        }
    }
}

void build_style() {
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 4};
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = 4;
    style.ScrollbarSize = 10;
    style.ChildBorderSize = style.WindowBorderSize = 0;
    style.DisabledAlpha = 0.4F;
    style.ScaleAllSizes(theme.scale);
    const auto paint = [&](ImU32 paint_colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(paint_colour);
    };
    paint(colour::text, {ImGuiCol_Text});
    paint(colour::dim, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    paint(colour::raised, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    paint(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_MenuBarBg, ImGuiCol_NavHighlight});
    paint(colour::field, {ImGuiCol_FrameBg});
    paint(colour::hover, {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderHovered,
                          ImGuiCol_Header, ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    paint(rgb(0x474b57), {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(colour::accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint(colour::faded(colour::accent, 110), {ImGuiCol_TextSelectedBg});
    paint(rgb(0, 150), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

ImU32 colour::from_linear(const std::array<double, 3>& linear) {
    return rgb(static_cast<unsigned>(std::stoul(scene::colour_text(linear).substr(1), nullptr, 16)));
}

Icon icon_of(std::string_view kind) {
    const auto* found = std::ranges::find(kinds, kind, &Kind::name);
    return found == kinds.end() ? kinds.front().icon : found->icon;
}

ImFont* font(Face face) {
    return theme.fonts.at(static_cast<size_t>(face));
}

float px(float length) {
    return std::max(std::round(length * theme.scale), std::min(length, 1.F));
}

void request_glyphs(std::string_view text) {
    constexpr unsigned first_private = 0xe000, last_private = 0xf8ff;
    for (const char* next = text.data(); next < text.data() + text.size();) {
        unsigned glyph = static_cast<unsigned char>(*next);
        next += glyph < 0x80 ? 1 : std::max(ImTextCharFromUtf8(&glyph, next, text.data() + text.size()), 1);
        const bool is_new = glyph >= 0x80 && (glyph < first_private || glyph > last_private) &&
                            theme.glyphs.insert(static_cast<ImWchar>(glyph)).second;
        if (is_new) theme.lacks_glyphs = true;
    }
    if (theme.lacks_glyphs) redraw_in(0);
}

float zoom() {
    return theme.zoom;
}

void set_zoom(float factor) {
    theme.zoom = std::clamp(factor, 0.7F, 2.F);
}

void apply_theme(float screen_scale) {
    const float scale = screen_scale * theme.zoom;
    const bool is_rescaled = std::exchange(theme.scale, scale) != scale;
    if (is_rescaled) build_style();
    for (ImWchar glyph = ' '; is_rescaled && glyph <= '~'; ++glyph) theme.glyphs.insert(glyph);
    if (is_rescaled) request_glyphs("…×·°²•\ufffd");
    if (std::exchange(theme.lacks_glyphs, false) || is_rescaled) build_fonts();
}

}  // namespace brasa::studio

#include <fontconfig/fontconfig.h>

#include <array>

#include "os/paths.hpp"
#include "platform/fonts.hpp"

namespace brasa::studio {
namespace {

/// Removes the glyphs that it has from the set.
FontPart take_glyphs(const FcPattern* font, std::set<ImWchar>& glyphs) {
    FcChar8* path = nullptr;
    FcCharSet* has = nullptr;
    FcBool is_scalable = FcFalse, is_coloured = FcFalse;
    FcPatternGetBool(font, FC_OUTLINE, 0, &is_scalable);
    FcPatternGetBool(font, FC_COLOR, 0, &is_coloured);
    if (FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch || is_scalable == FcFalse ||
        is_coloured == FcTrue || FcPatternGetCharSet(font, FC_CHARSET, 0, &has) != FcResultMatch)
        return {};
    FontPart part{.file = reinterpret_cast<const char*>(path)};
    if (!os::id_of(part.file)) return {};  // fontconfig's list is out of date
    FcPatternGetInteger(font, FC_INDEX, 0, &part.index);
    for (const ImWchar glyph : glyphs) {
        if (FcCharSetHasChar(has, glyph) == FcTrue) part.glyphs.push_back(glyph);
    }
    for (const ImWchar glyph : part.glyphs) glyphs.erase(glyph);
    return part;
}

}  // namespace

std::vector<FontPart> find_fonts(Family family, std::set<ImWchar> glyphs) {
    constexpr std::array patterns{"Inter,sans-serif", "Inter,sans-serif:weight=180", "monospace", "FontAwesome"};
    FcPattern* pattern = FcNameParse(reinterpret_cast<const FcChar8*>(patterns.at(static_cast<size_t>(family))));
    FcConfigSubstitute(nullptr, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result{};
    FcFontSet* fonts = FcFontSort(nullptr, pattern, FcTrue, nullptr, &result);
    const int count = fonts == nullptr ? 0 : family == Family::icons ? std::min(fonts->nfont, 1) : fonts->nfont;
    std::vector<FontPart> parts;
    for (int i = 0; i < count && !glyphs.empty(); ++i) {
        if (FontPart part = take_glyphs(fonts->fonts[i], glyphs); !part.glyphs.empty())
            parts.push_back(std::move(part));
    }
    if (fonts != nullptr) FcFontSetDestroy(fonts);
    FcPatternDestroy(pattern);
    return parts;
}

}  // namespace brasa::studio

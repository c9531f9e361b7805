// Windows has no fontconfig. The studio's own fonts lie beside it, and the system's cover the other scripts.
#include <ft2build.h>
#include FT_FREETYPE_H

#include <memory>

#include "os/environment.hpp"
#include "os/paths.hpp"
#include "platform/fonts.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_for(Family family) {
    const fs::path own = os::program_folder() / "fonts", system = fs::path(os::variable("WINDIR")) / "Fonts";
    if (family == Family::icons) return {own / "FontAwesome.otf"};
    std::vector<fs::path> files{own / "Inter-Regular.otf"};
    if (family == Family::bold) files.insert(files.begin(), own / "Inter-SemiBold.otf");
    if (family == Family::monospace) files.insert(files.begin(), system / "consola.ttf");
    for (const char* name : {"segoeui.ttf", "msyh.ttc", "YuGothR.ttc", "malgun.ttf", "Nirmala.ttf", "Nirmala.ttc",
                             "LeelawUI.ttf", "ebrima.ttf", "seguisym.ttf"})
        files.push_back(system / name);
    files.push_back(own / "DroidSansFallbackFull.ttf");
    return files;
}

}  // namespace

std::vector<FontPart> find_fonts(Family family, std::set<ImWchar> glyphs) {
    FT_Library raw = nullptr;
    if (FT_Init_FreeType(&raw) != 0) return {};
    const std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library(raw, FT_Done_FreeType);
    std::vector<FontPart> parts;
    for (const fs::path& file : files_for(family)) {
        if (glyphs.empty() || !os::id_of(file)) continue;
        FT_Face face = nullptr;
        if (FT_New_Face(raw, file.string().c_str(), 0, &face) != 0) continue;
        FontPart part{.file = file};
        for (const ImWchar glyph : glyphs) {
            if (FT_Get_Char_Index(face, glyph) != 0) part.glyphs.push_back(glyph);
        }
        FT_Done_Face(face);
        for (const ImWchar glyph : part.glyphs) glyphs.erase(glyph);
        if (!part.glyphs.empty()) parts.push_back(std::move(part));
    }
    return parts;
}

}  // namespace brasa::studio

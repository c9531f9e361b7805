// Finds the font files that hold the glyphs of the interface, and of the user's names.
#pragma once

#include <imgui.h>

#include <filesystem>
#include <set>
#include <vector>

namespace brasa::studio {

enum class Family : uint8_t { plain, bold, monospace, icons };

struct FontPart {
    std::filesystem::path file;
    int index = 0;  ///< of the font in that file
    std::vector<ImWchar> glyphs;
};

/// Takes glyphs from the family's best font, and those that it lacks from the next best. Icons have only one.
std::vector<FontPart> find_fonts(Family family, std::set<ImWchar> glyphs);

}  // namespace brasa::studio

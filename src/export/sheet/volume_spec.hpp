// The text of a --volume flag: SOURCE[:SIZE[:POSITION[:FRAMES[,EVERY[,FADE]]]]][@BONE|@effect:N].
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace brasa::sheet {

/// A part that was left out, or left empty, is empty here.
struct VolumeSpec {
    std::string source;
    std::vector<double> size;      ///< the longest side, or all three
    std::vector<double> position;  ///< three numbers
    std::optional<int> frames, every, fade;
    std::string bone;
    std::optional<int> effect;  ///< from 1
};

/// A source runs to the end of ".vdb", and a bone to the end of the text, so both may hold : and @.
/// An error names the flag and the part at fault.
VolumeSpec parse_volume_spec(std::string_view text);

}  // namespace brasa::sheet

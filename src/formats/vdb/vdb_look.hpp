// The default look of a VDB sequence, chosen to suit its size and the range of its values.
#pragma once

#include <span>

#include "formats/vdb/vdb_survey.hpp"

namespace brasa::formats {

class VoxelCanvas;

/// From a grid's value to a field's.
struct ValueScale {
    float floor = 0;
    float gain = 0;
    float ceiling = 0;  ///< of the result
};

struct VdbLook {
    enum class Derived : uint8_t { nothing, flame_from_heat, heat_from_flame, heat_under_flame };

    std::array<ValueScale, 3> scales;  ///< by scene::Role
    Derived derived = Derived::nothing;
    /// Flames that are a shell about one voxel thick would show their voxels as rings, and nothing of the fire inside.
    /// They are softened, and this share of the heat glows too.
    float glow_in_shell = 0;
    brasa_volume_def def{};
    double density_unit = 1;

    /// Fills in the part of a fire that its file lacks.
    void derive_fields(VoxelCanvas& canvas) const;
};

VdbLook choose_look(std::span<const FileSurvey> files);

/// What a bake stores, so that it is drawn as its gas was: each key that a gas's look shares with a volume's.
VdbMetadata look_metadata(const brasa_gas_def& gas, float ambient_temperature);
VdbMetadata look_metadata(const brasa_liquid_def& liquid);

/// 1, unless it is a bake with another scale.
double units_per_metre(const FileSurvey& file);

}  // namespace brasa::formats

// One plane of voxels from a field, and a picture of it.
#pragma once

#include <optional>
#include <span>

#include "formats/image/image.hpp"
#include "scene/scene.hpp"
#include "voxels/frame.hpp"

namespace brasa::studio {

enum class Field : uint8_t { heat, fuel, smoke, flame, speed, velocity_x, velocity_y, velocity_z, solids };

struct FieldName {
    Field field;
    const char* name;
    const char* unit;
};

/// The fields of a gas, a liquid or a volume.
std::span<const FieldName> fields_of_kind(std::string_view kind);

struct SliceChoice {
    std::string node;
    Field field = Field::heat;
    int axis = 2;        ///< the plane's normal
    double place = 0.5;  ///< along that axis, from 0 to 1

    bool operator==(const SliceChoice&) const = default;
};

/// Seen from the axis's positive end, with Y up; from above, with -Z up.
struct Slice {
    SliceChoice choice;
    glm::ivec2 size{0};
    std::vector<float> values;  ///< row by row from the top; NaN where nothing is simulated
    double voxel_size = 0;
    double metres = 0;        ///< the plane's place on its axis
    float low = 0, high = 0;  ///< of the colour scale

    [[nodiscard]] formats::Image8 picture() const;
};

/// `reach` is the box to cover, in velocity voxels. It only grows, so that a sparse gas's slice does not jump about.
Slice slice_of(const voxels::VoxelFrame& gas, const SliceChoice& choice, float ambient, scene::Bounds& reach);

/// In the volume's own voxels. `metres` counts from its centre.
Slice slice_of(const scene::Node& volume, int frame, const SliceChoice& choice);

/// The sRGB colour at a position on the scale, from 0 to 1. A signed scale is darkest in its middle.
glm::vec3 scale_colour(float share, bool is_signed);

}  // namespace brasa::studio

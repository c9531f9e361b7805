// The colour ramps of every mesh and volume in a sheet, and each volume's levels.
#pragma once

#include <map>

#include "sprite/layer.hpp"
#include "sprite/ramp.hpp"

namespace brasa::sprite {

struct VolumeMaterial {
    Levels levels;
    VolumeRamps ramps;
    float largest_scale = 0;  ///< at which it is placed
};

class Materials {
public:
    Materials(std::span<const Action> actions, const Style& style);

    [[nodiscard]] uint16_t first_ramp(const Mesh* mesh) const { return meshes_.at(mesh); }
    [[nodiscard]] const VolumeMaterial& volume(const Volume* volume) const { return volumes_.at(volume); }
    [[nodiscard]] uint16_t ramp_of(const Spray* spray) const { return sprays_.at(spray); }
    [[nodiscard]] Rgb colour_of(const Cell& cell) const { return ramps_[cell.ramp][cell.shade]; }
    [[nodiscard]] std::span<const Ramp> ramps() const { return ramps_; }

private:
    void add(const Mesh& mesh);
    void add(const PlacedVolume& placed);
    void add(const Spray& spray);
    uint16_t add(const Ramp& ramp, bool glows = false, std::span<const Rgb> given = {});

    const Style& style_;
    std::vector<Ramp> ramps_;
    std::map<const Mesh*, uint16_t> meshes_;
    std::map<const Volume*, VolumeMaterial> volumes_;
    std::map<const Spray*, uint16_t> sprays_;
};

}  // namespace brasa::sprite

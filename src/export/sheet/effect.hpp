// A preset, placed in another scene by an `effect` node.
#pragma once

#include "scene/scene.hpp"

namespace brasa::sheet {

class Effect {
public:
    /// Reads the preset. It needs no device.
    Effect(const scene::Scene& host, size_t node);

    [[nodiscard]] double seconds() const { return seconds_; }
    [[nodiscard]] double voxel_size() const { return voxel_size_; }  ///< 0 unless the node gives `voxels`

    /// Whether its emitters all stop before its end.
    [[nodiscard]] bool is_burst() const;

    /// Metres of the host for each of the preset's.
    [[nodiscard]] double scale() const { return scale_; }

    /// The preset, with its own motion stopped, and moved by the node instead up to the host's time `until`. The host's
    /// time 0 is the end of the preset's warm-up.
    [[nodiscard]] scene::Scene moved_by(const scene::Scene& host, double until) const;

    /// Where the preset's origin lies in the host.
    [[nodiscard]] glm::dvec3 origin_in(const scene::Scene& host) const;

private:
    size_t node_;
    scene::Scene preset_;
    glm::dvec3 emitter_{0};  ///< where the preset's first one starts
    double seconds_ = 1;
    double scale_ = 1;
    double voxel_size_ = 0;
};

}  // namespace brasa::sheet

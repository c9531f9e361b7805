// A preset, placed in another scene by an `effect` node.
#pragma once

#include "export/nature.hpp"

namespace brasa::sheet {

class Effect {
public:
    /// Reads the preset. It needs no device.
    Effect(const scene::Scene& host, size_t node);

    [[nodiscard]] double seconds() const { return seconds_; }
    [[nodiscard]] double voxel_size() const { return voxel_size_; }  ///< 0 unless the node gives `voxels`

    [[nodiscard]] const exports::Nature& nature() const { return nature_; }

    /// Finds a burst's life, which then is its seconds() unless the node gives a duration.
    void survey(host::Device& device, const host::Progress& progress);

    /// Metres of the host for each of the preset's.
    [[nodiscard]] double scale() const { return scale_; }

    /// The preset, with its own motion stopped, and moved by the node instead up to the host's time `until`. The host's
    /// time 0 is the end of the preset's warm-up.
    [[nodiscard]] scene::Scene moved_by(const scene::Scene& host,
                                        const std::function<scene::NodeState(double)>& node_at, double until) const;

    /// Where the preset's origin lies in the host.
    [[nodiscard]] glm::dvec3 origin_in(const scene::Scene& host) const;

private:
    size_t node_;
    scene::Scene preset_;
    exports::Nature nature_;
    bool has_duration_ = false;
    glm::dvec3 emitter_{0};  ///< where the preset's first one starts
    double seconds_ = 1;
    double scale_ = 1;
    double voxel_size_ = 0;
};

}  // namespace brasa::sheet

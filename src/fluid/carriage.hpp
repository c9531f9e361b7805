// How a liquid's box moves. The solver works in the box as it stood at creation, which is its lattice's space: objects
// are brought there, and the box's own motion becomes forces.
#pragma once

#include <optional>

#include "base/placement.hpp"
#include "gpu/state.hpp"
#include "grid/shape.hpp"

namespace brasa::fluid {

class Carriage {
public:
    explicit Carriage(vec3 centre) : centre_(centre), earlier_{centre}, before_{centre}, goal_{centre} {}

    /// Where the box is to be at the end of the next interval, in its def's space.
    void aim(const grid::Pose& goal);

    /// Puts it there at once, and forgets how it moved.
    void teleport();

    /// Whether it has ever been anywhere but where its lattice is.
    [[nodiscard]] bool has_moved() const { return has_moved_; }

    /// From the lattice's space to the def's: `share` of the way through the interval, or with none between intervals.
    [[nodiscard]] Placement placement(float share = 0) const {
        return placement_of(grid::blend(before_, goal_, share));
    }
    [[nodiscard]] Placement earlier_placement() const { return placement_of(earlier_); }

    /// An object's pose in the lattice's space.
    [[nodiscard]] grid::Pose relative(grid::Pose pose, float share) const;

    /// `space` leads from the def's space to the world, and `seconds` are the liquid's own.
    void begin_interval(const Placement& space, double seconds);
    void end_interval();

    /// The world's gravity less the box's acceleration. Like the next two, it is along the box's axes.
    [[nodiscard]] vec3 felt_gravity(vec3 in_def_space) const;
    [[nodiscard]] vec3 spin() const { return spin_; }
    [[nodiscard]] vec3 spin_rate() const { return spin_rate_; }

    /// `is_in_world`: whether its def is.
    void move_origin(const glm::dvec3& by, bool is_in_world);

    /// `centre` is the lattice's, as the state has it; none for a liquid with no box.
    void visit_state(gpu::StateVisitor& state, std::optional<vec3> centre);

private:
    [[nodiscard]] Placement placement_of(const grid::Pose& pose) const;

    /// In the world, over the latest interval.
    struct Motion {
        glm::dvec3 position{}, velocity{}, spin{};
        glm::dquat rotation{1, 0, 0, 0};
        uint64_t intervals = 0;  ///< that it has been followed for, up to 2
    };

    vec3 centre_;
    grid::Pose earlier_, before_, goal_;
    Motion motion_;
    vec3 acceleration_{}, spin_{}, spin_rate_{};
    bool has_moved_ = false;
};

}  // namespace brasa::fluid

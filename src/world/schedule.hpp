// Which gases take part in a step of a game's frame, and with what voxels. One that leaves steps out makes their time
// up in its next.
#pragma once

#include "particles/systems.hpp"
#include "world/viewer.hpp"

namespace brasa::world {

class Schedule {
public:
    Schedule(fluid::Objects& objects, const particles::Systems& particles) : objects_(objects), particles_(particles) {}

    void set_viewers(std::span<const Viewer> viewers);
    [[nodiscard]] std::span<const Viewer> viewers() const { return std::span(viewers_).first(viewer_count_); }

    /// From 0 to 1, as in brasa_time_report.
    void set_strain(float strain) { strain_ = strain; }

    /// Whether any gas may leave a step out.
    [[nodiscard]] bool is_active() const;

    void move_all(const glm::dvec3& by);

    /// Sets each gas's turn for a whole step.
    void plan(const fluid::Substep& step);

    /// For steps that every gas takes.
    void clear();

private:
    struct Activity;
    struct Sight {
        float pixels = 0;        ///< across, where it is largest
        float voxel_pixels = 0;  ///< across a scalar voxel of its def
        bool is_seen = false;
        vec4 ball{};  ///< as in Turn
    };

    template <typename Def>
    void note(const fluid::Placed<Def>& placed, const fluid::Substep& step, std::span<Activity> activities) const;
    [[nodiscard]] Sight sight_of(const fluid::Fluid& gas, const grid::Bounds& bounds) const;
    [[nodiscard]] float wanted_period(const fluid::Fluid& gas, const Sight& sight) const;
    void choose_voxels(fluid::Fluid& gas, const Activity& activity, const Sight& sight, float dt) const;
    void plan(fluid::Fluid& gas, const Activity& activity, float dt) const;

    fluid::Objects& objects_;
    const particles::Systems& particles_;
    std::array<Viewer, BRASA_MAX_VIEWERS> viewers_{};
    size_t viewer_count_ = 0;
    float strain_ = 0;
};

}  // namespace brasa::world

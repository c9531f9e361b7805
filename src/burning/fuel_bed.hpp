// The fuel on one collider's surface, and how far each patch of it has burnt.
#pragma once

#include "burning/surface.hpp"
#include "fluid/objects.hpp"

namespace brasa::burning {

class FuelBed {
public:
    FuelBed(gpu::Device& device, const fluid::Objects& objects, brasa_collider handle);

    [[nodiscard]] brasa_collider collider() const { return collider_; }

    /// False once the collider has another shape or mesh.
    [[nodiscard]] bool fits(const brasa_collider_def& def) const;

    /// Whether the device holds its patches.
    [[nodiscard]] bool has_started() const { return started_in_ != 0; }

    [[nodiscard]] const Lattice& lattice() const { return surface_.lattice; }
    [[nodiscard]] glm::uvec3 groups() const { return {gpu::groups_for(lattice().patch_count, PATCH_GROUP), 1, 1}; }
    [[nodiscard]] SurfacePose pose_at(const grid::Pose& pose) const;

    /// Makes it whole, cold and dry again.
    void refuel() { started_in_ = 0; }
    void forget_from(uint64_t recording);

    /// Notes that a gas has been reset or destroyed. put_out() then ends that gas's flames, and says if it ran.
    void lose_gas(uint32_t region) { lost_gases_[region / 32] |= 1U << region % 32; }
    bool put_out(const gpu::Commands& commands, gpu::Kernel forget_gases);

    /// Before a step uses it. It has its own barriers.
    void start(const gpu::Commands& commands);
    void bind(const gpu::Commands& commands) const;

    /// Sums the patches up, where status() reads them.
    void publish(const gpu::Commands& commands, gpu::Kernel tally) const;
    [[nodiscard]] brasa_burn_status status() const;

    void visit_state(gpu::StateVisitor& state);

private:
    void upload_surface(const gpu::Commands& commands);

    brasa_collider collider_;
    int32_t shape_;
    brasa_mesh mesh_;
    vec3 extent_;  ///< of a primitive, when it was cut up
    Surface surface_;
    gpu::Buffer patches_, lattice_, fires_, tally_, published_;
    std::array<uint32_t, MAX_REGIONS / 32> lost_gases_{};
    uint64_t started_in_ = 0;  ///< the recording
};

}  // namespace brasa::burning

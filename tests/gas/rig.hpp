// A context on the test device, and ways to look into its gas.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "brasa/brasa.hpp"
#include "host/read_back.hpp"
#include "support/vectors.hpp"

namespace brasa::test {

using glm::vec3;
using glm::vec4;

constexpr float step_seconds = 1.0F / 60;

enum Channel : uint8_t { heat, fuel, smoke, flame };

/// A box that stands on the origin, with the library's defaults.
brasa_gas_def box_gas(glm::ivec3 voxels, float voxel_size);
brasa_gas_def unbounded_gas(float voxel_size);

/// Nothing fades, rises or stirs by itself.
brasa_gas_def inert(brasa_gas_def def);

brasa_emitter_def burner(vec3 position, float radius);

/// Even smoke of density 1, with no fuel or heat.
brasa_emitter_def smoker(vec3 position, float radius);

/// Fills a box with such smoke, once.
brasa_emitter_def smoke_block(vec3 position, vec3 size);

/// Gives its smoke a colour of its own.
brasa_emitter_def coloured(brasa_emitter_def def, vec3 colour);

/// A gas's voxels at one moment, in world space.
class Fields {
public:
    explicit Fields(voxels::VoxelFrame taken) : snapshot(std::move(taken)) {}

    void each_scalar(const std::function<void(vec3 centre, vec4 scalars)>& visit) const;

    /// Each voxel's centre, with the velocity through its three low faces.
    void each_velocity(const std::function<void(vec3 centre, vec3 faces)>& visit) const;

    /// 0 where nothing is simulated.
    [[nodiscard]] vec4 scalars_at(vec3 point) const;
    [[nodiscard]] vec3 velocity_at(vec3 point) const;

    /// A channel's integral over the voxels that `where` picks, or over all.
    [[nodiscard]] double amount(Channel channel, const std::function<bool(vec3)>& where = {}) const;
    [[nodiscard]] vec3 centroid(Channel channel) const;
    [[nodiscard]] float peak(Channel channel) const;
    [[nodiscard]] float least(Channel channel) const;

    /// NaN if any value is not finite.
    [[nodiscard]] float top_speed() const;
    [[nodiscard]] double kinetic_energy() const;
    [[nodiscard]] double leak() const;

    voxels::VoxelFrame snapshot;
};

class Rig {
public:
    explicit Rig(bool optional_features = true, std::function<void(const char*)> on_pass = {});

    /// On a context def that `change` has seen.
    static Rig with(const std::function<void(brasa_context_def&)>& change);

    /// With `on_wait`, as the tools have it.
    static Rig that_waits();

    [[nodiscard]] brasa_context* context() const { return context_.get(); }

    void change_world(const std::function<void(brasa_world_def&)>& change);
    brasa_gas add(const brasa_gas_def& def);
    brasa_emitter add(const brasa_emitter_def& def);
    brasa_collider add(const brasa_collider_def& def);
    brasa_force add(const brasa_force_def& def);
    brasa_probe add(const brasa_probe_def& def);
    brasa_mesh add_mesh(const std::vector<vec3>& positions, const std::vector<uint32_t>& indices);

    /// `before_each` gets the time at the step's end.
    void step(int count = 1, float interval = step_seconds, const std::function<void(float)>& before_each = {});

    /// As a game does: each step is a frame, and a command buffer of its own.
    void play(int frames, const std::function<void(float)>& before_each = {});

    /// Records a step that never runs. Returns the command buffer, which the device resets when it next records.
    [[nodiscard]] brasa_commands discard_a_step() const;

    void warm_up(brasa_gas gas, float seconds) const;

    /// Of the latest gas that was added, unless one is named.
    [[nodiscard]] Fields read() const { return read(latest_); }
    [[nodiscard]] Fields read(brasa_gas gas) const;
    [[nodiscard]] brasa_gas_status status() const { return status(latest_); }
    [[nodiscard]] brasa_gas_status status(brasa_gas gas) const;

    /// Overwrite the latest gas, which is dense and has been stepped.
    void write_velocity(const std::function<vec3(vec3)>& velocity) const;
    void write_scalars(const std::function<vec4(vec3)>& scalars) const;

private:
    explicit Rig(const brasa_context_def& def);

    void write(bool is_velocity, const std::function<vec4(vec3 centre, float spacing)>& value) const;

    std::function<void(const char*)> on_pass_;
    Context context_;
    brasa_world_def world_ = brasa_default_world_def();
    brasa_gas latest_{};
    float time_ = 0;
};

/// Whether two gases have the same bricks, with the same bits in them.
bool same_voxels(const Fields& one, const Fields& other);

/// For suites that run in both storages.
inline const auto both_storages = testing::Values(BRASA_STORAGE_DENSE, BRASA_STORAGE_BRICKS);

inline std::string storage_name(const testing::TestParamInfo<brasa_storage>& info) {
    return info.param == BRASA_STORAGE_DENSE ? "dense" : "bricks";
}

class InEachStorage : public testing::TestWithParam<brasa_storage> {
protected:
    /// An inert box that keeps all its bricks, so that both storages simulate the same air.
    static brasa_gas_def air(glm::ivec3 voxels, float voxel_size, int32_t walls = 0);
};

}  // namespace brasa::test

// A gas's voxels, read back to the host.
#pragma once

#include <memory>
#include <optional>

#include "brasa/brasa_backend.h"
#include "voxels/frame.hpp"

namespace brasa::host {

class Device;
class Runner;

struct OwnedBrick {
    glm::ivec3 first;
    uint32_t slot;
};

/// Those of that gas, by z, y and x.
std::vector<OwnedBrick> read_bricks(Device& device, const brasa_gas_storage& fields);

/// Of a brick's first voxel, in a field that has `detail` texels along a velocity voxel.
glm::ivec3 first_texel_of(const brasa_gas_storage& fields, uint32_t slot, int detail);

/// Read-back in two steps, so that the simulation waits for fetch() but not for unpack(). It reuses its buffers.
class GasCopy {
public:
    explicit GasCopy(Device& device);
    ~GasCopy();
    GasCopy(const GasCopy&) = delete;
    GasCopy& operator=(const GasCopy&) = delete;

    /// Has the device copy the voxels to the host. It needs at least one step to have been run.
    void fetch(brasa_context* context, brasa_gas gas);

    /// The same for a gas or a liquid of a scene, with its smoke's colour, and where its box now is. Before its first
    /// step, it is empty.
    void fetch(Runner& runner, size_t node);

    [[nodiscard]] size_t bytes() const;

    /// Any thread may call it.
    [[nodiscard]] voxels::VoxelFrame unpack() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// How a liquid's box has been turned and moved from where its lattice lies, if at all.
std::optional<glm::dmat4> box_motion(Runner& runner, size_t node);

/// Both steps at once.
voxels::VoxelFrame read_gas(Device& device, brasa_context* context, brasa_gas gas);
voxels::VoxelFrame read_gas(Runner& runner, size_t node);

}  // namespace brasa::host

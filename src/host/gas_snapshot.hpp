// A gas's voxels, read back to the host.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/packing.hpp>
#include <memory>
#include <vector>

#include "brasa/brasa_vulkan.h"

namespace brasa::host {

class Device;

/// Four half floats, as the device stores them.
using Texel = uint64_t;

inline glm::vec4 unpack(Texel texel) {
    return glm::unpackHalf4x16(texel);
}

/// Simulated voxels, x fastest and z slowest: a whole dense box, or the part of one brick that lies in its gas's box.
struct GasBlock {
    glm::ivec3 first{};           ///< velocity voxel, from the snapshot's origin
    glm::ivec3 size{};            ///< velocity voxels
    std::vector<Texel> velocity;  ///< m/s through the -x, -y and -z faces
    std::vector<uint8_t> cells;   ///< open faces and BRASA_CELL_FLUID, for the same voxels
    std::vector<Texel> scalars;   ///< heat, fuel, smoke and flame, for size * detail voxels

    bool operator==(const GasBlock&) const = default;
};

struct GasSnapshot {
    glm::dvec3 origin{};  ///< the low corner of voxel (0, 0, 0); the same in every frame
    float voxel_size = 0;
    int detail = 1;
    std::vector<GasBlock> blocks;  ///< by z, y and x of `first`

    bool operator==(const GasSnapshot&) const = default;
};

/// Takes one of a gas's images from the general layout to one for copies, or back.
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);

/// Read-back in two parts, so that only the first holds up the simulation. Its buffers serve frame after frame.
class GasCopy {
public:
    explicit GasCopy(Device& device);
    ~GasCopy();
    GasCopy(const GasCopy&) = delete;
    GasCopy& operator=(const GasCopy&) = delete;

    /// Has the device copy the voxels to the host. It needs at least one step to have been run.
    void fetch(brasa_context* context, brasa_gas gas);
    [[nodiscard]] size_t bytes() const;

    /// Any thread may call it.
    [[nodiscard]] GasSnapshot unpack() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Both parts at once.
GasSnapshot read_gas(Device& device, brasa_context* context, brasa_gas gas);

}  // namespace brasa::host

// Voxels that a host supplies.
#pragma once

#include <vector>

#include "brasa/brasa_draw.h"
#include "gpu/commands.hpp"

namespace brasa::render {

class Voxels {
public:
    /// As many tiles as one storage buffer is sure to hold.
    struct Batch {
        gpu::Buffer staged, on_device;
        uint32_t tile_count;
        gpu::Buffer staged_colours, colours;  ///< if there are any
    };

    Voxels() = default;

    /// Checks them, and copies them with the borders that filtering needs.
    Voxels(gpu::Device& device, const brasa_voxels& voxels);

    /// Between transfer barriers. Only the first call records anything.
    void upload(const gpu::Commands& commands);
    void forget_upload() { uploaded_ = false; }

    [[nodiscard]] const std::vector<Batch>& batches() const { return batches_; }
    [[nodiscard]] uint32_t tile_count() const { return tile_count_; }
    [[nodiscard]] bool has_colours() const { return !batches_.empty() && batches_.front().colours; }
    [[nodiscard]] const glm::dmat4& to_own_space() const { return to_own_space_; }

private:
    std::vector<Batch> batches_;
    uint32_t tile_count_ = 0;
    glm::dmat4 to_own_space_{1};
    bool uploaded_ = false;
};

struct Volume {
    brasa_volume_def def;
    Voxels voxels;

    [[nodiscard]] bool is_dyed() const { return voxels.has_colours() && def.liquid == 0; }
};

}  // namespace brasa::render

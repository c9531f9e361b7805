// Reads the gas at points and over boxes, and brings the results back without a wait.
#pragma once

#include "world/probe_data.h"
#include "world/simulation.hpp"

namespace brasa::world {

class Probes {
public:
    struct Probe {
        brasa_probe_def def;
        brasa_probe handle{};
        std::optional<brasa_reading> reading{};
    };

    Probes(gpu::Device& device, Simulation& simulation) : device_(device), simulation_(simulation) {}

    brasa_probe create(const brasa_probe_def& def);
    SlotMap<brasa_probe, Probe>& objects() { return probes_; }
    [[nodiscard]] brasa_reading read(brasa_probe handle) const;

    void measure(const gpu::Commands& commands);

    /// At the start of a frame: hands out what the frame that has just finished measured.
    void deliver();

private:
    /// A probe as it was when it was measured.
    struct Measured {
        brasa_probe handle;
        double volume;  ///< 0 for a point
    };

    /// One frame's.
    struct Batch {
        std::vector<Measured> probes;
        uint64_t frame = 0;
        float ambient_temperature = 0;
    };

    struct Workspace {
        explicit Workspace(gpu::Device& device);

        std::vector<Batch> batches;  ///< one for each frame in flight
        std::vector<ProbeShape> shapes;
        gpu::Buffer shape_buffer, spaces, shares, results;
        gpu::Kernel points, boxes, loads, finish;
    };

    [[nodiscard]] uint32_t batch_index() const;
    ProbeArgs gather();
    void add_loads(const gpu::Commands& commands, ProbeArgs args) const;

    gpu::Device& device_;
    Simulation& simulation_;
    SlotMap<brasa_probe, Probe> probes_{"probe", BRASA_MAX_PROBES};
    std::unique_ptr<Workspace> work_;
};

}  // namespace brasa::world

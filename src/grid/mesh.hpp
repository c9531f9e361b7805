// A triangle mesh in its own space, and how it deforms over the caller's interval.
#pragma once

#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "gpu/state.hpp"
#include "grid/grid_data.h"

namespace brasa::grid {

struct Bounds {
    vec3 low, high;
};

class Mesh {
public:
    Mesh(gpu::Device& device, std::span<const float> positions, std::span<const uint32_t> indices);

    /// Where the vertices are at the end of the next interval.
    void move_to(std::span<const float> positions);

    /// Records whatever the device has not been sent.
    void upload(const gpu::Commands& commands);

    /// The next upload sends everything.
    void forget_uploads() { positions_sent_ = indices_sent_ = false; }

    void end_interval() {
        travel_ = 0;
        deforms_ = false;
    }

    [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }
    [[nodiscard]] uint32_t vertex_count() const { return static_cast<uint32_t>(after_.size() / 3); }
    [[nodiscard]] uint32_t triangle_count() const { return static_cast<uint32_t>(indices_.size() / 3); }
    [[nodiscard]] uint32_t run_count() const { return gpu::groups_for(triangle_count(), TRIANGLE_RUN); }

    /// Its corners at the interval's end, as columns.
    [[nodiscard]] glm::mat3 triangle(size_t index) const {
        const auto corner = [&](size_t i) { return glm::make_vec3(&after_[3 * size_t{indices_[3 * index + i]}]); };
        return {corner(0), corner(1), corner(2)};
    }

    /// The most that a vertex moves in this interval, and a box that holds them all throughout.
    [[nodiscard]] float travel() const { return travel_; }
    [[nodiscard]] Bounds bounds() const;

    /// Where the vertices were last set to be. The revision changes whenever they do.
    [[nodiscard]] std::span<const float> positions() const { return after_; }
    [[nodiscard]] std::span<const uint32_t> indices() const { return indices_; }
    [[nodiscard]] uint32_t revision() const { return revision_; }

    void visit_state(gpu::StateVisitor& state);

private:
    std::vector<float> before_, after_;
    std::vector<uint32_t> indices_;
    gpu::Buffer buffer_;
    Bounds before_bounds_{}, after_bounds_{};
    float travel_ = 0;
    uint32_t revision_ = 0;
    bool deforms_ = false;
    bool positions_sent_ = false, indices_sent_ = false;
};

inline void Mesh::visit_state(gpu::StateVisitor& state) {
    state.values("vertices before", std::span(before_));
    state.values("vertices", std::span(after_));
    state.value("bounds before", before_bounds_);
    state.value("bounds", after_bounds_);
    state.value("travel", travel_);
    state.flag("deforms", deforms_);
    if (!state.restores()) return;
    positions_sent_ = false;
    ++revision_;
}

}  // namespace brasa::grid

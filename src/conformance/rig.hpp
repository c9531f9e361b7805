// A context on the back end under test, with ways to step it and to read it.
#pragma once

#include <functional>
#include <vector>

#include "brasa/brasa.hpp"
#include "brasa/brasa_conformance.h"
#include "gpu/commands.hpp"

namespace brasa::conformance {

/// The host's way to run commands, and a device of our own for images and read-backs.
class Host {
public:
    explicit Host(const brasa_conformance_def& def);

    [[nodiscard]] const brasa_host_def& def() const { return device_.def(); }
    [[nodiscard]] gpu::Device& device() { return device_; }

    /// Records, submits and waits.
    void run(const std::function<void(brasa_commands)>& record);
    void run_own(const std::function<void(const gpu::Commands&)>& record);

    /// Of an RGBA16F image.
    [[nodiscard]] std::vector<glm::vec4> read(brasa_resource image, glm::uvec3 size);

private:
    brasa_conformance_def def_;
    gpu::Device device_;
};

class Rig {
public:
    explicit Rig(Host& host, uint32_t flags = BRASA_CONTEXT_NO_RENDERER);

    [[nodiscard]] brasa_context* context() const { return context_.get(); }

    /// `create` is the brasa_create_* for that def.
    template <typename Def, typename Handle>
    Handle add(brasa_result (*create)(brasa_context*, const Def*, Handle*), const Def& def) {
        Handle made{};
        check(create(context(), &def, &made));
        return made;
    }

    /// Each is a frame of 1/60 s.
    void step(int frames);

    /// Of a box, or with no size of a point.
    [[nodiscard]] brasa_reading read(glm::vec3 centre, glm::vec3 size = {});

private:
    Host& host_;
    Context context_;
};

inline void set(float (&xyz)[3], glm::vec3 value) {
    for (int axis = 0; axis < 3; ++axis) xyz[axis] = value[axis];
}

}  // namespace brasa::conformance

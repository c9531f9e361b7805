// Draws a runner's scene on the stage, as `brasa render` shows it.
#pragma once

#include "export/animation/moving_volumes.hpp"
#include "host/runner.hpp"
#include "scene/view.hpp"
#include "stage/stage.hpp"

namespace brasa::exports {

/// The width and height that [render] gives.
glm::uvec2 picture_size_of(const scene::Scene& scene);

class FramePainter {
public:
    /// Without `moving`, volumes show only their own frames.
    FramePainter(host::Runner& runner, glm::uvec2 size, const MovingVolumes* moving = nullptr);

    /// Asks for the kernels that a frame needs, so that they can compile while the scene is stepped.
    void prepare(int frame);

    /// The runner must be at that frame. The result lasts until the next call.
    const stage::StageView& draw(int frame, const stage::AfterSubmit& after_submit, bool has_layers = false);

    [[nodiscard]] stage::Stage& stage() { return *stage_; }

private:
    void look_at(int frame);

    host::Runner& runner_;
    const MovingVolumes* moving_;
    std::unique_ptr<stage::Stage> stage_;
    scene::View view_;
    stage::StageView staged_;
};

}  // namespace brasa::exports

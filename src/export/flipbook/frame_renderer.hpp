// Draws the layers of a running scene, as any host would.
#pragma once

#include <memory>

#include "export/flipbook/capture.hpp"
#include "export/flipbook/plan.hpp"
#include "stage/banded_pass.hpp"

namespace brasa::flipbook {

class FrameRenderer {
public:
    /// The simulation is of the plan's scene. Both must outlive this.
    FrameRenderer(const Plan& plan, host::Runner& runner, stage::AfterSubmit after_submit);
    ~FrameRenderer();
    FrameRenderer(const FrameRenderer&) = delete;
    FrameRenderer& operator=(const FrameRenderer&) = delete;

    /// The frame that the simulation has just reached.
    Capture capture(int frame);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace brasa::flipbook

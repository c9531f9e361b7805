// Draws the layers of a running scene, as any host would.
#pragma once

#include <memory>

#include "flipbook/capture.hpp"
#include "flipbook/plan.hpp"
#include "stage/banded_pass.hpp"

namespace brasa::flipbook {

class Photographer {
public:
    /// The simulation is of the plan's scene. Both must outlive this.
    Photographer(const Plan& plan, bake::Simulation& simulation, stage::AfterSubmit after_submit);
    ~Photographer();
    Photographer(const Photographer&) = delete;
    Photographer& operator=(const Photographer&) = delete;

    /// The frame that the simulation has just reached.
    Capture capture(int frame);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace brasa::flipbook

// Shows VDB files that hold a velocity at other moments than their own: while a shutter is open, and between two files
// of a scene that is slowed down.
#pragma once

#include "scene/player.hpp"

namespace brasa::exports {

class MovingVolumes {
public:
    /// Has the scene's volumes read their velocity too, if the scene needs it. The scene must outlive this.
    explicit MovingVolumes(scene::Scene& scene);

    /// Gives each of them its mean between two times, in the scene's seconds from the player's time.
    void send(brasa_context* context, const scene::Player& player, float from, float to) const;

private:
    const scene::Scene& scene_;
    bool is_retimed_;
    std::vector<size_t> nodes_;
};

}  // namespace brasa::exports

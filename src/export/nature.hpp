// What kind of effect a scene holds, so that a flipbook or a sprite sheet can show it well with no settings.
#pragma once

#include "host/runner.hpp"

namespace brasa::exports {

using scene::EffectKind;

/// Seconds of the result, from the end of the warm-up.
struct Life {
    double from = 0, until = 0;
};

/// Whether its keys move, turn or aim a node.
bool is_motion(const scene::Channel& channel);

class Nature {
public:
    /// From the emitters and the scene's keys. It needs no device.
    explicit Nature(const scene::Scene& scene);

    /// Never `automatic`. survey() may find that a burst is none.
    [[nodiscard]] EffectKind kind() const { return kind_; }

    /// The height under which nothing is drawn, in the scene's own metres.
    [[nodiscard]] std::optional<double> clip_below() const { return clip_below_; }

    /// Whether staged() holds moving emitters in place.
    [[nodiscard]] bool is_held() const { return held_at_.has_value(); }

    /// If its emitters repeat their motion: the length of a loop that keeps to that, and is nearest to `seconds`.
    [[nodiscard]] std::optional<double> loop_near(double seconds) const;

    /// For a sheet that cannot keep to that motion.
    void ignore_period();

    /// For one that stops it.
    void stop_motion() { period_.reset(); }

    void show_whole() {
        kind_ = EffectKind::whole;
        held_at_ = period_ = std::nullopt;
        velocity_ = {};
    }

    /// Finds when a burst can be seen, from a coarse simulation.
    void survey(const scene::Scene& scene, host::Device& device, const host::Progress& progress);
    [[nodiscard]] Life life() const { return life_; }

    /// A burst's frames span its life. A steady effect is warmed up and held in place, and its travel becomes wind.
    [[nodiscard]] scene::Scene staged(scene::Scene scene) const;

    /// What was chosen, and the keys that choose otherwise. Empty if the scene is shown as it is.
    [[nodiscard]] std::string description() const;

private:
    /// Returns false if the emitters do not move as one, by keys.
    bool follow_emitters(const scene::Scene& scene);

    EffectKind kind_ = EffectKind::whole;
    bool is_chosen_ = false;  ///< by a key
    Life life_;
    std::optional<double> clip_below_;
    std::optional<double> held_at_;  ///< the time of the pose
    std::optional<double> period_;
    glm::dvec3 velocity_{0};
};

}  // namespace brasa::exports

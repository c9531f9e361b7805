// Builds a sheet's actions from a scene: one for each clip, or one for its volumes or gases, and one for each effect.
#pragma once

#include <map>

#include "export/sheet/effect.hpp"
#include "export/sheet/props.hpp"
#include "export/sheet/recording.hpp"

namespace brasa::sheet {

class Builder {
public:
    /// Finds every fault in the sprite keys, without a device. `scene` comes from read_sprite_scene(), and must outlive
    /// it.
    explicit Builder(const scene::Scene& scene);

    [[nodiscard]] const sprite::Style& style() const { return style_; }
    [[nodiscard]] bool is_empty() const { return plans_.empty(); }
    [[nodiscard]] bool needs_device() const;

    /// Missing textures and materials, keys that nothing uses, and limits that actions() met. Some may repeat.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// What actions() found each simulation to be.
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

    /// Runs the simulations, if there are any. The builder must outlive the actions.
    std::vector<sprite::Action> actions(host::Device* device, const host::Progress& progress);

private:
    /// What one action of the sheet shows, and when.
    struct ActionPlan {
        std::string name;
        scene::Scene scene;  ///< with the models' clips chosen
        int frames = 1;
        double first_time = 0;
        double frame_seconds = 1;
        bool loops = true;
        bool on_scene_clock = false;  ///< times count from the warm-up's end, and sequences keep their own pace
        bool is_burst = false;
        double born_at = 0;  ///< of a burst: when it is first seen, which is when `scene` now starts
        std::optional<size_t> effect;
        std::vector<size_t> shown;             ///< nodes
        std::map<size_t, double> clip_starts;  ///< by node: what trim_clip() took off

        std::vector<size_t> carried;  ///< steady effects on its models
        int fade = 0;                 ///< of the scene's own gases, or of its effect

        /// A simulation, and where it lies in the sheet's world.
        struct Placed {
            Recorded recorded;
            size_t owner = 0;  ///< the node that has its look
            glm::dvec3 origin{0};
            double scale = 1;
        };
        std::vector<Placed> simulations;
    };

    [[nodiscard]] std::vector<std::string> chosen_clips() const;
    [[nodiscard]] ActionPlan plan_with(const std::string& clip, std::optional<size_t> effect) const;
    [[nodiscard]] int frames_for(double seconds) const;
    void add_clip(const std::string& clip);
    void add_scene(const std::string& clip);
    void add_effect(size_t node, const std::string& clip);
    [[nodiscard]] bool is_carried(size_t effect) const;
    void time_effect(ActionPlan& plan, const exports::Nature& nature, double seconds, int frames) const;
    [[nodiscard]] RecordingOptions recording_for(const ActionPlan& plan, const exports::Nature& nature) const;
    void note(const std::string& name, const exports::Nature& nature);
    void simulate_scene(ActionPlan& plan, host::Device& device, const host::Progress& progress);
    void simulate_effect(ActionPlan& plan, size_t node, host::Device& device, const host::Progress& progress);
    void simulate(ActionPlan& plan, host::Device& device, const host::Progress& progress);
    [[nodiscard]] static std::vector<scene::NodeState> states_at(const ActionPlan& plan, double seconds);
    [[nodiscard]] sprite::Moment moment_of(const ActionPlan& plan, int frame) const;

    const scene::Scene& scene_;
    const scene::SpriteSettings& settings_;
    sprite::Style style_;
    exports::Nature nature_;
    std::map<size_t, Prop> props_;  ///< by node; a row's copies use their original's
    std::map<size_t, sprite::Volume> volumes_;
    std::map<size_t, Effect> effects_;
    std::vector<ActionPlan> plans_;
    std::vector<std::string> simulation_warnings_, notes_;
};

}  // namespace brasa::sheet

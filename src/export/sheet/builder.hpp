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
        std::optional<size_t> effect;
        std::vector<size_t> shown;             ///< nodes
        std::map<size_t, double> clip_starts;  ///< by node: what trim_clip() took off

        Recorded recorded;
        glm::dvec3 gas_origin{0};
        double gas_scale = 1;
    };

    [[nodiscard]] std::vector<std::string> chosen_clips() const;
    [[nodiscard]] ActionPlan plan_with(const std::string& clip, std::optional<size_t> effect) const;
    [[nodiscard]] int frames_for(double seconds) const;
    void add_clip(const std::string& clip);
    void add_scene(const std::string& clip);
    void add_effect(size_t node, const std::string& clip);
    void simulate(ActionPlan& plan, host::Device& device, const host::Progress& progress);
    [[nodiscard]] sprite::Moment moment_of(const ActionPlan& plan, int frame) const;

    const scene::Scene& scene_;
    const scene::SpriteSettings& settings_;
    sprite::Style style_;
    std::map<size_t, Prop> props_;  ///< by node; a row's copies use their original's
    std::map<size_t, sprite::Volume> volumes_;
    std::map<size_t, Effect> effects_;
    std::vector<ActionPlan> plans_;
    std::vector<std::string> simulation_warnings_;
};

}  // namespace brasa::sheet

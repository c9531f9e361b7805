// Reads and writes one parameter of one node, with its keyframes. Each with_* returns the changed text.
#pragma once

#include "model/outline.hpp"
#include "scene/scene.hpp"

namespace brasa::studio {

using Triple = std::array<double, 3>;

struct Setting {
    std::string node;
    scene::KeyPath path;
    brasa_param param{};
    bool is_written = false;  ///< the file gives this key

    Triple value{};                     ///< at the time for which it was read, before the wobbles
    std::optional<scene::Track> track;  ///< likewise
    scene::Wobbles wobbles;
    brasa_ramp ramp{};

    [[nodiscard]] const std::string& key() const { return path.back(); }
    [[nodiscard]] bool is_for_shader() const { return path.size() > 3; }

    /// Whether its keyframes are on the scene's clock, as Scene defines it.
    [[nodiscard]] bool is_on_clock() const { return node == "scene" && key() == "speed"; }

    /// What is played.
    [[nodiscard]] scene::Track curve() const;

    /// The index of its keyframe at that time.
    [[nodiscard]] std::optional<size_t> key_at(double time) const;
};

/// Null if there is no scene, or it has no such node.
const scene::Node* find_node(const scene::Scene* scene, const Entry& entry);

/// Every parameter of its table, then those of its shader. `loaded` may be null, or an older state: it only supplies
/// the defaults that the scene's reader chose for keys that are left out.
std::vector<Setting> settings_of(const Entry& entry, const scene::Scene* loaded, double time);

/// Null if there is none.
const Setting* find_setting(std::span<const Setting> settings, std::string_view key);

/// Clamps the value to its range. Where the setting has keyframes, this sets or adds the one at `time`.
std::string with_value(const std::string& text, const Setting& setting, Triple value, double time);

/// Adds a keyframe that holds the present value, or removes the one that is there. Removing the last leaves a constant.
std::string with_key_toggled(const std::string& text, const Setting& setting, double time);

/// Clamps its value, and replaces any keyframe that is there already.
void put_key(scene::Track& track, const brasa_param& param, scene::Keyframe key);

std::string with_wobbles(const std::string& text, Setting setting, const scene::Wobbles& wobbles);

std::string with_track(const std::string& text, const Setting& setting, const scene::Track& track);
std::string with_constant(const std::string& text, const Setting& setting, const Triple& value);

/// The stops must be in ascending order.
std::string with_ramp(const std::string& text, const Setting& setting, const brasa_ramp& ramp);

/// Leaves a node's key out, so that it takes its default.
std::string without_key(const std::string& text, const scene::KeyPath& path);

}  // namespace brasa::studio

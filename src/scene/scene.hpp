// A scene file, read and checked.
#pragma once

#include <cmath>
#include <functional>
#include <span>

#include "scene/loader.hpp"
#include "scene/tables.hpp"
#include "scene/track.hpp"
#include "scene/value.hpp"

namespace brasa::scene {

constexpr int newest_format = 2;
constexpr size_t most_nodes = 4096;

/// A parameter with keyframes.
struct Channel {
    brasa_param param{};
    Track track;
};

/// A model as one node plays it.
struct Geometry {
    std::shared_ptr<const Model> model;
    std::optional<size_t> clip;
    double clip_duration = 0;
};

/// A volume as one node shows it. volume_node.hpp has what follows from this.
struct PlacedVolume {
    std::shared_ptr<const Volume> voxels;  ///< null if the node is not in the scene
    glm::dvec3 stretch{1};
    double extinction_unit = 1;  ///< multiplies `extinction`, which a user gives for the file's own densities
};

/// What the defaults of format 2 follow.
struct EffectSize {
    brasa_effect_type type;
    float width, depth;
};

/// One table of the file. Other nodes are named by their index in Scene::nodes.
struct Node {
    std::string name;
    Place place;
    Record record;  ///< relative to its parent; evaluate() applies the channels
    std::vector<Channel> channels;
    bool in_scene = true;  ///< false for a node that nothing connects, and for whatever targets it
    bool is_default = false;
    Value written;                    ///< its table, as the file and the flags left it
    std::optional<EffectSize> size;   ///< in format 2, of an emitter that feeds a gas, and of that gas
    std::vector<brasa_param> chosen;  ///< keys that were left out, each with the `initial` that suits that size

    std::optional<size_t> parent;
    std::optional<size_t> bone;       ///< of the parent's model
    std::optional<size_t> target;     ///< a gas
    std::optional<size_t> mesh_node;  ///< whose geometry a mesh shape has: a model, or this node itself
    std::optional<size_t> input;      ///< of a row
    std::optional<size_t> copy_of;    ///< where a row made this node
    glm::dvec3 offset{0};             ///< of that copy, along the world's axes
    Geometry geometry;
    PlacedVolume volume;
    std::vector<uint32_t> spirv;
    std::shared_ptr<const EnvironmentMap> environment;  ///< of a light

    template <typename Fields>
    [[nodiscard]] bool is() const {
        return std::holds_alternative<Fields>(record);
    }

    /// Whether it is a [KIND.NAME] table, rather than one that stands alone, a default light or a row's copy.
    [[nodiscard]] bool is_written() const { return !is_default && !copy_of && !table_of(record).stands_alone; }

    [[nodiscard]] bool gives(std::string_view key) const { return written.find(key) != nullptr; }

    /// The start of a message about it: `fire.toml:9: gas "fire"`.
    [[nodiscard]] std::string label() const;
};

struct Scene {
    /// The tables that stand alone are always there, and but for [sprite] are the first nodes.
    static constexpr size_t settings_node = 0;
    static constexpr size_t render_node = 1;
    static constexpr size_t camera_node = 2;

    std::string label;
    std::filesystem::path folder;       ///< what its paths are relative to
    std::vector<Node> nodes;            ///< then those of each kind, in the file's order
    std::vector<size_t> parents_first;  ///< every node's index
    bool has_brick_budget = false;      ///< the file or a flag gave one
    size_t sprite_index = 0;
    int format = newest_format;

    [[nodiscard]] const SceneSettings& settings() const { return std::get<SceneSettings>(nodes[settings_node].record); }

    [[nodiscard]] const Node& sprite_node() const { return nodes[sprite_index]; }

    // A scene is simulated in the file's own metres and seconds, whatever its `scale`. Its clock is the result's time
    // in those seconds. The keys of `speed` are on the clock, and all others are on the time that `speed` lets pass.

    /// The result's seconds in one of the clock's.
    [[nodiscard]] double time_stretch() const { return std::sqrt(static_cast<double>(settings().scale)); }

    /// Over that many seconds of the clock, from `clock` on.
    [[nodiscard]] double mean_speed(double clock, double seconds) const;

    /// What the result shows, that many of its seconds after the warm-up.
    [[nodiscard]] double time_after(double seconds) const;

    /// Frame 0 is the end of the warm-up.
    [[nodiscard]] double frame_time(int frame) const { return time_after(frame / static_cast<double>(settings().fps)); }
    [[nodiscard]] double frame_clock(double frame) const {
        return settings().warm_up + frame / settings().fps / time_stretch();
    }

    /// Null unless `speed` has keyframes.
    [[nodiscard]] const Track* speed_keys() const;

    /// Those that are in the scene.
    [[nodiscard]] std::vector<size_t> gases() const;  ///< liquids too
    [[nodiscard]] std::vector<size_t> volumes() const;
    [[nodiscard]] std::vector<size_t> particles() const;
    [[nodiscard]] bool simulates() const { return !gases().empty() || !particles().empty(); }

    /// Whether an emitter that acts on a gas has a colour of its own at any time, or a liquid may raise steam in it.
    [[nodiscard]] bool is_coloured(size_t gas) const;
};

struct SceneSource {
    std::string label;                           ///< names it in messages
    std::string text;                            ///< from decode_text()
    std::filesystem::path folder;                ///< what its paths are relative to
    std::string lone_volume;                     ///< in place of the text: a file in that folder, as the only node
    std::function<void(Value& document)> amend;  ///< adds nodes and keys, before the overrides are applied

    static SceneSource from_file(const std::filesystem::path& path);
    static SceneSource from_volume(const std::filesystem::path& path);
};

/// [flipbook] and [bake] hold the flags of those commands, which alone read them.
inline bool is_export_table(std::string_view name) {
    return name == "flipbook" || name == "bake";
}

/// Each override is NODE.KEY=VALUE. Throws "file:line: cause" at the first fault.
Scene read_scene(const SceneSource& source, std::span<const std::string> overrides, Loader& loader);

}  // namespace brasa::scene

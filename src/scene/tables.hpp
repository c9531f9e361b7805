// The tables of a scene file, and the keys of each.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scene/render_settings.hpp"
#include "scene/sprite_tables.hpp"

namespace brasa::scene {

// Where a table has more numbers than the library's def, the def comes first, so that its offsets hold for both.

/// How a flipbook or a sprite sheet plays a simulation.
enum class EffectKind : uint8_t { automatic, burst, steady, whole };

struct SceneSettings {
    brasa_world_def world{};
    float fps = 0;
    int32_t frames = 0;
    float warm_up = 0;
    float scale = 1;
    float speed = 1;
    int32_t kind = 0;  ///< an EffectKind
    int32_t follow = 0;
    float clip_below = 0;
};

struct ColliderSettings {
    brasa_collider_def collider{};
    int32_t visible = 0;
    std::array<float, 3> colour{};
    float roughness = 0;
    float metallic = 0;
    float grain = 0;
    float embers = 0;
};

struct ModelSettings {
    std::array<float, 3> position{};
    std::array<float, 3> rotation{};
    float scale = 0;
    float speed = 0;
    int32_t loop = 0;
    int32_t visible = 0;
    std::array<float, 3> colour{};
    float roughness = 0;
    float metallic = 0;
    float grain = 0;
    float embers = 0;
};

struct VolumeSettings {
    brasa_volume_def volume{};
    std::array<float, 3> size{};  ///< once it is loaded, the size that it has
    float longest_side = 0;       ///< from a `size` of one number
    int32_t voxels = 0;
    int32_t up = 0;  ///< an Up
    int32_t frames = 0;
    int32_t every = 0;
    int32_t fade = 0;
    int32_t loop = 0;
    float fps = 0;
    SpriteLook look;
};

struct RowSettings {
    int32_t count = 0;
    std::array<float, 3> spacing{};
    std::array<float, 3> position{};
};

/// The values of one table's parameters.
using Record = std::variant<SceneSettings, RenderSettings, brasa_camera_def, brasa_gas_def, brasa_liquid_def,
                            brasa_emitter_def, ColliderSettings, brasa_force_def, brasa_particles_def, brasa_light_def,
                            ModelSettings, VolumeSettings, RowSettings, EffectSettings, SpriteSettings>;

/// What a parameter's offset counts from.
void* fields_of(Record& record);
const void* fields_of(const Record& record);

/// A gas's def; or for a liquid, one with just its box and voxels.
brasa_gas_def simulated_box(const Record& record);

/// A key that names something else: a node, a bone, a file.
struct LinkKey {
    const char* name;
    const char* type;
    const char* help;
};

struct Table {
    const char* name;
    const char* summary;
    bool stands_alone = false;  ///< [name] rather than [name.NODE]
    std::optional<brasa_kind> def_kind;
    std::optional<size_t> most_nodes;  ///< what the library can hold
    Record initial;
    std::vector<brasa_param> params;
    std::vector<LinkKey> links;

    [[nodiscard]] const brasa_param* find_param(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> key_names() const;
};

/// In the order of Record's alternatives.
std::span<const Table> tables();

const Table* find_table(std::string_view name);
const Table& table_of(const Record& record);
std::vector<std::string> table_names();

/// "scene", "camera", "render" and "sprite", which no node may be called.
bool is_reserved_name(std::string_view name);

bool can_be_keyed(const brasa_param& param);

}  // namespace brasa::scene

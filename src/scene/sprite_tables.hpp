// The keys that `brasa sprite` reads.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "brasa/brasa.h"

namespace brasa::scene {

struct LinkKey;
struct Table;

/// How a volume, an effect or a gas is drawn as pixel art.
struct SpriteLook {
    float thickness = 0;
    float soft_edge = 0;
    float self_shadow = 0;
    std::array<float, 3> colour{};
    std::array<float, 3> hot_colour{};
    float glow_at = 0;
    int32_t samples = 0;
    int32_t anti_flicker = 0;
    int32_t in_front = 0;
    float licks = 0;
};

struct SpriteSettings {
    int32_t size = 0;
    int32_t width = 0;
    int32_t directions = 0;
    int32_t frames = 0;
    float fps = 0;
    float pitch = 0;
    float pixels_per_metre = 0;
    std::array<float, 3> light{};
    int32_t bands = 0;
    int32_t paints = 0;
    int32_t outline = 0;
    int32_t inner_lines = 0;
    int32_t clean_up = 0;
    int32_t coarsen = 0;
    SpriteLook look;
};

struct EffectSettings {
    std::array<float, 3> position{};
    std::array<float, 3> rotation{};
    float size = 0;
    float duration = 0;
    int32_t frames = 0;
    int32_t fade = 0;
    int32_t voxels = 0;
    int32_t dissolve = 0;
    SpriteLook look;
};

/// `params`, and those of a SpriteLook that lies at `offset`.
std::vector<brasa_param> with_sprite_look(size_t offset, std::vector<brasa_param> params);

/// `links`, and the lists of colours that go with a SpriteLook.
std::vector<LinkKey> with_sprite_ramps(std::vector<LinkKey> links);

Table sprite_table();
Table effect_table();

}  // namespace brasa::scene

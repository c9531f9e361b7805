#pragma once

#include "api/for_tools.hpp"
#include "brasa/brasa.hpp"

namespace brasa::stage {

/// Binds what render/traced.glsl reads. Returns whether there are liquids among it.
inline bool bind_lit_scene(const gpu::Commands& commands, brasa_context* context) {
    brasa_lit_scene lit{.struct_size = sizeof lit};
    check(brasa_get_lit_scene(context, &lit));
    commands.bind({{SLOT_SCENE, lit.scene},
                   {SLOT_TILE_TABLE, lit.tiles},
                   gpu::sampled(SAMPLED_FIELDS, lit.fields),
                   gpu::sampled(SAMPLED_LIGHT, lit.light),
                   gpu::sampled(SAMPLED_SHADOW, lit.shadow)});
    return lit.liquid_count > 0;
}

}  // namespace brasa::stage

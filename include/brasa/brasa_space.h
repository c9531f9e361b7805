/* A host's own coordinates: other axes and units, a distant or moving origin, and effects that its matrices place.
 *
 * Defs are always in Brasa's world: metres, Y up, right-handed. Every matrix that the host gives, here and in
 * brasa_draw.h, is in the host's space. Matrices are column by column, for vectors on the right. */
#ifndef BRASA_BRASA_SPACE_H
#define BRASA_BRASA_SPACE_H

#include "brasa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each has Brasa's x as its own. The comments say what Brasa's y and z are. */
typedef enum brasa_axes {
    BRASA_AXES_Y_UP_RIGHT_HANDED = 0, /* y and z: Godot, glTF */
    BRASA_AXES_Y_UP_LEFT_HANDED = 1,  /* y and -z: Unity */
    BRASA_AXES_Z_UP_RIGHT_HANDED = 2, /* z and -y: Blender */
    BRASA_AXES_Z_UP_LEFT_HANDED = 3   /* z and y: Unreal */
} brasa_axes;

/* Start from zeros, which mean that the host's space is Brasa's world. */
typedef struct brasa_space {
    uint32_t struct_size;
    int32_t axes;           /* brasa_axes */
    double metres_per_unit; /* 0.01 for centimetres; 0 means 1 */

    /* Where Brasa's world has its zero, in the host's space. The simulation works in floats, so keep it within a few
     * kilometres of the effects. Changing it in play disturbs nothing: all that exists stays where it is in the host's
     * space, and so gets another position in Brasa's world. */
    double origin[3];
} brasa_space;

BRASA_API brasa_result brasa_set_space(brasa_context* context, const brasa_space* space);

/* For a host with a floating origin: it has just subtracted `shift`, three numbers in its own space, from all of its
 * positions. The library does the same to every object, with the gas in it, and with no trail or push. */
BRASA_API brasa_result brasa_move_origin(brasa_context* context, const double* shift);

typedef struct brasa_space_matrices {
    uint32_t struct_size; /* set by the caller */
    uint32_t spare;
    /* For a mesh's vertices, a probe's velocity, and the places that a host's shaders give to trace.glsl. */
    double to_world[16], to_host[16];
    double moved[3]; /* metres that have been subtracted so far from positions in Brasa's world */
} brasa_space_matrices;

BRASA_API brasa_result brasa_get_space_matrices(brasa_context* context, brasa_space_matrices* matrices);

/* The 16 numbers of a `transform` lead from an entity's own space to the host's, as its world matrix does. It may move,
 * turn and scale evenly, but not mirror or shear. What is placed by it has its +Y along the entity's up. */

/* Changes a def that describes an object on that entity into one in Brasa's world, ready for brasa_create_*() or
 * brasa_set_*(). It takes an emitter, collider, force, probe, light, volume or camera, and moves, turns and scales it;
 * or a liquid, whose box moves and turns; or a gas, whose box only moves. */
BRASA_API brasa_result brasa_place_def(brasa_context* context, brasa_kind kind, void* def, const double* transform);

/* Makes a gas or liquid live in that entity's own space, as a fire on a train does; null puts it back in the world. It
 * is drawn moved, turned and scaled, box and all, and its gas goes along with no trail. Gravity stays the world's, and
 * a liquid sloshes. Its def, the objects and probes whose `target` it is, and sample.glsl are then in that space.
 * Objects with no target do not meet it. A probe with none reads it where it is drawn, and a box is then turned with
 * the gas. The transform is not part of a saved state. */
BRASA_API brasa_result brasa_set_gas_transform(brasa_context* context, brasa_gas gas, const double* transform);

#ifdef __cplusplus
}
#endif
#endif

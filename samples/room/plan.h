/* The room's measures in metres, for C++ and GLSL alike. Its floor is centred on the origin. */
#ifndef ROOM_PLAN_H
#define ROOM_PLAN_H

#define ROOM_HALF_WIDTH 3.0f
#define ROOM_HALF_LENGTH 5.0f
#define ROOM_HEIGHT 3.2f

/* In two rows along the room. */
#define PILLAR_COUNT 6
#define PILLAR_RADIUS 0.26f
#define PILLAR_X(i) ((i) % 2 == 0 ? -1.25f : 1.25f)
#define PILLAR_Z(i) (2.4f * (((i) >> 1) - 1))

#endif

#version 450
// Bears particles where a gas burns, in proportion to its flame: it picks a brick, a cell of that, and a place there.
#include "particles/births.glsl"
#include "fluid/mapped.glsl"

BUFFER(SLOT_FLAMES) restrict readonly buffer Flames {
    FlameHeader flames;
    FlameBrick flame_bricks[];
};

// Each brick draws a waiting time at its own rate, and the shortest wins. So the list's order does not matter.
uint pick_brick() {
    uint chosen = 0, chosen_key = 0;
    float shortest = 3e38;
    for (uint link = flames.firsts[system.gas]; link != 0; link = flame_bricks[link - 1].next) {
        uint key = flame_bricks[link - 1].key;
        float wait = -log(1 - unit_random(scramble(key ^ random_state))) / flame_bricks[link - 1].total;
        if (wait < shortest || (wait == shortest && key < chosen_key)) {
            shortest = wait;
            chosen = link;
            chosen_key = key;
        }
    }
    return chosen;
}

uint pick_cell(uint brick) {
    float left = random() * flame_bricks[brick].total;
    uint chosen = 0;
    for (uint cell = 0; cell < FLAME_CELLS; ++cell) {
        float flame = flame_bricks[brick].cells[cell];
        if (flame > 0 && left >= 0) chosen = cell;
        left -= flame;
    }
    return chosen;
}

// If every random try misses the flame, one of the eight points where the survey saw it serves.
vec3 pick_place(vec3 corner, float side) {
    const int TRIES = 24;
    vec3 chosen = corner;
    float total = 0;
    for (int i = 0; i < TRIES; ++i) {
        vec3 place = corner + side * (i < 8 ? 0.25 + 0.5 * vec3(unflatten(i, 2)) : random_in_cube());
        float flame = brasa_gas_at(system.gas, place).flame * (i < 8 ? 1e-3 : 1);
        total += flame;
        if (random() * total < flame) chosen = place;
    }
    return chosen;
}

void main() {
    if (!begin_birth()) return;
    uint link = pick_brick();
    if (link == 0) {
        store_newborn(Spark(vec3(0), 0, vec3(0), 0, 0, 0, 0, 0));
        return;
    }
    float side = 4 * brasa_map.gases[system.gas].voxel_size;
    vec3 corner = flame_bricks[link - 1].corner + side * vec3(unflatten(pick_cell(link - 1), 4));
    vec3 place = pick_place(corner, side);
    store_newborn(newborn(place, place - shape_position(), brasa_velocity_at(system.gas, place)));
}

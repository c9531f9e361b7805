// The white water's particles. Their order is left to racing atomics, and nothing depends on it.
BUFFER(SLOT_FLECKS) restrict buffer Flecks {
    FleckCounts white;
    Fleck flecks[];
};

// A voxel's white water is summed in these parts of a fleck, and this many flecks make it quite white.
const float FLECK_PARTS = 1024, FLECKS_FOR_WHITE = 4;

// Beside the mean, which is 1. Most are short-lived.
float life_of(Fleck fleck) {
    float luck = unit_random(scramble(fleck.id | FLECK_KIND));
    return 0.3 + 2.1 * luck * luck;
}

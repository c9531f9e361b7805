// Among solids, the predicted velocity's w has two bits for each of a voxel's low faces. These are those of x.
const uint PATH_BLOCKED = 1, BESIDE_THIN_WALL = 8;

bvec3 axes_in(uint bits, uint of_x) {
    return notEqual(uvec3(bits) & of_x * uvec3(1, 2, 4), uvec3(0));
}

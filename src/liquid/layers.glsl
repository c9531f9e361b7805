// For each level layer of voxels, the particles that the emitters would add to it.
BUFFER(5) restrict buffer Layers {
    uint added_in_layer[];
};

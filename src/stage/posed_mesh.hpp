// A model in one pose, as the stage's kernels read it.
#pragma once

#include "api/for_tools.hpp"
#include "scene/loader.hpp"
#include "stage/stage_data.h"

namespace brasa::stage {

using render::Box, render::BoxTree;

struct PosedMesh {
    std::vector<TreeNode> nodes;  ///< none if no triangle has an area
    std::vector<MeshTriangle> triangles;
    Box at_rest;
};

/// Normals are smooth wherever faces meet at a shallow angle when the model is at rest.
PosedMesh pose_mesh(const scene::Model& model, const scene::Pose& pose);

}  // namespace brasa::stage

// A bounding volume hierarchy that kernels walk.
#pragma once

#include <cfloat>
#include <span>
#include <vector>

#include "stage/stage_data.h"

namespace brasa::stage {

struct Box {
    vec3 low{FLT_MAX};
    vec3 high{-FLT_MAX};

    void add(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    void add(vec3 point) { add({point, point}); }
    [[nodiscard]] vec3 centre() const { return 0.5F * low + 0.5F * high; }
};

struct BoxTree {
    std::vector<TreeNode> nodes;
    std::vector<uint32_t> order;  ///< a leaf's items are a run of this, which holds indices of the boxes
};

/// The boxes are finite. With one in a leaf there are 2n - 1 nodes.
BoxTree build_box_tree(std::span<const Box> boxes, uint32_t most_in_leaf);

}  // namespace brasa::stage

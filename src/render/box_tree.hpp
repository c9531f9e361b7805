// A bounding volume hierarchy that kernels walk.
#pragma once

#include <cfloat>
#include <span>
#include <vector>

#include "render/render_data.h"

namespace brasa::render {

struct Box {
    vec3 low{FLT_MAX};
    vec3 high{-FLT_MAX};

    void add(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    void add(vec3 point) { add({point, point}); }
    [[nodiscard]] vec3 centre() const { return 0.5F * low + 0.5F * high; }

    /// So that rounding loses no ray along a face.
    [[nodiscard]] Box padded() const {
        const vec3 margin(1e-5F * glm::distance(low, high));
        return {low - margin, high + margin};
    }
};

struct BoxTree {
    std::vector<TreeNode> nodes;
    std::vector<uint32_t> order;  ///< a leaf's items are a run of this, which holds indices of the boxes

    /// The boxes are finite. With one in a leaf there are 2n - 1 nodes. It allocates only if the vectors lack room.
    void build(std::span<const Box> boxes, uint32_t most_in_leaf);

    /// Keeps the tree's shape, after the boxes have moved. `box_at` takes an index of `order`.
    template <typename BoxAt>
    void refit(const BoxAt& box_at) {
        for (size_t at = nodes.size(); at-- > 0;) {
            Box box;
            const uint32_t first = nodes[at].items >> LEAF_COUNT_BITS;
            const uint32_t count = nodes[at].items - (first << LEAF_COUNT_BITS);
            for (uint32_t i = first; i < first + count; ++i) box.add(box_at(i));
            if (count > 0) box = box.padded();
            for (size_t child = at + 1; child < nodes[at].after; child = nodes[child].after)
                box.add({nodes[child].low, nodes[child].high});
            nodes[at].low = box.low;
            nodes[at].high = box.high;
        }
    }
};

}  // namespace brasa::render

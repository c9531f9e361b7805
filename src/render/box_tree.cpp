#include "render/box_tree.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace brasa::render {
namespace {

constexpr size_t bin_count = 16;

// Below this, cuts go through the median, which bounds the recursion.
constexpr int deepest_free_cut = 40;

struct Bin {
    Box box;
    size_t count = 0;

    void add(const Bin& other) {
        box.add(other.box);
        count += other.count;
    }

    [[nodiscard]] double cost() const {
        const glm::dvec3 side = glm::dvec3(box.high) - glm::dvec3(box.low);
        return count == 0 ? 0 : static_cast<double>(count) * (side.x * side.y + side.y * side.z + side.z * side.x);
    }
};

/// The last bin of the lower part, by the surface area heuristic (Wald 2007).
size_t cheapest_cut(const std::array<Bin, bin_count>& bins) {
    std::array<double, bin_count - 1> costs{};
    Bin below;
    Bin above;
    for (size_t i = 0; i < costs.size(); ++i) {
        below.add(bins[i]);
        above.add(bins[bin_count - 1 - i]);
        costs[i] += below.cost();
        costs[costs.size() - 1 - i] += above.cost();
    }
    return static_cast<size_t>(std::ranges::min_element(costs) - costs.begin());
}

/// Parts the items in two along their longest axis, and returns how many come first.
size_t cut(std::span<const Box> boxes, std::span<uint32_t> items, int depth) {
    Box centres;
    for (const uint32_t item : items) centres.add(boxes[item].centre());
    const glm::dvec3 side = glm::dvec3(centres.high) - glm::dvec3(centres.low);
    int axis = side.y > side.x ? 1 : 0;
    if (side.z > side[axis]) axis = 2;
    const auto place = [&](uint32_t item) { return double{boxes[item].centre()[axis]} - centres.low[axis]; };
    if (side[axis] == 0 || depth > deepest_free_cut) {
        std::ranges::sort(items, {}, place);
        return items.size() / 2;
    }
    const auto bin_of = [&](uint32_t item) {
        return std::min(static_cast<size_t>(place(item) / side[axis] * bin_count), bin_count - 1);
    };
    std::array<Bin, bin_count> bins{};
    for (const uint32_t item : items) bins[bin_of(item)].add({boxes[item], 1});
    const size_t last = cheapest_cut(bins);
    return items.size() - std::ranges::partition(items, [&](uint32_t item) { return bin_of(item) <= last; }).size();
}

void grow(BoxTree& tree, std::span<const Box> boxes, std::span<uint32_t> items, uint32_t most_in_leaf, int depth) {
    Box box;
    for (const uint32_t item : items) box.add(boxes[item]);
    box = box.padded();
    const size_t node = tree.nodes.size();
    tree.nodes.push_back({.low = box.low, .high = box.high});
    if (items.size() <= most_in_leaf) {
        const auto first = static_cast<uint>(items.data() - tree.order.data());
        tree.nodes[node].items = first << LEAF_COUNT_BITS | static_cast<uint>(items.size());
    } else {
        const size_t lower = cut(boxes, items, depth);
        grow(tree, boxes, items.first(lower), most_in_leaf, depth + 1);
        grow(tree, boxes, items.subspan(lower), most_in_leaf, depth + 1);
    }
    tree.nodes[node].after = static_cast<uint>(tree.nodes.size());
}

}  // namespace

void BoxTree::build(std::span<const Box> boxes, uint32_t most_in_leaf) {
    nodes.clear();
    order.resize(boxes.size());
    std::iota(order.begin(), order.end(), 0U);
    if (!boxes.empty()) grow(*this, boxes, order, most_in_leaf, 0);
}

}  // namespace brasa::render

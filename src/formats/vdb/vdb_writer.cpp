#include "formats/vdb/vdb_writer.hpp"

#include <blosc.h>
#include <fmt/format.h>
#include <half.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "formats/checksum.hpp"
#include "formats/parallel.hpp"
#include "formats/vdb/vdb_input.hpp"

namespace brasa::formats {
namespace {

using Leaf = BakedGrid::Leaf;
using Leaves = std::span<const Leaf* const>;

/// A node's side is 2^bits of its children, each of which is 2^child_bits voxels wide.
struct Level {
    int bits, child_bits;

    /// A voxel's place among the children of its node.
    [[nodiscard]] uint32_t index_of(const glm::ivec3& voxel) const {
        const glm::uvec3 own = (voxel >> child_bits) & ((1 << bits) - 1);
        return own.x << (2 * bits) | own.y << bits | own.z;
    }
};
constexpr std::array<Level, 2> levels{{{5, 7}, {4, 3}}};

std::array<int32_t, 3> root_key(const glm::ivec3& voxel) {
    const glm::ivec3 key = voxel & -(1 << (levels[0].bits + levels[0].child_bits));
    return {key.x, key.y, key.z};
}

template <typename Value>
std::string_view bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename Value>
std::string_view bytes_of(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

void put(std::string& out, const auto&... values) {
    (out.append(bytes_of(values)), ...);
}

void put_text(std::string& out, std::string_view text) {
    put(out, static_cast<uint32_t>(text.size()));
    out += text;
}

struct Entry {
    std::string_view type;
    std::string bytes;
};
using Entries = std::map<std::string, Entry>;

void put_metadata(std::string& out, const VdbMetadata& texts, Entries entries = {}) {
    for (const auto& [name, text] : texts) entries[name] = {"string", text};
    put(out, static_cast<uint32_t>(entries.size()));
    for (const auto& [name, entry] : entries) {
        for (const std::string_view text : {std::string_view(name), entry.type, std::string_view(entry.bytes)})
            put_text(out, text);
    }
}

/// With OpenVDB's own settings. A length that is not positive means that the bytes are stored as they are.
void put_chunk(std::string& out, std::string_view bytes) {
    std::string packed(bytes.size() + BLOSC_MAX_OVERHEAD, '\0');
    const int size = blosc_compress_ctx(9, BLOSC_SHUFFLE, sizeof(float), bytes.size(), bytes.data(), packed.data(),
                                        packed.size(), BLOSC_LZ4_COMPNAME, bytes.size(), 1);
    const bool shrinks = size > 0 && size < std::ssize(bytes);
    put(out, shrinks ? int64_t{size} : -int64_t{std::ssize(bytes)});
    out += shrinks ? std::string_view(packed).substr(0, static_cast<size_t>(size)) : bytes;
}

void put_numbers(std::string& out, const std::vector<float>& numbers, bool half) {
    if (!half) return put_chunk(out, bytes_of(numbers));
    if (!numbers.empty()) put_chunk(out, bytes_of(std::vector<Imath::half>(numbers.begin(), numbers.end())));
}

std::string encode_values(const Leaf& leaf, const BakedGrid& grid) {
    std::string out;
    const bool has_negative = leaf.negative != Leaf::Mask{};
    put(out, leaf.active, has_negative ? VdbInactive::choice_of_backgrounds : VdbInactive::background);
    for (size_t word = 0; has_negative && word < leaf.active.size(); ++word)
        put(out, ~(leaf.negative[word] | leaf.active[word]));
    std::vector<float> numbers;
    numbers.reserve(leaf.values.size());
    for (size_t i = 0; i < VdbLeaf::voxels; ++i) {
        if (Leaf::has(leaf.active, i))
            std::copy_n(&leaf.values[i * grid.components], grid.components, std::back_inserter(numbers));
    }
    put_numbers(out, numbers, grid.half);
    return out;
}

/// Cuts the leaves into runs that have one key.
std::vector<Leaves> runs_of(Leaves leaves, const auto& key_of) {
    std::vector<Leaves> runs;
    while (!leaves.empty()) {
        const auto key = key_of(leaves.front()->origin);
        const auto end = std::ranges::find_if(leaves, [&](const Leaf* leaf) { return key_of(leaf->origin) != key; });
        runs.emplace_back(leaves.begin(), end);
        leaves = {end, leaves.end()};
    }
    return runs;
}

void put_node(std::string& out, Leaves leaves, size_t depth, bool half) {
    if (depth == levels.size()) return put(out, leaves.front()->active);
    const Level level = levels.at(depth);
    const std::vector<Leaves> children =
        runs_of(leaves, [&](const glm::ivec3& voxel) { return level.index_of(voxel); });
    const std::vector<uint64_t> no_tiles(size_t{1} << (3 * level.bits - 6));
    std::vector<uint64_t> has_child = no_tiles;
    for (const Leaves child : children) {
        const uint32_t index = level.index_of(child.front()->origin);
        has_child[index / 64] |= uint64_t{1} << (index % 64);
    }
    put(out, has_child, no_tiles, VdbInactive::background);
    put_numbers(out, {}, half);
    for (const Leaves child : children) put_node(out, child, depth + 1, half);
}

void put_topology(std::string& out, const BakedGrid& grid, Leaves leaves) {
    constexpr int32_t buffers = 1, tiles = 0;
    const float background = grid.half ? float{Imath::half(grid.background)} : grid.background;
    const std::vector<Leaves> children = runs_of(leaves, root_key);
    put(out, buffers, std::vector(grid.components, background), tiles, static_cast<uint32_t>(children.size()));
    for (const Leaves child : children) {
        put(out, root_key(child.front()->origin));
        put_node(out, child, 0, grid.half);
    }
}

/// Readers such as Blender's take a grid's bounds from these, without loading its voxels.
Entries describe(const BakedGrid& grid) {
    glm::ivec3 low(std::numeric_limits<int>::max()), high(std::numeric_limits<int>::min());
    int64_t count = 0;
    for (const auto& leaf : grid.leaves) {
        for (size_t x = 0; x < leaf->active.size(); ++x) {
            for (uint64_t bits = leaf->active[x]; bits != 0; bits &= bits - 1, ++count) {
                const glm::ivec3 voxel =
                    leaf->origin + glm::ivec3(x, std::countr_zero(bits) / 8, std::countr_zero(bits) % 8);
                low = glm::min(low, voxel);
                high = glm::max(high, voxel);
            }
        }
    }
    const auto memory = static_cast<int64_t>(grid.leaves.size() * grid.components * VdbLeaf::voxels * sizeof(float));
    return {{"name", {"string", grid.name}},
            {"file_bbox_min", {"vec3i", std::string(bytes_of(low))}},
            {"file_bbox_max", {"vec3i", std::string(bytes_of(high))}},
            {"file_compression", {"string", "blosc + active values"}},
            {"file_mem_bytes", {"int64", std::string(bytes_of(memory))}},
            {"file_voxel_count", {"int64", std::string(bytes_of(count))}},
            {"is_saved_as_half_float", {"bool", std::string(bytes_of(grid.half))}}};
}

void put_grid(std::string& out, const BakedGrid& grid) {
    std::vector<const Leaf*> leaves(grid.leaves.size());
    std::ranges::transform(grid.leaves, leaves.begin(), [](const auto& leaf) { return leaf.get(); });
    std::ranges::sort(leaves, {}, [](const Leaf* leaf) {
        return std::tuple(root_key(leaf->origin), levels[0].index_of(leaf->origin), levels[1].index_of(leaf->origin));
    });
    std::vector<std::string> values(leaves.size());
    in_parallel(leaves.size(), [&](size_t i) { values[i] = encode_values(*leaves[i], grid); });

    put_text(out, grid.name);
    put_text(out,
             fmt::format("Tree_{}_5_4_3{}", grid.components == 1 ? "float" : "vec3s", grid.half ? "_HalfFloat" : ""));
    put_text(out, "");  // no other grid's tree is shared
    std::array<uint64_t, 3> offsets{};
    const size_t offsets_at = out.size();
    put(out, offsets);
    offsets[0] = out.size();
    put(out, vdb_active_only_flag | vdb_blosc_flag);
    put_metadata(out, grid.metadata, describe(grid));
    put_text(out, "UniformScaleTranslateMap");
    const glm::dvec3 size(grid.voxel_size), inverse = 1.0 / size;
    put(out, grid.origin, size, size, inverse, inverse * inverse, inverse / 2.0);
    put_topology(out, grid, leaves);
    offsets[1] = out.size();
    for (const std::string& leaf : values) out += leaf;
    offsets[2] = out.size();
    std::memcpy(&out[offsets_at], offsets.data(), sizeof offsets);
}

/// Readers tell by it whether a file has changed, so it follows from the contents.
std::string uuid_of(std::string_view contents) {
    std::string digits;
    uint32_t sum = 0;
    for (size_t part = 0, first = 0; part < 4; ++part) {
        const size_t end = contents.size() * (part + 1) / 4;
        sum = checksum(std::as_bytes(std::span(contents.substr(first, end - first))), sum);
        digits += fmt::format("{:08x}", sum);
        first = end;
    }
    for (const size_t dash : {8, 13, 18, 23}) digits.insert(dash, "-");
    return digits;
}

}  // namespace

std::string encode_vdb(const std::vector<BakedGrid>& grids, const VdbMetadata& metadata) {
    constexpr uint32_t format = 224;
    constexpr std::array<uint32_t, 2> library_version{10, 0};
    constexpr bool has_offsets = true;
    std::string out(vdb_magic);
    put(out, format, library_version, has_offsets);
    const size_t uuid_at = out.size();
    out.append(vdb_uuid_bytes, ' ');
    put_metadata(out, metadata);
    put(out, static_cast<uint32_t>(grids.size()));
    for (const BakedGrid& grid : grids) put_grid(out, grid);
    out.replace(uuid_at, vdb_uuid_bytes, uuid_of(out));
    return out;
}

}  // namespace brasa::formats

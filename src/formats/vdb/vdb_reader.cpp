// A VDB file's header, and each grid's name, metadata and transform.
#include "formats/vdb/vdb_reader.hpp"

#include <algorithm>
#include <cmath>

#include "formats/vdb/nano_vdb.hpp"
#include "scene/names.hpp"

namespace brasa::formats {
namespace {

using Number = VdbEncoding::Number;

constexpr uint32_t oldest_version = 222, newest_version = 225;
constexpr uint32_t most_entries = 65536;
constexpr uint32_t longest_text = 65536;

std::string read_name(VdbInput& input) {
    const auto length = input.read<uint32_t>();
    if (length > longest_text) input.damaged("a name is too long");
    return input.read_text(length);
}

/// Returns whether grids say where they end.
bool read_header(VdbInput& input) {
    const std::string start = input.read_text(std::min<uint64_t>(input.size(), 32));
    if (start.starts_with("version https://git-lfs")) {
        input.refuse("it is a Git LFS pointer, not a VDB file; `git lfs pull` fetches the data");
    }
    if (!vdb_magic.starts_with(start.substr(0, vdb_magic.size()))) input.refuse("it is not a VDB file");
    input.seek(vdb_magic.size());
    const auto version = input.read<uint32_t>();
    if (version < oldest_version || version > newest_version) {
        input.refuse(
            fmt::format("its format version is {}, and Brasa reads {} to {}", version, oldest_version, newest_version));
    }
    constexpr size_t library_version_bytes = 8;
    input.skip(library_version_bytes);
    const bool has_offsets = input.read<uint8_t>() != 0;
    input.skip(vdb_uuid_bytes);
    return has_offsets;
}

VdbMetadata read_metadata(VdbInput& input) {
    const auto count = input.read<uint32_t>();
    if (count > most_entries) input.damaged("there is too much metadata");
    VdbMetadata metadata;
    for (uint32_t i = 0; i < count; ++i) {
        std::string& value = metadata[read_name(input)];
        const bool is_text = read_name(input) == "string";
        const auto length = input.read<uint32_t>();
        if (is_text && length <= longest_text) {
            value = input.read_text(length);
        } else {
            input.skip(length);
        }
    }
    return metadata;
}

glm::dmat4 read_linear_map(VdbInput& input, const std::string& kind) {
    if (kind == "AffineMap" || kind == "UnitaryMap") return input.read<glm::dmat4>();
    const bool shifts = kind == "TranslationMap" || kind == "ScaleTranslateMap" || kind == "UniformScaleTranslateMap";
    if (!shifts && kind != "ScaleMap" && kind != "UniformScaleMap") {
        input.refuse(fmt::format("a grid has an unknown kind of transform, {}", scene::quote(kind)));
    }
    glm::dmat4 map(1);
    if (shifts) map[3] = glm::dvec4(input.read<glm::dvec3>(), 1);
    if (kind == "TranslationMap") return map;
    for (int axis = 0; axis < 3; ++axis) map[axis][axis] = input.read<double>();
    input.skip(4 * sizeof(glm::dvec3));  // figures that follow from the scale
    return map;
}

/// Returns why it cannot be drawn, or nothing.
std::string read_transform(VdbInput& input, VdbGridInfo& grid) {
    std::string kind = read_name(input);
    const bool frustum = kind == "NonlinearFrustumMap";
    glm::dvec3 near_voxel(1);
    if (frustum) {
        const auto [low, high] = input.read<std::array<glm::dvec3, 2>>();
        const auto [taper, depth] = input.read<std::array<double, 2>>();
        near_voxel = {1 / (high.x - low.x), 1 / (high.x - low.x), depth / (high.z - low.z)};
        kind = read_name(input);
    }
    grid.index_to_world = read_linear_map(input, kind);
    for (int axis = 0; axis < 3; ++axis) {
        grid.voxel_size[axis] = glm::length(glm::dvec3(grid.index_to_world[axis])) * near_voxel[axis];
    }
    return frustum ? "its transform is a frustum, which is not linear" : transform_problem(grid);
}

/// From a name such as "Tree_float_5_4_3_HalfFloat". Returns why it cannot be drawn, or nothing.
std::string read_tree_type(std::string_view name, VdbGridInfo& grid) {
    struct Type {
        std::string_view name;
        Number number;
        size_t components;
    };
    constexpr auto types = std::to_array<Type>({{"half", Number::f16, 1},
                                                {"float", Number::f32, 1},
                                                {"double", Number::f64, 1},
                                                {"int32", Number::i32, 1},
                                                {"int64", Number::i64, 1},
                                                {"vec3s", Number::f32, 3},
                                                {"vec3d", Number::f64, 3},
                                                {"vec3i", Number::i32, 3},
                                                {"bool", Number::boolean, 1},
                                                {"mask", Number::mask, 1},
                                                {"ptdataidx32", Number::points, 1},
                                                {"ptidx32", Number::points, 1}});
    constexpr std::string_view prefix = "Tree_", half_suffix = "_HalfFloat";
    const bool half = name.ends_with(half_suffix);
    if (half) name.remove_suffix(half_suffix.size());
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    grid.type = name.substr(0, name.find('_'));
    const std::string_view shape = name.substr(std::min(name.size(), grid.type.size() + 1));

    VdbEncoding& encoding = grid.encoding;
    if (const auto* type = std::ranges::find(types, grid.type, &Type::name); type != types.end()) {
        encoding.number = type->number;
        encoding.components = type->components;
    }
    encoding.half = half && (encoding.number == Number::f32 || encoding.number == Number::f64);
    for (size_t i = 0; i < shape.size(); i += 2) {
        const bool one_digit = i + 1 == shape.size() || shape[i + 1] == '_';
        encoding.levels.push_back(one_digit ? shape[i] - '0' : 0);
    }
    if (encoding.number == Number::points) return "it holds only points";
    if (encoding.number != Number::f32 && encoding.number != Number::f16) {
        return fmt::format("its values are of type {}, not half, float or vec3s", scene::quote(grid.type));
    }
    return shape == "5_4_3" ? "" : fmt::format("its tree is {}, not 5_4_3", scene::quote(shape));
}

class GridLister {
public:
    GridLister(VdbInput& input, bool has_offsets) : input_(input), has_offsets_(has_offsets) {}

    std::vector<VdbGridInfo> run() {
        const auto count = input_.read<uint32_t>();
        if (count == 0) input_.refuse("it holds no grids");
        if (count > most_vdb_grids)
            input_.refuse(fmt::format("it claims {} grids, and the limit is {}", count, most_vdb_grids));
        for (uint32_t i = 0; i < count; ++i) grids_.push_back(read_grid());
        return std::move(grids_);
    }

private:
    VdbGridInfo read_grid() {
        VdbGridInfo grid;
        const std::string unique_name = read_name(input_);
        grid.name = unique_name.substr(0, unique_name.find('\x1e'));  // a number follows where names repeat
        grid.problem = read_tree_type(read_name(input_), grid);
        const std::string parent = read_name(input_);
        const auto [start, leaves, end] = input_.read<std::array<uint64_t, 3>>();
        if (has_offsets_) check_offsets(grid, start, end);

        grid.encoding.compression = input_.read<uint32_t>();
        grid.metadata = read_metadata(input_);
        const auto grid_class = grid.metadata.find("class");
        grid.grid_class = grid_class == grid.metadata.end() ? "unknown" : grid_class->second;
        const std::string transform_fault = read_transform(input_, grid);
        if (grid.problem.empty()) grid.problem = transform_fault;
        if (has_offsets_ && input_.position() > end) input_.damaged("a grid does not end where it says");

        if (parent.empty()) {
            grid.encoding.start = input_.position();
            grid.encoding.end = has_offsets_ ? end : 0;
            pass_tree(grid);
        } else {
            share_tree(grid, parent);
        }
        if (has_offsets_) input_.seek(end);
        unique_names_.push_back(unique_name);
        return grid;
    }

    void check_offsets(const VdbGridInfo& grid, uint64_t start, uint64_t end) const {
        // A writer fills the offsets in after the grid.
        if (start == 0 && end == 0) input_.refuse("it is cut short: its writer did not finish it");
        if (start != input_.position()) input_.damaged("a grid does not start where it says");
        if (end <= input_.size()) return;
        input_.refuse(fmt::format("it is cut short: it ends at byte {}, and grid {} at byte {}", input_.size(),
                                  scene::quote(grid.name), end));
    }

    void pass_tree(VdbGridInfo& grid) {
        const bool walkable = grid.encoding.can_be_walked();
        if (walkable) grid.background = read_background(input_, grid.encoding);
        if (has_offsets_) return;
        if (!walkable || grid.encoding.number == Number::points) {
            input_.refuse(fmt::format("it has no grid offsets, so grid {} cannot be skipped, and {}",
                                      scene::quote(grid.name), grid.problem));
        }
        read_tree(input_, grid.encoding, nullptr);
    }

    void share_tree(VdbGridInfo& grid, const std::string& parent) const {
        const auto found = std::ranges::find(unique_names_, parent);
        if (found == unique_names_.end()) input_.damaged("a grid shares the tree of one that is not there");
        const VdbGridInfo& owner = grids_[static_cast<size_t>(found - unique_names_.begin())];
        if (owner.type != grid.type || owner.encoding.levels != grid.encoding.levels) {
            input_.damaged("a grid shares a tree of another type");
        }
        grid.encoding = owner.encoding;
        grid.background = owner.background;
    }

    VdbInput& input_;
    bool has_offsets_;
    std::vector<VdbGridInfo> grids_;
    std::vector<std::string> unique_names_;
};

void add_cube(VdbStatistics& all, const glm::ivec3& origin, int side, const glm::vec3& value) {
    const uint64_t voxels = uint64_t{1} * side * side * side;
    all.box_min = all.active_voxels == 0 ? origin : glm::min(all.box_min, origin);
    all.box_max = all.active_voxels == 0 ? origin + (side - 1) : glm::max(all.box_max, origin + (side - 1));
    all.active_voxels += voxels;
    if (!std::isfinite(value.x) || !std::isfinite(value.y) || !std::isfinite(value.z)) {
        all.non_finite_voxels += voxels;
        return;
    }
    all.min = all.has_values ? glm::min(all.min, value) : value;
    all.max = all.has_values ? glm::max(all.max, value) : value;
    all.has_values = true;
}

}  // namespace

std::string transform_problem(const VdbGridInfo& grid) {
    const glm::dmat4& map = grid.index_to_world;
    for (int axis = 0; axis < 3; ++axis) {
        const bool sane = grid.voxel_size[axis] > 1e-9 && grid.voxel_size[axis] < 1e9 && std::abs(map[3][axis]) < 1e12;
        if (!sane) return "its transform is degenerate or out of range";
    }
    if (glm::dvec4(map[0].w, map[1].w, map[2].w, map[3].w) != glm::dvec4(0, 0, 0, 1)) {
        return "its transform is not linear";
    }
    for (int axis = 0; axis < 3; ++axis) {
        const double slant = glm::dot(glm::normalize(map[axis]), glm::normalize(map[(axis + 1) % 3]));
        if (std::abs(slant) > 1e-4) return "its transform is sheared";
    }
    return {};
}

VdbReader::VdbReader(const std::filesystem::path& path) : input_(std::make_unique<VdbInput>(path)) {
    if (is_nano_vdb(*input_)) {
        grids_ = list_nano_grids(*input_);
        return;
    }
    const bool has_offsets = read_header(*input_);
    metadata_ = read_metadata(*input_);
    grids_ = GridLister(*input_, has_offsets).run();
}

VdbReader::~VdbReader() = default;

std::string VdbReader::read(size_t grid, const VdbVisitor& visitor) {
    const VdbGridInfo& info = grids_.at(grid);
    if (!info.encoding.can_be_walked())
        input_->refuse(fmt::format("grid {}: {}", scene::quote(info.name), info.problem));
    if (info.encoding.nano_bytes == 0) return read_tree(*input_, info.encoding, &visitor);
    read_nano_grid(*input_, info.encoding, visitor);
    return {};
}

void VdbReader::read_to_draw(size_t grid, const VdbVisitor& visitor) {
    const VdbGridInfo& info = grids_.at(grid);
    const std::string problem = info.problem.empty() ? read(grid, visitor) : info.problem;
    if (!problem.empty()) input_->refuse(fmt::format("grid {}: {}", scene::quote(info.name), problem));
}

VdbFacts inspect_vdb(const std::filesystem::path& path) {
    VdbReader reader(path);
    VdbFacts facts{.metadata = reader.metadata()};
    std::map<uint64_t, std::pair<VdbStatistics, std::string>> trees;  // by their start, as grids may share one
    for (const VdbGridInfo& info : reader.grids()) {
        VdbGridFacts& grid = facts.grids.emplace_back(VdbGridFacts{info});
        if (!info.encoding.can_be_walked()) continue;
        const auto [tree, fresh] = trees.try_emplace(info.encoding.start);
        VdbStatistics& all = tree->second.first;
        const auto add_leaf = [&](const VdbLeaf& leaf) {
            for (size_t i = 0; i < VdbLeaf::voxels; ++i) {
                if (!leaf.is_active(i)) continue;
                add_cube(all, leaf.voxel(i), 1, {leaf.values[0][i], leaf.values[1][i], leaf.values[2][i]});
            }
        };
        const auto add_tile = [&](const VdbTile& tile) {
            if (tile.active) add_cube(all, tile.origin, tile.side, tile.value);
        };
        if (fresh) tree->second.second = reader.read(facts.grids.size() - 1, {add_leaf, add_tile});
        all.has_values = all.has_values && info.encoding.number != Number::points;
        grid.statistics = all;
        if (grid.info.problem.empty()) grid.info.problem = tree->second.second;
    }
    return facts;
}

}  // namespace brasa::formats

#include "grid/grid.hpp"

#include <algorithm>
#include <bit>

#include "library_kernels.hpp"

namespace brasa::grid {
namespace {

// Every device with the features that we need allows 3D images this long.
constexpr int atlas_texels = 2048;

uint64_t atlas_tiles_along(int detail) {
    return static_cast<uint64_t>((atlas_texels - ATLAS_INSET) / (BRICK_SIDE * detail + 2));
}

/// An atlas's width and height, as powers of two: the least that hold `bricks`, so that little is lost to rounding.
glm::u64vec2 atlas_layer(uint64_t bricks, int detail) {
    const uint64_t along = atlas_tiles_along(detail);
    glm::u64vec2 layer{1, 1};
    while (layer.x * layer.y * along < bricks && 2 * layer.y <= along) (layer.x == layer.y ? layer.x : layer.y) *= 2;
    return layer;
}

}  // namespace

GridShape GridShape::dense(ivec3 box, int detail, uint32_t region) {
    const ivec3 tiles = (box + BRICK_SIDE - 1) / BRICK_SIDE;
    const glm::u64vec3 wide(tiles);
    const auto capacity = static_cast<uint32_t>(std::min<uint64_t>(wide.x * wide.y * wide.z, UINT32_MAX));
    return {.pooled = false, .detail = detail, .capacity = capacity, .tiles = tiles, .box = box, .region = region};
}

GridShape GridShape::pool(const gpu::Device& device, uint64_t bricks, int detail) {
    bricks = std::min({bricks, uint64_t{most_bricks}, device.backend().max_buffer_bytes / Grid::solid_bytes_per_brick});
    const glm::u64vec2 layer = atlas_layer(bricks, detail);
    const uint64_t layers = std::min(bricks / (layer.x * layer.y), atlas_tiles_along(detail));
    const auto capacity = static_cast<uint32_t>(layer.x * layer.y * layers);
    return {.pooled = true,
            .detail = detail,
            .capacity = capacity,
            .budget = capacity,
            .tiles = ivec3(layer.x, layer.y, layers)};
}

uint64_t GridShape::whole_atlas(uint64_t wanted, int detail) {
    const glm::u64vec2 layer = atlas_layer(wanted, detail);
    const uint64_t area = layer.x * layer.y;
    return (wanted + area - 1) / area * area;
}

uint32_t GridShape::layers_per_group() const {
    return most() <= 128 ? 4 : most() <= 512 ? 8 : BRICK_SIDE;
}

glm::uvec3 GridShape::field_size(int scale) const {
    return {pooled ? tiles * (BRICK_SIDE * scale + 2) + ATLAS_INSET : box * scale};
}

Grid::Grid(gpu::Device& device, const GridShape& shape)
    : device_(device),
      shape_(shape),
      table_size_(shape.pooled ? std::bit_ceil(2 * shape.capacity) : 1),
      live_(device, gpu::persistent("live bricks"), sizeof(LiveHeader) + sizeof(ivec4) * shape.capacity),
      owners_(device, gpu::persistent("brick owners"), sizeof(ivec4) * shape.capacity),
      neighbours_(device, gpu::persistent("brick neighbours"), sizeof(int) * 27 * shape.capacity),
      table_(device, gpu::persistent("brick table"), sizeof(uint) * table_size_),
      cells_(device, gpu::persistent("cells"), uint64_t{BRICK_VOXELS} * shape.capacity),
      states_(device, gpu::persistent("brick states"), sizeof(BrickState) * shape.capacity),
      census_(device, gpu::persistent("census"), sizeof(Census) * MAX_REGIONS) {
    if (shape.pooled) {
        awake_ = gpu::Buffer(device, gpu::scratch("awake bricks"), live_.size());
        list_awake_ = kernel(spirv::list_awake);
        move_bricks_ = device.kernel(spirv::move_bricks);
        move_tiles_ = device.kernel(spirv::move_tiles);
    } else {
        lay_out_box_ = kernel(spirv::lay_out_box);
    }
}

gpu::Kernel Grid::kernel(gpu::Spirv code, unsigned options, uint32_t choice) const {
    gpu::Constants constants{};
    constants[CONSTANT_BRICKS] = shape_.pooled ? 1 : 0;
    constants[CONSTANT_DETAIL] = static_cast<uint32_t>(shape_.detail);
    constants[CONSTANT_MINMAX] = device_.has(BRASA_BACKEND_MINMAX_SAMPLERS) ? 1 : 0;
    constants[CONSTANT_SOLIDS] = (options & with_solids) != 0 ? 1 : 0;
    constants[CONSTANT_WIDE_GROUP] = device_.widest_group();
    if ((options & fitted_group) != 0)
        constants[CONSTANT_WIDE_GROUP] = std::clamp(std::bit_ceil(shape_.most()) / 2, 32U, device_.widest_group());
    constants[CONSTANT_SWITCH] = (options & switched_on) != 0 ? 1 : choice;
    constants[CONSTANT_LIQUID] = shape_.liquid ? 1 : 0;
    constants[CONSTANT_RICH] = (options & rich) != 0 ? 1 : 0;
    if ((options & split_bricks) != 0) constants[CONSTANT_LAYERS] = shape_.layers_per_group();
    return device_.kernel(code, constants);
}

gpu::Buffer Grid::make_solids() const {
    return {device_, gpu::persistent("solid faces"), solid_bytes_per_brick * shape_.capacity};
}

void Grid::clear(const gpu::Commands& commands) const {
    for (const gpu::Buffer* zeroed : {&live_, &table_, &states_, &census_}) commands.fill(*zeroed, 0);
    commands.fill(owners_, NOBODY);
    commands.fill(neighbours_, NOBODY);
}

void Grid::bind(const gpu::Commands& commands, uint32_t step, float dt) const {
    using gpu::buffer;
    // Kernels without solids never read that slot, but it must hold something.
    commands.bind({buffer(SLOT_LIVE, listed()), buffer(SLOT_OWNERS, owners_), buffer(SLOT_NEIGHBOURS, neighbours_),
                   buffer(SLOT_TABLE, table_), buffer(SLOT_CELLS, cells_), buffer(SLOT_STATES, states_),
                   buffer(SLOT_SOLIDS, solids_ ? solids_ : table_)});
    commands.push(GridArgs{.velocity_texel = 1.0F / vec3(shape_.field_size(1)),
                           .step = step,
                           .scalar_texel = 1.0F / vec3(shape_.field_size(shape_.detail)),
                           .capacity = shape_.capacity,
                           .tiles = shape_.tiles,
                           .table_mask = table_size_ - 1,
                           .dt = dt,
                           .region = shape_.region});
}

void Grid::take_bricks(const gpu::Commands& commands, const Grid& other, const gpu::Buffer& their_pressure,
                       const gpu::Buffer& our_pressure, uint32_t step) const {
    using gpu::buffer;
    commands.full_barrier();
    clear(commands);
    commands.full_barrier();
    commands.copy(other.census_, census_);
    commands.full_barrier();
    bind(commands, step, 0);
    commands.bind({buffer(0, other.live_), buffer(1, other.states_), buffer(2, other.cells_), buffer(3, their_pressure),
                   buffer(4, our_pressure), buffer(5, census_)});
    commands.dispatch(move_bricks_, {other.shape_.capacity, 1, 1});
}

void Grid::take_field(const gpu::Commands& commands, const Grid& other, const gpu::Image& theirs,
                      const gpu::Image& ours, int scale) const {
    commands.bind({gpu::buffer(0, other.live_), gpu::sampled(0, theirs), gpu::storage(0, ours)});
    commands.push(ivec4(other.shape_.tiles, scale), PASS_ARGS_OFFSET);
    commands.dispatch(move_tiles_, {std::min(other.shape_.capacity, shape_.capacity), 1, 1});
}

void Grid::lay_out_box(const gpu::Commands& commands) const {
    commands.bind({gpu::buffer(0, census_)});
    commands.dispatch(lay_out_box_, {gpu::groups_for(shape_.capacity, 64), 1, 1});
}

void Grid::hide_resting(const gpu::Commands& commands) {
    commands.bind({gpu::buffer(0, awake_)});
    commands.dispatch(list_awake_, {1, 1, 1}, gpu::Then::wait_for_counts);
    hides_resting_ = true;
    commands.bind({gpu::buffer(SLOT_LIVE, awake_)});
}

void Grid::for_each_brick(const gpu::Commands& commands, gpu::Kernel kernel, uint32_t groups, gpu::Then then) const {
    if (shape_.pooled) {
        commands.dispatch_indirect(kernel, listed(), sizeof(uvec4) * static_cast<size_t>(std::countr_zero(groups)),
                                   then);
    } else {
        commands.dispatch(kernel, {groups, shape_.capacity, 1}, then);
    }
}

}  // namespace brasa::grid

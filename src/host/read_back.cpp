#include "host/read_back.hpp"

#include <algorithm>
#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <optional>

#include "base/defs.hpp"
#include "brasa/brasa.hpp"
#include "host/buffer.hpp"
#include "host/device.hpp"
#include "host/runner.hpp"
#include "voxels/carry.hpp"

namespace brasa::host {
namespace {

using glm::ivec3;
using voxels::Block, voxels::voxel_count, voxels::VoxelFrame;

constexpr int side = BRASA_BRICK_SIDE;
constexpr size_t cell_bytes = size_t{side} * side * side;

/// Keeps a buffer that is large enough. A new one gets room to spare if the old was outgrown.
const HostBuffer& reserve(Device& device, std::optional<HostBuffer>& buffer, size_t bytes) {
    if (!buffer || buffer->bytes().size() < bytes) buffer.emplace(device, buffer ? bytes + bytes / 4 : bytes);
    return *buffer;
}

std::vector<OwnedBrick> read_bricks(Device& device, const brasa_gas_storage& fields, const HostBuffer& copy) {
    device.run_own([&](const gpu::Commands& commands) {
        commands.full_barrier();
        commands.read_back(fields.bricks, copy.resource(),
                           gpu::BufferCopy{.bytes = sizeof(brasa_brick) * fields.brick_count});
    });
    std::vector<OwnedBrick> owned;
    for (uint32_t slot = 0; slot < fields.brick_count; ++slot) {
        brasa_brick brick{};
        std::memcpy(&brick, &copy.bytes()[sizeof brick * slot], sizeof brick);
        if (brick.gas == fields.gas_index) owned.push_back({glm::make_vec3(brick.first_voxel), slot});
    }
    std::ranges::sort(owned, {},
                      [](const OwnedBrick& brick) { return std::tuple(brick.first.z, brick.first.y, brick.first.x); });
    return owned;
}

/// The blocks, still empty and without the lattice's offset.
std::vector<Block> outline_blocks(const brasa_gas_storage& fields, std::span<const OwnedBrick> bricks) {
    const ivec3 box_min = glm::make_vec3(fields.box_min);
    const ivec3 box_end = glm::make_vec3(fields.box_end);
    if (fields.storage == BRASA_STORAGE_DENSE) return {{.first = box_min, .size = box_end - box_min}};
    std::vector<Block> blocks;
    for (const OwnedBrick& brick : bricks) {
        const ivec3 first = glm::max(brick.first, box_min);
        blocks.push_back({.first = first, .size = glm::min(brick.first + side, box_end) - first});
    }
    return blocks;
}

/// One copy for each block. They start at `bytes` in the buffer, and advance it.
std::vector<brasa_image_region> plan_copies(const brasa_gas_storage& fields, std::span<const OwnedBrick> bricks,
                                            std::span<const Block> blocks, int scale, size_t& bytes) {
    std::vector<brasa_image_region> copies;
    for (size_t i = 0; i < blocks.size(); ++i) {
        ivec3 texel(0);
        if (fields.storage == BRASA_STORAGE_BRICKS) {
            texel = first_texel_of(fields, bricks[i].slot, scale) + (blocks[i].first - bricks[i].first) * scale;
        }
        const glm::uvec3 size(blocks[i].size * scale);
        const glm::uvec3 first(texel);
        copies.push_back({{first.x, first.y, first.z}, {size.x, size.y, size.z}, bytes});
        bytes += sizeof(voxels::Texel) * voxel_count(size);
    }
    return copies;
}

std::vector<voxels::Texel> texels_of(const brasa_image_region& copy, std::span<const std::byte> bytes) {
    const auto* first = reinterpret_cast<const voxels::Texel*>(&bytes[copy.offset]);
    return {first, first + voxel_count(ivec3(glm::make_vec3(copy.size)))};
}

void place_cells(std::span<const std::byte> cells, ivec3 brick_first, Block& block) {
    block.cells.resize(voxel_count(block.size));
    const ivec3 low = glm::max(brick_first, block.first);
    const ivec3 end = glm::min(brick_first + side, block.first + block.size);
    voxels::for_each_voxel(low, end, [&](const ivec3& voxel) {
        const ivec3 in_brick = voxel - brick_first;
        block.cells[voxels::voxel_index(voxel - block.first, block.size)] =
            static_cast<uint8_t>(cells[voxels::voxel_index({in_brick.z, in_brick.x, in_brick.y}, ivec3(side))]);
    });
}

}  // namespace

std::vector<OwnedBrick> read_bricks(Device& device, const brasa_gas_storage& fields) {
    return read_bricks(device, fields, HostBuffer(device, sizeof(brasa_brick) * fields.brick_count));
}

ivec3 first_texel_of(const brasa_gas_storage& fields, uint32_t slot, int detail) {
    const ivec3 tile(slot % fields.atlas[0], slot / fields.atlas[0] % fields.atlas[1],
                     slot / (fields.atlas[0] * fields.atlas[1]));
    return tile * (side * detail + 2) + 2;
}

struct GasCopy::State {
    Device& device;
    std::optional<HostBuffer> brick_buffer, voxel_buffer;
    brasa_gas_storage fields{};
    std::vector<OwnedBrick> bricks;  ///< whose cells come first in the buffer
    std::vector<Block> outlines;
    std::vector<brasa_image_region> velocity, scalars, dye;
    glm::vec3 smoke_colour{0};
    size_t bytes = 0;
    bool is_dry_box = false;  ///< a liquid before its first step
    std::optional<glm::dmat4> motion;
};

GasCopy::GasCopy(Device& device) : state_(new State{.device = device}) {}

GasCopy::~GasCopy() = default;

void GasCopy::fetch(brasa_context* context, brasa_gas gas) {
    State& own = *state_;
    brasa_gas_storage& fields = own.fields = {.struct_size = sizeof(brasa_gas_storage)};
    check(brasa_get_gas_storage(context, gas, &fields));
    own.bricks = read_bricks(own.device, fields,
                             reserve(own.device, own.brick_buffer, sizeof(brasa_brick) * fields.brick_count));
    own.is_dry_box = false;
    own.motion.reset();
    own.bytes = cell_bytes * own.bricks.size();
    if (own.bricks.empty()) return;

    own.outlines = outline_blocks(fields, own.bricks);
    own.velocity = plan_copies(fields, own.bricks, own.outlines, 1, own.bytes);
    own.scalars = plan_copies(fields, own.bricks, own.outlines, fields.detail, own.bytes);
    if (fields.dye != 0) own.dye = plan_copies(fields, own.bricks, own.outlines, 1, own.bytes);
    const brasa_resource target = reserve(own.device, own.voxel_buffer, own.bytes).resource();
    brasa_backend backend{.struct_size = sizeof backend};
    check(brasa_get_backend(context, &backend));
    gpu::Device images_owner({.backend = &backend});
    own.device.run([&](brasa_commands raw) {
        const gpu::Commands commands(images_owner, raw);
        for (size_t i = 0; i < own.bricks.size(); ++i)
            commands.copy(fields.cells, target, {cell_bytes * own.bricks[i].slot, cell_bytes * i, cell_bytes});
        commands.read_back(target, 0, cell_bytes * own.bricks.size());
        commands.read_back(fields.velocity, target, own.velocity);
        commands.read_back(fields.scalars, target, own.scalars);
        if (fields.dye != 0) commands.read_back(fields.dye, target, own.dye);
    });
}

void GasCopy::fetch(Runner& runner, size_t node) {
    State& own = *state_;
    const brasa_gas_def gas = scene::simulated_box(runner.player().state(node).record);
    own.smoke_colour = glm::make_vec3(gas.smoke_colour);
    if (runner.status(node).age > 0) {
        fetch(runner.context(), runner.player().gas(node));
        own.motion = box_motion(runner, node);
        return;
    }

    // The lattice that it will have.
    const ivec3 box = has_box(gas) ? box_voxels(gas) : ivec3(0);
    glm::dvec3 origin(0);
    if (has_box(gas)) origin = scene::load_vector(gas.position) - glm::dvec3(box) * (0.5 * gas.voxel_size);
    if (!has_box(gas) && gas.walls != 0 && gas.own_floor != 0) origin.y = gas.position[1];
    own.fields = {.detail = gas.detail,
                  .voxel_size = gas.voxel_size,
                  .origin = {origin.x, origin.y, origin.z},
                  .box_end = {box.x, box.y, box.z}};
    own.bricks.clear();
    own.bytes = 0;
    own.is_dry_box = has_box(gas) && runner.scene().nodes[node].is<brasa_liquid_def>();
}

size_t GasCopy::bytes() const {
    return state_->bytes;
}

VoxelFrame GasCopy::unpack() const {
    const State& own = *state_;
    const brasa_gas_storage& fields = own.fields;
    const ivec3 offset = glm::make_vec3(fields.offset);
    VoxelFrame frame{.origin = glm::make_vec3(fields.origin),
                     .voxel_size = fields.voxel_size,
                     .detail = fields.detail,
                     .domain = {glm::make_vec3(fields.box_min) + offset, glm::make_vec3(fields.box_end) + offset},
                     .smoke_colour = own.smoke_colour};
    if (own.bricks.empty() && own.is_dry_box) {
        const size_t count = voxel_count(frame.domain.size());
        const std::vector<voxels::Texel> zeros(count);
        frame.blocks = {
            {.size = frame.domain.size(), .velocity = zeros, .cells = std::vector<uint8_t>(count), .scalars = zeros}};
    }
    if (own.bricks.empty()) return frame;

    const std::span<const std::byte> copied = own.voxel_buffer->bytes();
    frame.blocks = own.outlines;
    for (size_t i = 0; i < own.bricks.size(); ++i) {
        place_cells(copied.subspan(cell_bytes * i), own.bricks[i].first,
                    frame.blocks[fields.storage == BRASA_STORAGE_DENSE ? 0 : i]);
    }
    for (size_t i = 0; i < frame.blocks.size(); ++i) {
        Block& block = frame.blocks[i];
        block.velocity = texels_of(own.velocity[i], copied);
        block.scalars = texels_of(own.scalars[i], copied);
        if (fields.dye != 0) block.dye = texels_of(own.dye[i], copied);
        block.first += offset;
    }
    if (own.motion) return voxels::carried(frame, *own.motion);
    return frame;
}

std::optional<glm::dmat4> box_motion(Runner& runner, size_t node) {
    const scene::NodeState& state = runner.player().state(node);
    if (!runner.scene().nodes[node].is<brasa_liquid_def>() || !has_box(scene::simulated_box(state.record))) return {};
    brasa_gas_storage fields{.struct_size = sizeof fields};
    check(brasa_get_gas_storage(runner.context(), runner.player().gas(node), &fields));
    const glm::dvec3 centre =
        glm::make_vec3(fields.origin) + glm::dvec3(glm::make_vec3(fields.box_end)) * (0.5 * fields.voxel_size);
    const auto [position, rotation] = state.transform;
    if (rotation == glm::dquat(1, 0, 0, 0) && glm::distance(position, centre) < 0.01 * fields.voxel_size) return {};
    return glm::translate(glm::translate(glm::dmat4(1), position) * glm::mat4_cast(rotation), -centre);
}

VoxelFrame read_gas(Device& device, brasa_context* context, brasa_gas gas) {
    GasCopy copy(device);
    copy.fetch(context, gas);
    return copy.unpack();
}

VoxelFrame read_gas(Runner& runner, size_t node) {
    GasCopy copy(runner.device());
    copy.fetch(runner, node);
    return copy.unpack();
}

}  // namespace brasa::host

#include "stage/gas_snapshot.hpp"

#include <algorithm>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>

#include "brasa/brasa.hpp"
#include "stage/buffer.hpp"
#include "stage/device.hpp"

namespace brasa::stage {
namespace {

using glm::ivec3;

constexpr int side = BRASA_BRICK_SIDE;
constexpr size_t cell_bytes = size_t{side} * side * side;

size_t volume(ivec3 size) {
    return static_cast<size_t>(size.x) * static_cast<size_t>(size.y) * static_cast<size_t>(size.z);
}

struct OwnedBrick {
    ivec3 first;
    uint32_t slot;
};

std::vector<OwnedBrick> read_bricks(Device& device, const brasa_gas_fields& fields) {
    const HostBuffer copy(device, sizeof(brasa_brick) * fields.brick_count);
    device.run([&](VkCommandBuffer commands) {
        const VkBufferCopy whole{0, 0, sizeof(brasa_brick) * fields.brick_count};
        vkCmdCopyBuffer(commands, fields.bricks, copy.handle(), 1, &whole);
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
std::vector<GasBlock> outline_blocks(const brasa_gas_fields& fields, std::span<const OwnedBrick> bricks) {
    const ivec3 box_min = glm::make_vec3(fields.box_min);
    const ivec3 box_end = glm::make_vec3(fields.box_end);
    if (fields.storage == BRASA_STORAGE_DENSE) return {{.first = box_min, .size = box_end - box_min}};
    std::vector<GasBlock> blocks;
    for (const OwnedBrick& brick : bricks) {
        const ivec3 first = glm::max(brick.first, box_min);
        blocks.push_back({.first = first, .size = glm::min(brick.first + side, box_end) - first});
    }
    return blocks;
}

void read_field(Device& device, const brasa_gas_fields& fields, std::span<const OwnedBrick> bricks,
                std::span<GasBlock> blocks, std::vector<Texel> GasBlock::*field) {
    const bool is_velocity = field == &GasBlock::velocity;
    const int scale = is_velocity ? 1 : fields.detail;
    std::vector<VkBufferImageCopy> copies;
    size_t bytes = 0;
    for (size_t i = 0; i < blocks.size(); ++i) {
        ivec3 texel(0);
        if (fields.storage == BRASA_STORAGE_BRICKS) {
            const uint32_t slot = bricks[i].slot;
            const ivec3 tile(slot % fields.atlas[0], slot / fields.atlas[0] % fields.atlas[1],
                             slot / (fields.atlas[0] * fields.atlas[1]));
            texel = tile * (side * scale + 2) + 2 + (blocks[i].first - bricks[i].first) * scale;
        }
        const glm::uvec3 size(blocks[i].size * scale);
        copies.push_back({.bufferOffset = bytes,
                          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                          .imageOffset = {texel.x, texel.y, texel.z},
                          .imageExtent = {size.x, size.y, size.z}});
        bytes += sizeof(Texel) * volume(size);
    }
    const HostBuffer copy(device, bytes);
    device.run([&](VkCommandBuffer commands) {
        VkImage image = is_velocity ? fields.velocity : fields.scalars;
        constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        change_layout(commands, image, VK_IMAGE_LAYOUT_GENERAL, readable);
        vkCmdCopyImageToBuffer(commands, image, readable, copy.handle(), static_cast<uint32_t>(copies.size()),
                               copies.data());
        change_layout(commands, image, readable, VK_IMAGE_LAYOUT_GENERAL);
    });
    for (size_t i = 0; i < blocks.size(); ++i) {
        std::vector<Texel>& texels = blocks[i].*field;
        texels.resize(volume(blocks[i].size * scale));
        std::memcpy(texels.data(), &copy.bytes()[copies[i].bufferOffset], sizeof(Texel) * texels.size());
    }
}

void place_cells(std::span<const std::byte> cells, ivec3 brick_first, GasBlock& block) {
    block.cells.resize(volume(block.size));
    const ivec3 low = glm::max(brick_first, block.first);
    const ivec3 end = glm::min(brick_first + side, block.first + block.size);
    for (int z = low.z; z < end.z; ++z) {
        for (int y = low.y; y < end.y; ++y) {
            for (int x = low.x; x < end.x; ++x) {
                const glm::u64vec3 in_brick(ivec3(x, y, z) - brick_first);
                const glm::u64vec3 in_block(ivec3(x, y, z) - block.first);
                const glm::u64vec3 size(block.size);
                block.cells[in_block.x + size.x * (in_block.y + size.y * in_block.z)] =
                    static_cast<uint8_t>(cells[in_brick.z + side * (in_brick.x + side * in_brick.y)]);
            }
        }
    }
}

void read_cells(Device& device, const brasa_gas_fields& fields, std::span<const OwnedBrick> bricks,
                std::span<GasBlock> blocks) {
    std::vector<VkBufferCopy> copies;
    for (const OwnedBrick& brick : bricks)
        copies.push_back({cell_bytes * brick.slot, cell_bytes * copies.size(), cell_bytes});
    const HostBuffer copy(device, cell_bytes * bricks.size());
    device.run([&](VkCommandBuffer commands) {
        vkCmdCopyBuffer(commands, fields.cells, copy.handle(), static_cast<uint32_t>(copies.size()), copies.data());
    });
    for (size_t i = 0; i < bricks.size(); ++i) {
        place_cells(copy.bytes().subspan(cell_bytes * i), bricks[i].first,
                    blocks[fields.storage == BRASA_STORAGE_DENSE ? 0 : i]);
    }
}

}  // namespace

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &change);
}

GasSnapshot read_gas(Device& device, brasa_context* context, brasa_gas gas) {
    brasa_gas_fields fields{.struct_size = sizeof fields};
    check(brasa_get_gas_fields(context, gas, &fields));
    GasSnapshot snapshot{
        .origin = glm::make_vec3(fields.origin), .voxel_size = fields.voxel_size, .detail = fields.detail};
    const std::vector<OwnedBrick> bricks = read_bricks(device, fields);
    if (bricks.empty()) return snapshot;

    snapshot.blocks = outline_blocks(fields, bricks);
    read_field(device, fields, bricks, snapshot.blocks, &GasBlock::velocity);
    read_field(device, fields, bricks, snapshot.blocks, &GasBlock::scalars);
    read_cells(device, fields, bricks, snapshot.blocks);
    for (GasBlock& block : snapshot.blocks) block.first += glm::make_vec3(fields.offset);
    return snapshot;
}

}  // namespace brasa::stage

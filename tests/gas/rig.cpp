#include "gas/rig.hpp"

#include <algorithm>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>

#include "bench/leak.hpp"
#include "support/device.hpp"
#include "support/resources.hpp"

namespace brasa::test {
namespace {

using glm::ivec3;
using Texels = std::vector<voxels::Texel> voxels::Block::*;

constexpr float test_brick_budget = 96;

/// The renderer's pipelines would take most of a short test's time.
brasa_context_def simulation_only() {
    brasa_context_def def = device().context_def();
    def.flags = BRASA_CONTEXT_NO_RENDERER;
    return def;
}

ivec3 place_of(size_t index, ivec3 size) {
    const auto i = static_cast<int>(index);
    return {i % size.x, i / size.x % size.y, i / (size.x * size.y)};
}

void each_texel(const voxels::VoxelFrame& gas, Texels field, int scale, const std::function<void(vec3, vec4)>& visit) {
    const double spacing = static_cast<double>(gas.voxel_size) / scale;
    for (const voxels::Block& block : gas.blocks) {
        for (size_t i = 0; i < (block.*field).size(); ++i) {
            const glm::dvec3 voxel(block.first * scale + place_of(i, block.size * scale));
            visit(vec3(gas.origin + (voxel + 0.5) * spacing), voxels::unpack((block.*field)[i]));
        }
    }
}

vec4 texel_at(const voxels::VoxelFrame& gas, Texels field, int scale, vec3 point) {
    const ivec3 voxel(glm::floor((glm::dvec3(point) - gas.origin) * (scale / static_cast<double>(gas.voxel_size))));
    for (const voxels::Block& block : gas.blocks) {
        const glm::u64vec3 local(glm::i64vec3(voxel - block.first * scale));
        const glm::u64vec3 size(block.size * scale);
        if (glm::all(glm::lessThan(local, size)))
            return voxels::unpack((block.*field)[local.x + size.x * (local.y + size.y * local.z)]);
    }
    return vec4(0);
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &change);
}

}  // namespace

brasa_gas_def box_gas(ivec3 voxels, float voxel_size) {
    brasa_gas_def def = unbounded_gas(voxel_size);
    put(def.size, vec3(voxels) * voxel_size);
    def.position[1] = def.size[1] / 2;
    return def;
}

brasa_gas_def unbounded_gas(float voxel_size) {
    brasa_gas_def def = brasa_default_gas_def();
    def.voxel_size = voxel_size;
    return def;
}

brasa_gas_def inert(brasa_gas_def def) {
    def.cooling = def.smoke_decay = def.expansion = def.buoyancy = def.vorticity = def.turbulence = def.detail_noise =
        0;
    return def;
}

brasa_emitter_def burner(vec3 position, float radius) {
    brasa_emitter_def def = brasa_default_emitter_def();
    put(def.position, position);
    def.radius = radius;
    return def;
}

brasa_emitter_def smoker(vec3 position, float radius) {
    brasa_emitter_def def = burner(position, radius);
    def.fuel = def.noise = 0;
    def.smoke = 1;
    def.temperature = brasa_default_world_def().ambient_temperature;
    return def;
}

brasa_emitter_def smoke_block(vec3 position, vec3 size) {
    brasa_emitter_def def = smoker(position, 1);
    def.shape = BRASA_SHAPE_BOX;
    put(def.size, size);
    def.once = 1;
    return def;
}

brasa_emitter_def coloured(brasa_emitter_def def, vec3 colour) {
    def.own_smoke_colour = 1;
    put(def.smoke_colour, colour);
    return def;
}

brasa_gas_def InEachStorage::air(ivec3 voxels, float voxel_size, int32_t walls) {
    brasa_gas_def def = inert(box_gas(voxels, voxel_size));
    def.storage = GetParam();
    def.faintest = 0;
    def.walls = walls;
    return def;
}

void Fields::each_scalar(const std::function<void(vec3, vec4)>& visit) const {
    each_texel(snapshot, &voxels::Block::scalars, snapshot.detail, visit);
}

void Fields::each_velocity(const std::function<void(vec3, vec3)>& visit) const {
    each_texel(snapshot, &voxels::Block::velocity, 1, [&](vec3 centre, vec4 faces) { visit(centre, faces); });
}

vec4 Fields::scalars_at(vec3 point) const {
    return texel_at(snapshot, &voxels::Block::scalars, snapshot.detail, point);
}

vec3 Fields::velocity_at(vec3 point) const {
    return texel_at(snapshot, &voxels::Block::velocity, 1, point);
}

double Fields::amount(Channel channel, const std::function<bool(vec3)>& where) const {
    double total = 0;
    each_scalar([&](vec3 centre, vec4 scalars) { total += !where || where(centre) ? scalars[channel] : 0; });
    return total * std::pow(static_cast<double>(snapshot.voxel_size) / snapshot.detail, 3);
}

vec3 Fields::centroid(Channel channel) const {
    glm::dvec4 moment(0);
    each_scalar(
        [&](vec3 centre, vec4 scalars) { moment += glm::dvec4(centre, 1) * static_cast<double>(scalars[channel]); });
    return moment / moment.w;
}

float Fields::peak(Channel channel) const {
    float most = -FLT_MAX;
    each_scalar([&](vec3, vec4 scalars) { most = std::max(most, scalars[channel]); });
    return most;
}

float Fields::least(Channel channel) const {
    float fewest = FLT_MAX;
    each_scalar([&](vec3, vec4 scalars) { fewest = std::min(fewest, scalars[channel]); });
    return fewest;
}

float Fields::top_speed() const {
    float top = 0;
    bool finite = true;
    each_scalar([&](vec3, vec4 scalars) { finite = finite && std::isfinite(glm::length(scalars)); });
    each_velocity([&](vec3, vec3 faces) {
        finite = finite && std::isfinite(glm::length(faces));
        top = std::max(top, glm::length(faces));
    });
    return finite ? top : NAN;
}

double Fields::kinetic_energy() const {
    double total = 0;
    each_velocity([&](vec3, vec3 faces) { total += glm::dot(faces, faces) / 2; });
    return total * std::pow(snapshot.voxel_size, 3);
}

double Fields::leak() const {
    return bench::measure_leak(snapshot);
}

bool same_voxels(const Fields& one, const Fields& other) {
    return std::ranges::is_permutation(
        one.snapshot.blocks, other.snapshot.blocks, [](const voxels::Block& a, const voxels::Block& b) {
            return a.first == b.first && a.velocity == b.velocity && a.scalars == b.scalars;
        });
}

Rig::Rig(bool optional_features, std::function<void(const char*)> on_pass) : on_pass_(std::move(on_pass)) {
    brasa_context_def def = simulation_only();
    if (!optional_features) def.features = 0;
    def.user = this;
    if (on_pass_)
        def.on_pass = [](void* rig, VkCommandBuffer, const char* pass) { static_cast<Rig*>(rig)->on_pass_(pass); };
    context_ = make_context(def);
    change_world([](brasa_world_def& world) { world.brick_budget = test_brick_budget; });
}

Rig::Rig(const brasa_context_def& def) : context_(make_context(def)) {
    change_world([](brasa_world_def& world) { world.brick_budget = test_brick_budget; });
}

Rig Rig::with(const std::function<void(brasa_context_def&)>& change) {
    brasa_context_def def = simulation_only();
    change(def);
    return Rig(def);
}

Rig Rig::that_waits() {
    return with([](brasa_context_def& def) {
        def.on_wait = [](void* /*user*/, VkCommandBuffer /*commands*/) {
            device().flush();
            return VK_SUCCESS;
        };
    });
}

void Rig::change_world(const std::function<void(brasa_world_def&)>& change) {
    change(world_);
    check(brasa_set_world(context(), &world_));
}

brasa_gas Rig::add(const brasa_gas_def& def) {
    check(brasa_create_gas(context(), &def, &latest_));
    return latest_;
}

brasa_emitter Rig::add(const brasa_emitter_def& def) {
    brasa_emitter made{};
    check(brasa_create_emitter(context(), &def, &made));
    return made;
}

brasa_collider Rig::add(const brasa_collider_def& def) {
    brasa_collider made{};
    check(brasa_create_collider(context(), &def, &made));
    return made;
}

brasa_force Rig::add(const brasa_force_def& def) {
    brasa_force made{};
    check(brasa_create_force(context(), &def, &made));
    return made;
}

brasa_probe Rig::add(const brasa_probe_def& def) {
    brasa_probe made{};
    check(brasa_create_probe(context(), &def, &made));
    return made;
}

brasa_mesh Rig::add_mesh(const std::vector<vec3>& positions, const std::vector<uint32_t>& indices) {
    brasa_mesh made{};
    check(brasa_create_mesh(context(), &positions[0].x, static_cast<uint32_t>(positions.size()), indices.data(),
                            static_cast<uint32_t>(indices.size() / 3), &made));
    return made;
}

void Rig::step(int count, float interval, const std::function<void(float)>& before_each) {
    // The validation layer slows down as a command buffer grows.
    constexpr int batch = 4;
    for (int done = 0; done < count; done += batch) {
        device().run([&](VkCommandBuffer commands) {
            for (int i = done; i < std::min(done + batch, count); ++i) {
                time_ += interval;
                if (before_each) before_each(time_);
                check(brasa_cmd_step(context(), commands, interval));
            }
        });
    }
}

void Rig::play(int frames, const std::function<void(float)>& before_each) {
    for (int frame = 0; frame < frames; ++frame) {
        check(brasa_begin_frame(context()));
        step(1, step_seconds, before_each);
    }
}

brasa_commands Rig::discard_a_step() const {
    struct Abandoned : std::exception {};
    VkCommandBuffer discarded = VK_NULL_HANDLE;
    EXPECT_THROW(device().run([&](VkCommandBuffer commands) {
        check(brasa_cmd_step(context(), discarded = commands, step_seconds));
        throw Abandoned();
    }),
                 Abandoned);
    return discarded;
}

void Rig::warm_up(brasa_gas gas, float seconds) const {
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_warm_up(context(), commands, gas, seconds)); });
}

Fields Rig::read(brasa_gas gas) const {
    return Fields(host::read_gas(device(), context(), gas));
}

brasa_gas_status Rig::status(brasa_gas gas) const {
    brasa_gas_status result{.struct_size = sizeof result};
    check(brasa_get_gas_status(context(), gas, &result));
    return result;
}

void Rig::write(bool is_velocity, const std::function<vec4(vec3, float)>& value) const {
    brasa_gas_fields fields{.struct_size = sizeof fields};
    check(brasa_get_gas_fields(context(), latest_, &fields));
    const int scale = is_velocity ? 1 : fields.detail;
    const float spacing = fields.voxel_size / static_cast<float>(scale);
    const glm::uvec3 size(glm::make_vec3(fields.box_end) * scale);
    std::vector<voxels::Texel> texels(size_t{size.x} * size.y * size.z);
    for (size_t i = 0; i < texels.size(); ++i) {
        const vec3 centre = vec3(glm::make_vec3(fields.origin)) + (vec3(place_of(i, size)) + 0.5F) * spacing;
        texels[i] = glm::packHalf4x16(value(centre, spacing));
    }
    const HostBuffer staging(device(), sizeof(voxels::Texel) * texels.size());
    std::memcpy(staging.bytes().data(), texels.data(), sizeof(voxels::Texel) * texels.size());
    device().run([&](VkCommandBuffer commands) {
        const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {size.x, size.y, size.z}};
        VkImage image = is_velocity ? fields.velocity : fields.scalars;
        constexpr VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        change_layout(commands, image, VK_IMAGE_LAYOUT_GENERAL, writable);
        vkCmdCopyBufferToImage(commands, staging.handle(), image, writable, 1, &whole);
        change_layout(commands, image, writable, VK_IMAGE_LAYOUT_GENERAL);
    });
}

void Rig::write_velocity(const std::function<vec3(vec3)>& velocity) const {
    write(true, [&](vec3 centre, float spacing) {
        const float half = spacing / 2;
        return vec4(velocity(centre - vec3(half, 0, 0)).x, velocity(centre - vec3(0, half, 0)).y,
                    velocity(centre - vec3(0, 0, half)).z, 0);
    });
}

void Rig::write_scalars(const std::function<vec4(vec3)>& scalars) const {
    write(false, [&](vec3 centre, float) { return scalars(centre); });
}

}  // namespace brasa::test

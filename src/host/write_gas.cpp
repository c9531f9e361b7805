#include "host/write_gas.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "base/defs.hpp"
#include "formats/parallel.hpp"
#include "host/read_back.hpp"
#include "host/runner.hpp"
#include "runner_kernels.hpp"

namespace brasa::host {
namespace {

using glm::dvec3, glm::ivec3;

/// Texels that show a box of the lattice's voxels.
struct Region {
    ivec3 first_texel, first_voxel, size;
};

/// Gives a gas its storage and its bricks, and has the library look at what was written.
void step_an_instant(Runner& runner) {
    constexpr float instant = 1e-6F;
    runner.device().run([&](brasa_commands commands) { check(brasa_cmd_step(runner.context(), commands, instant)); });
}

size_t index_in(const Patch& patch, const ivec3& voxel) {
    return voxels::voxel_index({voxel.z, voxel.y, voxel.x}, {patch.size.z, patch.size.y, patch.size.x});
}

/// Bricks live around emitters, so one that emits nothing stands over the values that are not 0.
void make_room(Runner& runner, size_t node, const Patch& patch, size_t components) {
    voxels::Box filled;
    voxels::for_each_voxel(ivec3(0), patch.size, [&](const ivec3& voxel) {
        const auto own = patch.values.subspan(index_in(patch, voxel) * components, components);
        if (std::ranges::count(own, 0.F) < std::ssize(own)) filled.add({voxel, voxel + 1});
    });
    if (filled.empty()) return step_an_instant(runner);
    brasa_emitter_def def = brasa_default_emitter_def();
    def.target = runner.player().gas(node);
    def.shape = BRASA_SHAPE_BOX;
    def.rate = 0;
    const dvec3 centre = patch.origin + dvec3(filled.first + filled.end - 1) * (patch.voxel_size / 2);
    for (int axis = 0; axis < 3; ++axis) {
        def.position[axis] = static_cast<float>(centre[axis]);
        def.size[axis] = static_cast<float>(filled.size()[axis] * patch.voxel_size);
    }
    const uint64_t dropped = runner.status(node).dropped_bricks;
    brasa_emitter emitter{};
    check(brasa_create_emitter(runner.context(), &def, &emitter));
    step_an_instant(runner);
    check(brasa_destroy_emitter(runner.context(), emitter));
    if (runner.status(node).dropped_bricks > dropped)
        fail(BRASA_ERROR_LIMIT, "{}: the values need more bricks than fit", runner.scene().nodes[node].label());
}

/// A dense box in slabs, or each brick with its border.
std::vector<Region> regions_of(Device& device, const brasa_gas_storage& fields, int detail) {
    std::vector<Region> regions;
    if (fields.storage == BRASA_STORAGE_DENSE) {
        const ivec3 size = glm::make_vec3(fields.box_end) * detail;
        for (int z = 0; z < size.z; z += BRASA_BRICK_SIDE)
            regions.push_back({{0, 0, z}, {0, 0, z}, {size.x, size.y, std::min<int>(BRASA_BRICK_SIDE, size.z - z)}});
        return regions;
    }
    for (const OwnedBrick& brick : read_bricks(device, fields)) {
        regions.push_back({first_texel_of(fields, brick.slot, detail) - 1, brick.first * detail - 1,
                           ivec3(BRASA_BRICK_SIDE * detail + 2)});
    }
    return regions;
}

constexpr double slack = 1e-3;  // of a voxel

bool covers(const Patch& patch, const dvec3& place) {
    const dvec3 from_middle = (place - patch.origin) / patch.voxel_size - dvec3(patch.size - 1) / 2.0;
    return !patch.values.empty() &&
           glm::all(glm::lessThanEqual(glm::abs(from_middle), dvec3(patch.size) / 2.0 + slack));
}

double sample(const Patch& patch, size_t components, size_t component, const dvec3& place) {
    dvec3 at = (place - patch.origin) / patch.voxel_size;
    // So that values on the gas's own voxels arrive unchanged.
    at = glm::mix(at, glm::round(at), glm::lessThan(glm::abs(at - glm::round(at)), dvec3(slack)));
    const dvec3 low = glm::floor(at);
    double sum = 0;
    voxels::for_each_voxel(ivec3(0), ivec3(2), [&](const ivec3& corner) {
        const dvec3 weight = glm::mix(1.0 - (at - low), at - low, dvec3(corner));
        const size_t index = index_in(patch, glm::clamp(ivec3(low) + corner, ivec3(0), patch.size - 1));
        sum += weight.x * weight.y * weight.z * patch.values[index * components + component];
    });
    return sum;
}

/// A texel becomes `value`, plus `kept` times what it holds.
struct Change {
    float value = 0;
    float kept = 1;
};

/// Faces hold detail that the centres, their means, do not show, and to drop it would damp the flow. It is kept as far
/// as the new centres still differ from each other: wholly under an added force, and not at all in an even flow.
Change change_at_face(const Patch& patch, const Patch& present, size_t axis, const dvec3& face) {
    const double value = sample(patch, 3, axis, face);
    if (!covers(present, face)) return {static_cast<float>(value), 0};
    dvec3 half(0);
    half[static_cast<int>(axis)] = present.voxel_size / 2;
    const auto difference_in = [&](const Patch& flow) {
        double sum = 0;
        for (size_t part = 0; part < 3; ++part)
            sum += std::abs(sample(flow, 3, part, face + half) - sample(flow, 3, part, face - half));
        return sum;
    };
    const double old = sample(present, 3, axis, face), before = difference_in(present);
    if (before == 0) return value == old ? Change{} : Change{static_cast<float>(value), 0};  // as at the box's faces
    const double kept = std::min(difference_in(patch) / before, 1.0);
    return {static_cast<float>(value - kept * old), static_cast<float>(kept)};
}

void write_texels(Device& device, brasa_resource field, const Region& region, int channel,
                  std::span<const Change> values) {
    struct {
        ivec3 first;
        int channel;
        ivec3 size;
    } const args{region.first_texel, channel, region.size};
    const gpu::Buffer buffer(device.gpu(), values.size_bytes());
    device.run_own([&](const gpu::Commands& commands) {
        commands.full_barrier();
        commands.upload_items(buffer, values);
        commands.full_barrier();
        commands.bind({gpu::buffer(SLOT_BUFFER, buffer), gpu::storage(0, field)});
        commands.push(args);
        commands.dispatch(device.gpu().kernel(spirv::write_texels), (region.size + ivec3(7, 3, 1)) / ivec3(8, 4, 2));
    });
}

}  // namespace

void write_gas(Runner& runner, size_t node, std::optional<voxels::Channel> channel, const Patch& patch,
               const Patch& present) {
    const size_t components = channel ? 1 : 3;
    make_room(runner, node, patch, components);
    brasa_gas_storage fields{.struct_size = sizeof fields};
    check(brasa_get_gas_storage(runner.context(), runner.player().gas(node), &fields));
    const int detail = channel ? fields.detail : 1;
    const double voxel_size = double{fields.voxel_size} / detail;
    const dvec3 corner =
        glm::make_vec3(fields.origin) + dvec3(glm::make_vec3(fields.offset)) * double{fields.voxel_size};
    const dvec3 low = dvec3(glm::make_vec3(fields.box_min)) * double(detail);
    const dvec3 high = dvec3(glm::make_vec3(fields.box_end)) * double(detail) - 1.0;
    for (const Region& region : regions_of(runner.device(), fields, detail)) {
        for (size_t component = 0; component < components; ++component) {
            dvec3 place(0.5);  // in a voxel: its centre, or the face that holds this part of the velocity
            if (!channel) place[static_cast<int>(component)] = 0;
            std::vector<Change> values(voxels::voxel_count(region.size));
            formats::in_parallel(static_cast<size_t>(region.size.z), [&](size_t z) {
                voxels::for_each_voxel({0, 0, z}, {region.size.x, region.size.y, z + 1}, [&](const ivec3& own) {
                    const dvec3 at =
                        corner + (glm::clamp(dvec3(region.first_voxel + own), low, high) + place) * voxel_size;
                    if (!covers(patch, at)) return;
                    values[voxels::voxel_index(own, region.size)] =
                        channel ? Change{static_cast<float>(sample(patch, 1, 0, at)), 0}
                                : change_at_face(patch, present, component, at);
                });
            });
            write_texels(runner.device(), channel ? fields.scalars : fields.velocity, region,
                         channel ? *channel : static_cast<int>(component), values);
        }
    }
    step_an_instant(runner);
}

}  // namespace brasa::host

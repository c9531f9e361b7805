// The call of brasa_conformance.h, and its checks.
#include <numbers>
#include <numeric>

#include "api/guard.hpp"
#include "conformance/rig.hpp"

namespace brasa::conformance {
namespace {

using glm::ivec3, glm::vec3, glm::vec4;

constexpr int side = 32;  // of every box, in voxels; it is a metre wide and stands on the origin
constexpr float gravity = 9.81F;

/// Nothing stirs, cools or fades it.
brasa_gas_def still_gas(brasa_storage storage, int32_t walls) {
    brasa_gas_def gas = brasa_default_gas_def();
    set(gas.size, vec3(1));
    set(gas.position, {0, 0.5F, 0});
    gas.voxel_size = 1.0F / side;
    gas.detail = 1;
    gas.storage = storage;
    gas.walls = walls;
    gas.expansion = gas.cooling = gas.smoke_decay = gas.smoke_weight = gas.vorticity = gas.turbulence =
        gas.detail_noise = 0;
    gas.buoyancy = 1;
    return gas;
}

brasa_emitter_def ball(float height, float radius) {
    brasa_emitter_def emitter = brasa_default_emitter_def();
    set(emitter.position, {0, height, 0});
    emitter.radius = radius;
    return emitter;
}

/// Returns the words that came back wrong.
double check_copies(Host& host) {
    constexpr uint32_t words = 20000;  // more than one small upload takes
    std::vector<uint32_t> wanted(words);
    std::iota(wanted.begin(), wanted.end(), 1);
    const gpu::Buffer staged(host.device(), 1024, BRASA_BUFFER_STAGING);
    const gpu::Buffer buffer(host.device(), 4 * words);
    const gpu::Buffer copy(host.device(), 4 * words + 1024, BRASA_BUFFER_READ_BACK);
    const gpu::Image image(host.device(), {8, 4, 4});
    std::memcpy(staged.mapped(), wanted.data(), staged.size());
    host.run_own([&](const gpu::Commands& commands) {
        commands.upload_items(buffer, wanted);
        commands.copy(staged.handle(), 0, image);
        commands.full_barrier();
        commands.fill(buffer, 7, 400, 40);
        commands.copy(staged.handle(), buffer.handle(), {8, 4000, 16});
        commands.full_barrier();
        commands.read_back(buffer, copy);
        commands.read_back(image.handle(), copy.handle(),
                           std::array{brasa_image_region{{2, 1, 3}, {2, 2, 1}, 4 * words}});
    });
    std::fill_n(&wanted[10], 100, 7);
    std::iota(&wanted[1000], &wanted[1004], 3);
    for (const uint32_t texel : {106, 107, 114, 115}) wanted.insert(wanted.end(), {2 * texel + 1, 2 * texel + 2});
    return std::inner_product(wanted.begin(), wanted.end(), static_cast<const uint32_t*>(copy.mapped()), 0, std::plus(),
                              std::not_equal_to());
}

/// Calls `visit(voxel, the voxel below it along an axis, that axis)` for each face inside a box.
void for_each_face(const auto& visit) {
    for (int voxel = 0; voxel < side * side * side; ++voxel) {
        for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= side) {
            if (voxel / stride % side > 0) visit(voxel, voxel - stride, axis);
        }
    }
}

/// Of a fire in a sealed box: the RMS velocity that an exact projection would still remove, over the RMS velocity.
double check_leak(Host& host) {
    Rig rig(host);
    const brasa_gas gas = rig.add(brasa_create_gas, still_gas(BRASA_STORAGE_DENSE, BRASA_WALL_ALL));
    rig.add(brasa_create_emitter, ball(0.2F, 0.15F));
    rig.step(20);
    brasa_gas_storage storage{.struct_size = sizeof storage};
    check(brasa_get_gas_storage(rig.context(), gas, &storage));
    const std::vector<vec4> velocity = host.read(storage.velocity, glm::uvec3(side));

    // Conjugate gradients. Each step removes `stride * residual` of the squared velocity.
    using Field = std::vector<double>;
    const auto dot = [](const Field& a, const Field& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    const auto outflow = [&](const auto& flow) {
        Field sums(velocity.size());
        for_each_face([&](int upper, int lower, int axis) {
            sums[lower] += flow(upper, lower, axis);
            sums[upper] -= flow(upper, lower, axis);
        });
        return sums;
    };
    double all = 0;
    for_each_face([&](int upper, int /*lower*/, int axis) { all += std::pow(velocity[upper][axis], 2); });
    Field residual = outflow([&](int upper, int /*lower*/, int axis) { return velocity[upper][axis]; });
    Field search = residual;
    double removed = 0;
    for (double squared = dot(residual, residual), enough = 1e-10 * squared; squared > enough;) {
        const Field change = outflow([&](int upper, int lower, int /*axis*/) { return search[lower] - search[upper]; });
        const double stride = squared / dot(search, change);
        removed += stride * squared;
        for (size_t i = 0; i < change.size(); ++i) residual[i] -= stride * change[i];
        const double before = std::exchange(squared, dot(residual, residual));
        for (size_t i = 0; i < change.size(); ++i) search[i] = residual[i] + squared / before * search[i];
    }
    return std::sqrt(removed / all);
}

/// The share of a fire's smoke that gets above a plate with no gap around it.
double check_walls(Host& host) {
    Rig rig(host);
    rig.add(brasa_create_gas, still_gas(BRASA_STORAGE_BRICKS, BRASA_WALL_ALL));
    rig.add(brasa_create_emitter, ball(0.25F, 0.12F));
    brasa_collider_def plate = brasa_default_collider_def();
    plate.shape = BRASA_SHAPE_PLANE;
    set(plate.position, {0, 0.5F, 0});
    set(plate.size, vec3(3));
    rig.add(brasa_create_collider, plate);
    rig.step(20);
    // Over what has reached the plate, so that a fire that never rose cannot pass.
    return rig.read({0, 0.75F, 0}, {1, 0.45F, 1}).total_smoke / rig.read({0, 0.45F, 0}, {1, 0.08F, 1}).total_smoke;
}

struct Plume {
    double speed, rise, mass;
};

/// A ball of warm smoke. While it is still round, it carries half its volume of air along, and so gathers speed at two
/// thirds of its lift. Each figure is over what that gives.
Plume measure_plume(Host& host) {
    constexpr float start = 0.45F, radius = 0.25F, warmth = 0.5F;
    constexpr int frames = 10;
    Rig rig(host);
    const brasa_gas gas = rig.add(brasa_create_gas, still_gas(BRASA_STORAGE_DENSE, 0));
    brasa_emitter_def puff = ball(start, radius);
    puff.once = 1;
    puff.smoke = 1;
    puff.fuel = puff.noise = 0;
    puff.temperature = (1 + warmth) * brasa_default_world_def().ambient_temperature;
    rig.add(brasa_create_emitter, puff);
    // Of the smoke: its sum, its sum weighted by height, and the sum of its squares.
    const auto sums_after = [&](int steps) {
        rig.step(steps);
        brasa_gas_storage storage{.struct_size = sizeof storage};
        check(brasa_get_gas_storage(rig.context(), gas, &storage));
        const std::vector<vec4> scalars = host.read(storage.scalars, glm::uvec3(side));
        glm::dvec3 sums(0);
        for (int voxel = 0; voxel < side * side * side; ++voxel) {
            const int row = voxel / side % side;
            sums += glm::dvec3(1, (row + 0.5) / side, scalars[voxel].z) * double{scalars[voxel].z};
        }
        return sums;
    };
    const glm::dvec3 before = sums_after(1), after = sums_after(frames);
    // The ball's soft edge is less warm. Each step moves the smoke by the speed from before it.
    const double lift = warmth * gravity * before.z / before.x;
    const double rise = 2.0 / 3 * lift * frames * (frames - 1) / 2 / (60 * 60);
    return {rig.read({0, start, 0}).velocity[1] / (2.0 / 3 * warmth * gravity * frames / 60),
            (after.y / after.x - start) / rise, after.x / std::pow(side * radius, 3) / (4 * std::numbers::pi / 3)};
}

glm::vec4 look_at_origin(Host& host, const Rig& rig) {
    const gpu::Image picture(host.device(), {8, 8, 0});
    const brasa_view view{.struct_size = sizeof view,
                          .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1},
                          .projection = {4, 0, 0, 0, 0, 4, 0, 0, 0, 0, -0.25F, 0, 0, 0, 0, 1}};
    const brasa_draw_target target{.struct_size = sizeof target, .width = 8, .height = 8, .colour = picture.handle()};
    host.run_own([&](const gpu::Commands& commands) { commands.adopt(picture); });
    host.run([&](brasa_commands commands) { check(brasa_cmd_draw(rig.context(), commands, &view, &target)); });
    return host.read(picture.handle(), {8, 8, 1})[8 * 4 + 4];
}

/// The light that a slab lets through, over what Beer and Lambert give.
double check_slab(Host& host) {
    Rig rig(host, 0);
    brasa_volume_def def = brasa_default_volume_def();
    set(def.position, vec3(0));
    def.extinction = 1.5F;
    const std::vector<float> smoke(BRASA_TILE_VOXELS, 1);
    const std::array<int32_t, 3> tile{};
    constexpr float voxel = 1.0F / BRASA_TILE_SIDE;
    const brasa_voxels voxels{.struct_size = sizeof voxels,
                              .tile_count = 1,
                              .tiles = tile.data(),
                              .smoke = smoke.data(),
                              .axes = {{voxel, 0, 0}, {0, voxel, 0}, {0, 0, voxel}},
                              .origin = {-0.5F, -0.5F, -0.5F}};
    check(brasa_set_volume_voxels(rig.context(), rig.add(brasa_create_volume, def), &voxels));
    return (1 - look_at_origin(host, rig).a) / std::exp(-def.extinction);
}

/// A drifting puff is one part red smoke and three parts blue. Returns its blue light over three times its red.
double check_colours(Host& host) {
    Rig rig(host, 0);
    brasa_gas_def gas = still_gas(BRASA_STORAGE_BRICKS, 0);
    set(gas.position, vec3(0));
    gas.wind[0] = 1;
    rig.add(brasa_create_gas, gas);
    brasa_light_def sky = brasa_default_light_def();
    sky.type = BRASA_LIGHT_AMBIENT;
    rig.add(brasa_create_light, sky);
    brasa_emitter_def puff = ball(0, 0.2F);
    puff.fuel = puff.noise = 0;
    puff.temperature = brasa_default_world_def().ambient_temperature;
    puff.once = puff.own_smoke_colour = 1;
    for (const float smoke : {1.0F, 3.0F}) {
        puff.smoke = smoke;
        set(puff.smoke_colour, smoke == 1 ? vec3(1, 0, 0) : vec3(0, 0, 1));
        rig.add(brasa_create_emitter, puff);
    }
    rig.step(4);
    const glm::vec4 seen = look_at_origin(host, rig);
    return seen.b / (3 * seen.r);
}

/// A block of water's speed, over that of free fall.
double check_fall(Host& host) {
    constexpr int frames = 9;
    Rig rig(host);
    brasa_liquid_def water = brasa_default_liquid_def();
    set(water.size, vec3(1));
    set(water.position, {0, 0.5F, 0});
    water.voxel_size = 1.0F / side;
    rig.add(brasa_create_liquid, water);
    brasa_emitter_def drop = ball(0.7F, 0.2F);
    drop.once = 1;
    rig.add(brasa_create_emitter, drop);
    rig.step(frames);
    return rig.read({0, 0.6F, 0}).velocity[1] / (-gravity * frames / 60);
}

void light_fire(Rig& rig) {
    brasa_gas_def gas = brasa_default_gas_def();
    gas.storage = BRASA_STORAGE_BRICKS;
    set(gas.size, vec3(1));
    set(gas.position, {0, 0.5F, 0});
    gas.voxel_size = 1.0F / side;
    gas.detail = 1;
    rig.add(brasa_create_gas, gas);
    rig.add(brasa_create_emitter, ball(0.2F, 0.12F));
}

/// How far two fires' heat and flow differ, as a share. With no fire, it is not a number.
double difference(Rig& one, Rig& other) {
    const brasa_reading a = one.read({0.1F, 0.4F, 0}, vec3(0.4F));
    const brasa_reading b = other.read({0.1F, 0.4F, 0}, vec3(0.4F));
    return std::abs(a.total_heat - b.total_heat) / a.total_heat +
           std::abs((a.velocity[1] - b.velocity[1]) / a.velocity[1]);
}

double check_repeats(Host& host) {
    Rig one(host), other(host);
    for (Rig* rig : {&one, &other}) {
        light_fire(*rig);
        rig->step(10);
    }
    return difference(one, other);
}

double check_states(Host& host) {
    Rig saved(host), restored(host);
    light_fire(saved);
    light_fire(restored);
    saved.step(6);
    uint64_t bytes = 0;
    check(brasa_get_state_size(saved.context(), &bytes));
    const gpu::Buffer out(host.device(), bytes, BRASA_BUFFER_READ_BACK);
    host.run([&](brasa_commands commands) {
        check(brasa_cmd_save_state_to(saved.context(), commands, out.handle(), out.mapped(), bytes));
    });
    const gpu::Buffer in(host.device(), bytes, BRASA_BUFFER_STAGING);
    std::ranges::copy(out.bytes(), in.bytes().begin());
    host.run([&](brasa_commands commands) {
        check(brasa_cmd_restore_state_from(restored.context(), commands, in.handle(), in.mapped(), bytes));
    });
    saved.step(4);
    restored.step(4);
    return difference(saved, restored);
}

struct Check {
    const char* name;
    double least, most;
    std::function<double(Host&)> measure;
};

}  // namespace
}  // namespace brasa::conformance

brasa_result brasa_check_backend(const brasa_conformance_def* def) {
    namespace own = brasa::conformance;
    return brasa::api::guarded([&] {
        const auto ours = brasa::import_struct(def, "the def", SIZE_THROUGH(brasa_conformance_def, on_check));
        own::Host host(ours);
        own::Plume plume{NAN, NAN, NAN};
        const std::array<own::Check, 11> checks{
            {{"copies", 0, 0, own::check_copies},
             {"leak", 0, 0.01, own::check_leak},
             {"walls", 0, 1e-4, own::check_walls},
             {"plume speed", 0.9, 1.1, [&](own::Host& on) { return (plume = own::measure_plume(on)).speed; }},
             // Smoke with a sharp edge falls about a fifth behind the flow.
             {"plume rise", 0.7, 1.1, [&](own::Host& /*on*/) { return plume.rise; }},
             {"plume mass", 0.9, 1.1, [&](own::Host& /*on*/) { return plume.mass; }},
             {"Beer-Lambert", 0.98, 1.02, own::check_slab},
             {"coloured smoke", 0.98, 1.02, own::check_colours},
             {"free fall", 0.95, 1.05, own::check_fall},
             {"repeatability", 0, 0, own::check_repeats},
             {"saved state", 0, 0, own::check_states}}};
        std::string first_failure;
        for (const own::Check& each : checks) {
            brasa_check result{
                .struct_size = sizeof result, .name = each.name, .value = NAN, .least = each.least, .most = each.most};
            brasa::Message error{};
            if (brasa::guarded(error, [&] { result.value = each.measure(host); }) != BRASA_OK)
                result.error = error.data();
            result.passed = result.value >= each.least && result.value <= each.most ? 1 : 0;
            if (ours.on_check != nullptr) ours.on_check(ours.user, &result);
            if (result.passed != 0 || !first_failure.empty()) continue;
            first_failure = result.error != nullptr ? fmt::format("{}: {}", each.name, result.error)
                                                    : fmt::format("{} is {:.4g}, outside {} to {}", each.name,
                                                                  result.value, each.least, each.most);
        }
        if (!first_failure.empty()) throw brasa::Error(BRASA_ERROR_DEVICE, first_failure);
    });
}

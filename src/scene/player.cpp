#include "scene/player.hpp"

#include <algorithm>
#include <cmath>

#include "brasa/brasa_render.h"
#include "scene/volume_node.hpp"

namespace brasa::scene {
namespace {

// What the boxes need; nothing if the scene has its own figure, or a gas that could grow without end.
std::optional<float> fitted_brick_budget(const Scene& scene) {
    if (scene.has_brick_budget) return std::nullopt;
    float sum = 0;
    for (const size_t node : scene.gases()) {
        const Node& box = scene.nodes[node];
        auto gas = std::get<brasa_gas_def>(box.record);
        if (load_vector(gas.size) == glm::dvec3(0)) return std::nullopt;
        const auto moves_it = [](const Channel& keyed) {
            return keyed.param.offset == offsetof(brasa_gas_def, position);
        };
        if (box.parent || std::ranges::any_of(box.channels, moves_it)) {
            for (float& side : gas.size) side += (BRASA_BRICK_SIDE - 1) * gas.voxel_size;
        }
        sum += brasa_brick_budget_for(&gas);
    }
    if (sum == 0) return std::nullopt;
    const brasa_param& range = *table_of(SceneSettings{}).find_param("brick_budget");
    return static_cast<float>(std::clamp<double>(std::ceil(sum), range.min, range.max));
}

template <typename Handle>
bool exists(Handle handle) {
    return handle.slot != 0 || handle.generation != 0;
}

// The library knows nothing of files, so its refusals get the node's place here.
template <typename Work>
void on_behalf_of(const Node& node, double time, Work work) {
    try {
        work();
    } catch (const Error& error) {
        fail(error.code(), "{}: {}{}", node.label(), error.what(), time == 0 ? "" : fmt::format(", at {:.3f} s", time));
    }
}

}  // namespace

Steps Steps::cut(double from, double until, double max_step) {
    if (until <= from) return {.from = from, .until = from};
    // The library's own slack, so that 1/30 s is two steps of 1/60 s; over a long warm-up, a float's rounding is more.
    const double ratio = (until - from) / max_step;
    const double count = std::max(1.0, std::ceil(ratio - std::max(1e-3, ratio * 1e-7)));
    return {.from = from, .until = until, .count = static_cast<int64_t>(count)};
}

double Steps::end_of(int64_t step) const {
    return std::lerp(from, until, static_cast<double>(step) / static_cast<double>(count));
}

Player::Teardown::~Teardown() {
    std::for_each(calls.rbegin(), calls.rend(), [](const auto& destroy) { destroy(); });
}

Player::Player(const Scene& scene, brasa_context* context, PlayerOptions options)
    : scene_(scene),
      context_(context),
      options_(options),
      brick_budget_(fitted_brick_budget(scene)),
      objects_(scene.nodes.size()) {
    // The order of the nodes puts the world before the gases, and those before whatever targets them.
    const std::vector<NodeState> states = evaluate(scene, 0);
    for (size_t i = 0; i < states.size(); ++i) {
        if (!scene.nodes[i].in_scene) continue;
        on_behalf_of(scene.nodes[i], 0, [&] {
            create_assets(i, states);
            send(i, states[i].record);
        });
    }
}

Steps Player::steps_to(double until) const {
    const Record settings = local_record(scene_.nodes[Scene::settings_node], time_);
    return Steps::cut(time_, until, std::get<SceneSettings>(settings).world.max_step);
}

void Player::record_step(VkCommandBuffer commands, double end) {
    const std::vector<NodeState> states = evaluate(scene_, end);
    for (size_t i = 0; i < states.size(); ++i) {
        const Node& node = scene_.nodes[i];
        on_behalf_of(node, end, [&] {
            if (node.geometry.clip && exists(objects_[i].mesh)) {
                const std::vector<float> positions = node.geometry.model->positions(states[i].pose);
                const auto vertices = static_cast<uint32_t>(positions.size() / 3);
                check(brasa_set_mesh_positions(context_, objects_[i].mesh, positions.data(), vertices));
            }
            if (node.in_scene && (node.parent || !node.channels.empty())) send(i, states[i].record);
        });
    }
    check(brasa_cmd_step(context_, commands, static_cast<float>(end - time_)));
    time_ = end;
}

void Player::record_steps_to(VkCommandBuffer commands, double until) {
    const Steps steps = steps_to(until);
    for (int64_t step = 1; step <= steps.count; ++step) record_step(commands, steps.end_of(step));
}

void Player::update_volumes() {
    if (!options_.draws) return;
    for (const size_t index : scene_.volumes()) {
        const Node& node = scene_.nodes[index];
        const int frame = volume_frame(scene_, node, time_);
        const bool shown = std::get<VolumeSettings>(local_record(node, time_)).volume.enabled != 0;
        if (shown && frame != objects_[index].volume_frame)
            on_behalf_of(node, time_, [&] { send_voxels(index, frame); });
    }
}

void Player::send_voxels(size_t node, int frame) {
    static_assert(Voxels::tile_voxels == BRASA_TILE_VOXELS && sizeof(glm::ivec3) == 3 * sizeof(int32_t));
    const Volume& volume = *scene_.nodes[node].volume.voxels;
    const std::shared_ptr<const Voxels> own = volume.frame(frame);
    const auto field = [](const std::vector<float>& values) { return values.empty() ? nullptr : values.data(); };
    brasa_voxels voxels{.struct_size = sizeof(brasa_voxels),
                        .tile_count = static_cast<uint32_t>(own->tiles.size()),
                        .tiles = own->tiles.empty() ? nullptr : &own->tiles.front().x,
                        .smoke = field(own->smoke),
                        .heat = field(own->heat),
                        .flame = field(own->flame)};
    const glm::dmat4 voxel_to_node = own_to_node(scene_.nodes[node]) * volume.facts().voxel_to_own;
    for (int axis = 0; axis < 3; ++axis) store_vector(voxel_to_node[axis], voxels.axes[axis]);
    store_vector(voxel_to_node[3], voxels.origin);
    check(brasa_set_volume_voxels(context_, objects_[node].volume, &voxels));
    objects_[node].volume_frame = frame;
}

void Player::create_assets(size_t node, const std::vector<NodeState>& states) {
    const std::optional<size_t> owner = scene_.nodes[node].mesh_node;
    if (owner && !exists(objects_[*owner].mesh)) {
        const Model& model = *scene_.nodes[*owner].geometry.model;
        const std::vector<float> positions = model.positions(states[*owner].pose);
        const std::vector<uint32_t> indices = model.indices();
        brasa_mesh& mesh = objects_[*owner].mesh;
        check(brasa_create_mesh(context_, positions.data(), static_cast<uint32_t>(positions.size() / 3), indices.data(),
                                static_cast<uint32_t>(indices.size() / 3), &mesh));
        teardown_.calls.emplace_back([context = context_, mesh] { brasa_destroy_mesh(context, mesh); });
    }
    const std::vector<uint32_t>& spirv = scene_.nodes[node].spirv;
    if (!spirv.empty()) {
        brasa_shader& shader = objects_[node].shader;
        check(brasa_create_shader(context_, spirv.data(), spirv.size(), &shader));
        teardown_.calls.emplace_back([context = context_, shader] { brasa_destroy_shader(context, shader); });
    }
}

template <typename Def, typename Handle>
void Player::create_or_set(const Def& def, Handle& handle, brasa_result (*create)(brasa_context*, const Def*, Handle*),
                           brasa_result (*set)(brasa_context*, Handle, const Def*),
                           brasa_result (*destroy)(brasa_context*, Handle)) {
    if (exists(handle)) return check(set(context_, handle, &def));
    check(create(context_, &def, &handle));
    teardown_.calls.emplace_back([context = context_, handle, destroy] { destroy(context, handle); });
}

void Player::send(size_t node, Record record) {
    const Node& source = scene_.nodes[node];
    Objects& own = objects_[node];
    const brasa_gas target = source.target ? objects_[*source.target].gas : brasa_gas{};
    const brasa_mesh mesh = source.mesh_node ? objects_[*source.mesh_node].mesh : brasa_mesh{};
    if (auto* settings = std::get_if<SceneSettings>(&record)) {
        settings->world.brick_budget = brick_budget_.value_or(settings->world.brick_budget);
        check(brasa_set_world(context_, &settings->world));
    } else if (const auto* gas = std::get_if<brasa_gas_def>(&record)) {
        create_or_set(*gas, own.gas, brasa_create_gas, brasa_set_gas, brasa_destroy_gas);
    } else if (auto* emitter = std::get_if<brasa_emitter_def>(&record)) {
        emitter->target = target;
        emitter->mesh = mesh;
        emitter->shader = own.shader;
        create_or_set(*emitter, own.emitter, brasa_create_emitter, brasa_set_emitter, brasa_destroy_emitter);
    } else if (auto* solid = std::get_if<ColliderSettings>(&record)) {
        solid->collider.target = target;
        solid->collider.mesh = mesh;
        create_or_set(solid->collider, own.collider, brasa_create_collider, brasa_set_collider, brasa_destroy_collider);
    } else if (auto* force = std::get_if<brasa_force_def>(&record)) {
        force->target = target;
        create_or_set(*force, own.force, brasa_create_force, brasa_set_force, brasa_destroy_force);
    } else if (options_.draws) {
        send_to_renderer(node, record);
    }
}

void Player::send_to_renderer(size_t node, const Record& record) {
    Objects& own = objects_[node];
    if (const auto* picture = std::get_if<RenderSettings>(&record)) {
        check(brasa_set_renderer(context_, &picture->renderer));
    } else if (const auto* volume = std::get_if<VolumeSettings>(&record)) {
        create_or_set(volume_def(scene_.nodes[node], *volume), own.volume, brasa_create_volume, brasa_set_volume,
                      brasa_destroy_volume);
    } else if (const auto* light = std::get_if<brasa_light_def>(&record)) {
        create_or_set(*light, own.light, brasa_create_light, brasa_set_light, brasa_destroy_light);
    }
}

}  // namespace brasa::scene

#include "scene/player.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <map>
#include <utility>

#include "base/param.hpp"
#include "brasa/brasa_all.h"
#include "scene/scaling.hpp"
#include "scene/volume_node.hpp"

namespace brasa::scene {
namespace {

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

bool has_same_fixed_params(const Record& one, const Record& other) {
    if (one.index() != other.index()) return false;
    for (const brasa_param& param : table_of(one).params) {
        for (size_t i = 0; param.fixed != 0 && i < param::components(param); ++i) {
            if (param::read(param, fields_of(one), i) != param::read(param, fields_of(other), i)) return false;
        }
    }
    return true;
}

/// For each node, the one that it was before a change. Gases go by their order, so that a new name keeps the gas.
std::vector<std::optional<size_t>> predecessors(const Scene& before, const Scene& after) {
    const auto identity = [](const Node& node) {
        const bool is_simulated = node.in_scene && (node.is<brasa_gas_def>() || node.is<brasa_liquid_def>());
        return std::tuple(node.record.index(), node.in_scene, is_simulated ? std::string() : node.name);
    };
    std::multimap<std::tuple<size_t, bool, std::string>, size_t> unclaimed;
    for (size_t i = 0; i < before.nodes.size(); ++i) unclaimed.emplace(identity(before.nodes[i]), i);
    std::vector<std::optional<size_t>> found(after.nodes.size());
    for (size_t i = 0; i < found.size(); ++i) {
        const auto [first, end] = unclaimed.equal_range(identity(after.nodes[i]));
        if (first == end) continue;
        found[i] = first->second;
        unclaimed.erase(first);
    }
    return found;
}

/// Whether a keyframe makes the node leap between two times. A turn that loops from 0 to 360 degrees does not.
bool keys_leap(const Node& node, double after, double until) {
    return std::ranges::any_of(node.channels, [&](const Channel& keyed) {
        const std::string_view key = keyed.param.name;
        if (!keyed.track.jumps(after, until)) return false;
        if (key == "rotation" && !keyed.track.has_steps()) {
            const auto end_of = [](const Keyframe& end) {
                return glm::dquat(glm::radians(glm::make_vec3(end.value.data())));
            };
            return std::abs(glm::dot(end_of(keyed.track.keys.front()), end_of(keyed.track.keys.back()))) < 1 - 1e-9;
        }
        return std::ranges::count(std::array{"position", "rotation", "scale", "radius", "height", "size", "sides"},
                                  key) > 0;
    });
}

// A cycle's last key is often a frame short of its first. So ends this share of the model's size apart still meet.
constexpr float cycle_slack = 0.1F;

bool mesh_leaps(const Geometry& geometry) {
    const std::vector<float> first = geometry.model->positions({.clip = geometry.clip});
    const std::vector<float> last = geometry.model->positions({.clip = geometry.clip, .time = geometry.clip_duration});
    Bounds bounds;
    double furthest = 0;
    for (size_t i = 0; i + 2 < first.size(); i += 3) {
        bounds.add(load_vector(&first[i]));
        furthest = std::max(furthest, glm::distance(load_vector(&first[i]), load_vector(&last[i])));
    }
    return furthest > cycle_slack * glm::distance(bounds.low, bounds.high);
}

bool bone_leaps(const Geometry& geometry, size_t bone) {
    const glm::mat4 first = geometry.model->bone_transform(bone, {.clip = geometry.clip});
    const glm::mat4 last =
        geometry.model->bone_transform(bone, {.clip = geometry.clip, .time = geometry.clip_duration});
    const auto turn = glm::distance(glm::normalize(glm::vec3(first[1])), glm::normalize(glm::vec3(last[1])));
    return turn > 4 * cycle_slack || glm::distance(first[3], last[3]) > cycle_slack * glm::length(glm::vec3(first[3]));
}

/// The library counts these from an object's creation, and a scene from its own start.
template <typename Def>
void count_from(double born, Def& def) {
    if (born == 0) return;
    if constexpr (requires { def.count; }) {
        // A burst whose time has passed is not fired late.
        if (born > def.start) def.count = 0;
    }
    def.start = static_cast<float>(std::max(def.start - born, 0.0));
    def.stop = static_cast<float>(std::max(def.stop - born, 0.0));
}

/// Of a gas or a liquid that has no box, unless it has placed its floor itself.
template <typename Def>
void put_floor_at(double height, Def& def) {
    if (def.own_floor != 0 || load_vector(def.size) != glm::dvec3(0)) return;
    def.own_floor = 1;
    def.position[1] = static_cast<float>(height);
}

/// For a scene in its own space: moves what cannot live in a gas's space to where that is.
void place_in_world(const Placement& space, bool has_gas, Record& record) {
    if (auto* volume = std::get_if<VolumeSettings>(&record)) space.place(volume->volume);
    if (auto* light = std::get_if<brasa_light_def>(&record)) space.place(*light);
    if (auto* solid = std::get_if<ColliderSettings>(&record); solid != nullptr && !has_gas)
        space.place(solid->collider);
    if (auto* spray = std::get_if<brasa_particles_def>(&record); spray != nullptr && !exists(spray->target))
        space.place(*spray);
}

}  // namespace

bool has_same_grids(const Scene& one, const Scene& other) {
    const auto budget = [](const Scene& scene) {
        return fitted_brick_budget(scene, /*all_boxes_move=*/false).value_or(scene.settings().world.brick_budget);
    };
    return budget(one) == budget(other) && std::ranges::equal(one.gases(), other.gases(), [&](size_t a, size_t b) {
               return has_same_fixed_params(one.nodes[a].record, other.nodes[b].record);
           });
}

std::optional<float> fitted_brick_budget(const Scene& scene, bool all_boxes_move) {
    if (scene.has_brick_budget) return std::nullopt;
    float sum = 0;
    for (const size_t node : scene.gases()) {
        const Node& box = scene.nodes[node];
        auto gas = simulated_box(box.record);
        if (load_vector(gas.size) == glm::dvec3(0)) return std::nullopt;
        const auto moves_it = [](const Channel& keyed) {
            return keyed.param.offset == offsetof(brasa_gas_def, position);
        };
        if (all_boxes_move || box.parent || std::ranges::any_of(box.channels, moves_it)) {
            for (float& side : gas.size) side += (BRASA_BRICK_SIDE - 1) * gas.voxel_size;
        }
        sum += brasa_brick_budget_for(&gas);
    }
    if (sum == 0) return std::nullopt;
    const brasa_param& range = *table_of(SceneSettings{}).find_param("brick_budget");
    return static_cast<float>(std::clamp<double>(std::ceil(sum), range.min, range.max));
}

void set_environment(brasa_context* context, brasa_light light, const EnvironmentMap* environment) {
    const brasa_environment_map map =
        environment != nullptr ? environment->for_light.as_map() : brasa_environment_map{};
    check(brasa_set_environment_map(context, light, environment != nullptr ? &map : nullptr));
}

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
    for (const bool assets : {false, true}) {
        std::for_each(made.rbegin(), made.rend(), [&](const Made& object) {
            if (assets == (object.type == typeid(brasa_mesh) || object.type == typeid(brasa_shader))) object.destroy();
        });
    }
}

template <typename Handle>
void Player::destroy_at_end(Handle handle, brasa_result (*destroy)(brasa_context*, Handle)) {
    teardown_.made.push_back({typeid(Handle), handle.slot, [=, context = context_] { destroy(context, handle); }});
}

template <typename Handle>
void Player::release(Handle handle) {
    if (!exists(handle)) return;
    const auto object = std::ranges::find_if(
        teardown_.made, [&](const auto& made) { return made.type == typeid(Handle) && made.slot == handle.slot; });
    object->destroy();
    teardown_.made.erase(object);
}

Player::Player(const Scene& scene, brasa_context* context, PlayerOptions options)
    : scene_(scene),
      context_(context),
      options_(options),
      brick_budget_(fitted_brick_budget(scene, options.placement.has_value())),
      gases_(scene.gases()),
      objects_(scene.nodes.size()),
      states_(scene.nodes.size()),
      placement_(options.placement.value_or(Transform{})) {
    send_all();
}

void Player::evaluate_nodes(std::span<const size_t> nodes) const {
    evaluate_into(states_, scene_, nodes, time_, {placement_.position / scale(), placement_.rotation});
}

const NodeState& Player::state(size_t node) const {
    if (!objects_[node].is_played) evaluate_nodes(scene_.parents_first);
    return states_[node];
}

void Player::list_played() {
    for (NodeObjects& own : objects_) own.is_played = false;
    for (size_t i = 0; i < objects_.size(); ++i) {
        if (scene_.nodes[i].in_scene) objects_[i].sources.resize(source_count(scene_.nodes[i]));
        if (objects_[i].sources.empty()) continue;
        for (const std::optional<size_t> first : {std::optional(i), scene_.nodes[i].mesh_node}) {
            for (auto node = first; node; node = scene_.nodes[*node].parent) objects_[*node].is_played = true;
        }
    }
    played_ = scene_.parents_first;
    std::erase_if(played_, [&](size_t node) { return !objects_[node].is_played; });
    is_animated_ = std::ranges::any_of(
        played_, [&](size_t node) { return !scene_.nodes[node].channels.empty() || scene_.nodes[node].geometry.clip; });
}

void Player::send_all() {
    list_played();
    evaluate_nodes(scene_.parents_first);
    // The order of the nodes puts the world before the gases, and those before whatever targets them.
    for (size_t i = 0; i < states_.size(); ++i) {
        if (!scene_.nodes[i].in_scene) continue;
        on_behalf_of(scene_.nodes[i], time_, [&] {
            create_assets(i);
            for (size_t source = 0; source < objects_[i].sources.size(); ++source) send(i, source);
            send_own_space(i);
        });
    }
}

void Player::send_own_space(size_t node) {
    if (!options_.own_space || !exists(objects_[node].gas)) return;
    brasa_space_matrices space{.struct_size = sizeof space};
    check(brasa_get_space_matrices(context_, &space));
    const glm::dmat4 transform = options_.own_space->to_host(glm::make_mat4(space.to_world));
    check(brasa_set_gas_transform(context_, objects_[node].gas, glm::value_ptr(transform)));
}

void Player::move_own_space(const Placement& place) {
    const auto send_places = [&] {
        for (size_t node = 0; node < objects_.size(); ++node) {
            const NodeObjects& own = objects_[node];
            // With no gas, there is no space for particles and colliders to live in, so they are placed like lights.
            const bool is_lone_solid = gases_.empty() && !own.sources.empty() && exists(own.sources[0].collider);
            if (exists(own.light) || exists(own.volume) || exists(own.particles) || is_lone_solid)
                on_behalf_of(scene_.nodes[node], time_, [&] { send(node, 0); });
        }
    };
    const Placement before = *std::exchange(options_.own_space, place);
    try {
        send_places();
    } catch (...) {
        options_.own_space = before;
        send_places();
        throw;
    }
    for (const size_t node : gases_) send_own_space(node);
}

void Player::follow_origin(const glm::dvec3& moved_by) {
    (options_.own_space ? options_.own_space->position : placement_.position) += moved_by;
    evaluate_nodes(played_);
}

bool Player::leaps(size_t node, double after) const {
    const Node& own = scene_.nodes[node];
    if (keys_leap(own, after, time_)) return true;
    if (own.mesh_node && objects_[*own.mesh_node].clip_wrapped && objects_[*own.mesh_node].mesh_leaps) return true;
    if (!own.parent) return false;
    if (own.bone && objects_[*own.parent].clip_wrapped && bone_leaps(scene_.nodes[*own.parent].geometry, *own.bone))
        return true;
    return leaps(*own.parent, after);
}

void Player::teleport(size_t node) {
    for (const NodeObjects::Source& source : objects_[node].sources) {
        if (exists(source.emitter)) check(brasa_teleport_emitter(context_, source.emitter));
        if (exists(source.collider)) check(brasa_teleport_collider(context_, source.collider));
        if (exists(source.force)) check(brasa_teleport_force(context_, source.force));
    }
    if (scene_.nodes[node].is<brasa_liquid_def>() && exists(objects_[node].gas))
        check(brasa_teleport_liquid(context_, objects_[node].gas));
    if (exists(objects_[node].particles)) check(brasa_teleport_particles(context_, objects_[node].particles));
}

void Player::teleport() {
    for (size_t node = 0; node < objects_.size(); ++node) teleport(node);
}

void Player::set_emitting(bool emitting) {
    if (std::exchange(emitting_, emitting) == emitting) return;
    for (size_t node = 0; node < objects_.size(); ++node) {
        if (!scene_.nodes[node].is<brasa_emitter_def>() && !scene_.nodes[node].is<brasa_particles_def>()) continue;
        for (size_t source = 0; source < objects_[node].sources.size(); ++source) send(node, source);
    }
}

void Player::set_opacity(float opacity) {
    if (std::exchange(opacity_, opacity) == opacity) return;
    for (const size_t node : gases_) send(node, 0);
    for (size_t node = 0; node < objects_.size(); ++node) {
        if (exists(objects_[node].particles)) send(node, 0);
    }
}

void Player::follow_change(const Scene& before) {
    std::vector<NodeObjects> left =
        std::exchange(objects_, std::vector(scene_.nodes.size(), NodeObjects{.born = time_}));
    const std::vector<std::optional<size_t>> was = predecessors(before, scene_);
    for (size_t i = 0; i < was.size(); ++i) {
        if (!was[i]) continue;
        const Node& node = scene_.nodes[i];
        const Node& old = before.nodes[*was[i]];
        NodeObjects& unused = left[*was[i]];
        NodeObjects& own = objects_[i] = std::exchange(unused, {});
        if (node.geometry.model != old.geometry.model) std::swap(own.mesh, unused.mesh);
        if (node.spirv != old.spirv) std::swap(own.shader, unused.shader);
        if (node.volume.voxels != old.volume.voxels || node.volume.stretch != old.volume.stretch) own.volume_frame = -1;
    }
    for (const NodeObjects& unused : left) {
        for (const NodeObjects::Source& source : unused.sources) {
            release(source.emitter);
            release(source.collider);
            release(source.force);
        }
        release(unused.particles);
        release(unused.light);
        release(unused.volume);
    }
    gases_ = scene_.gases();
    states_.resize(scene_.nodes.size());
    send_all();
    for (size_t i = 0; i < objects_.size(); ++i) {
        if (exists(objects_[i].mesh)) on_behalf_of(scene_.nodes[i], time_, [&] { send_pose(i); });
    }
    for (const NodeObjects& unused : left) {
        release(unused.mesh);
        release(unused.shader);
    }
}

void Player::send_pose(size_t node) {
    NodeObjects& own = objects_[node];
    scene_.nodes[node].geometry.model->write_positions(states_[node].pose, own.vertices);
    const auto count = static_cast<uint32_t>(own.vertices.size() / 3);
    check(brasa_set_mesh_positions(context_, own.mesh, own.vertices.data(), count));
}

size_t Player::source_count(const Node& node) const {
    const bool is_left_out = (node.is<ColliderSettings>() && !options_.adds_colliders) ||
                             (node.is<brasa_light_def>() && !options_.adds_lights) ||
                             (node.is<SceneSettings>() && !options_.sets_world) ||
                             (node.is<RenderSettings>() && !options_.sets_renderer) || node.is<brasa_camera_def>();
    if (is_left_out) return 0;
    const bool acts_on_gas = node.is<brasa_emitter_def>() || node.is<ColliderSettings>() || node.is<brasa_force_def>();
    if (!options_.confined || !acts_on_gas || node.target) return 1;
    // Particles with no gas meet only the colliders that have no target.
    const bool stops_lone_particles = node.is<ColliderSettings>() && gases_.empty() && !scene_.particles().empty();
    return stops_lone_particles ? 1 : gases_.size();
}

Steps Player::steps_to(double until) const {
    const Record settings = local_record(scene_.nodes[Scene::settings_node], time_);
    return Steps::cut(time_, until, std::get<SceneSettings>(settings).world.max_step);
}

void Player::send_changes(double time, const Transform& placement) {
    const bool time_passed = std::exchange(time_, time) != time;
    const bool all_moved = std::exchange(placement_, placement) != placement;
    if (!all_moved && !is_animated_) return;
    evaluate_nodes(played_);
    for (const size_t i : played_) {
        const Node& node = scene_.nodes[i];
        NodeObjects& own = objects_[i];
        on_behalf_of(node, time, [&] {
            if (time_passed && node.geometry.clip && exists(own.mesh)) send_pose(i);
            const bool has_place = !node.is<SceneSettings>() && !node.is<RenderSettings>();
            if (!(all_moved && has_place) && !node.parent && node.channels.empty()) return;
            for (size_t source = 0; source < own.sources.size(); ++source) send(i, source);
        });
    }
}

void Player::move_to(double time, const Transform& placement) {
    const double time_before = time_;
    const Transform placement_before = placement_;
    try {
        send_changes(time, placement);
    } catch (...) {
        try {
            send_changes(time_before, placement_before);
        } catch (const Error&) {
            // It stopped at the same node as the first attempt did, whose message is the one to give.
        }
        throw;
    }
    if (!is_animated_) return;
    for (const size_t node : played_) {
        NodeObjects& own = objects_[node];
        const double played = states_[node].pose.time - std::exchange(own.clip_time, states_[node].pose.time);
        own.clip_wrapped = std::abs(played) > scene_.nodes[node].geometry.clip_duration / 2;
    }
    for (const size_t node : played_) {
        if (leaps(node, time_before)) teleport(node);
    }
}

void Player::record_step(brasa_commands commands, double end) {
    const auto interval = static_cast<float>(end - time_);
    move_to(end, placement_);
    check(brasa_cmd_step(context_, commands, interval));
}

void Player::record_steps_to(brasa_commands commands, double until) {
    const Steps steps = steps_to(until);
    for (int64_t step = 1; step <= steps.count; ++step) record_step(commands, steps.end_of(step));
}

void Player::update_volumes() {
    for (size_t index = 0; index < objects_.size(); ++index) {
        if (!exists(objects_[index].volume)) continue;
        const Node& node = scene_.nodes[index];
        const int frame = volume_frame(scene_, node, time_);
        const bool shown = std::get<VolumeSettings>(local_record(node, time_)).volume.enabled != 0;
        if (shown && frame != objects_[index].volume_frame)
            on_behalf_of(node, time_, [&] { send_voxels(index, frame); });
    }
}

void Player::send_voxels(size_t node, int frame) {
    const Volume& volume = *scene_.nodes[node].volume.voxels;
    const glm::dmat4 voxel_to_node = own_to_node(scene_.nodes[node]) * volume.facts().voxel_to_own;
    volume.view_tiles(frame, [&](brasa_voxels voxels) {
        voxels.struct_size = sizeof voxels;
        for (int axis = 0; axis < 3; ++axis) store_vector(voxel_to_node[axis], voxels.axes[axis]);
        store_vector(voxel_to_node[3], voxels.origin);
        check(brasa_set_volume_voxels(context_, objects_[node].volume, &voxels));
    });
    objects_[node].volume_frame = frame;
}

void Player::create_assets(size_t node) {
    const std::optional<size_t> owner = scene_.nodes[node].mesh_node;
    if (owner && !exists(objects_[*owner].mesh)) {
        const Model& model = *scene_.nodes[*owner].geometry.model;
        std::vector<float>& positions = objects_[*owner].vertices;
        model.write_positions(states_[*owner].pose, positions);
        const std::vector<uint32_t> indices = model.indices();
        brasa_mesh& mesh = objects_[*owner].mesh;
        check(brasa_create_mesh(context_, positions.data(), static_cast<uint32_t>(positions.size() / 3), indices.data(),
                                static_cast<uint32_t>(indices.size() / 3), &mesh));
        destroy_at_end(mesh, brasa_destroy_mesh);
    }
    if (owner && scene_.nodes[*owner].geometry.clip)
        objects_[*owner].mesh_leaps = mesh_leaps(scene_.nodes[*owner].geometry);
    const std::vector<uint32_t>& spirv = scene_.nodes[node].spirv;
    if (!spirv.empty() && !exists(objects_[node].shader)) {
        brasa_shader& shader = objects_[node].shader;
        check(brasa_create_shader(context_, spirv.data(), spirv.size(), &shader));
        destroy_at_end(shader, brasa_destroy_shader);
    }
}

template <typename Def, typename Handle>
void Player::create_or_set(const Def& def, Handle& handle, brasa_result (*create)(brasa_context*, const Def*, Handle*),
                           brasa_result (*set)(brasa_context*, Handle, const Def*),
                           brasa_result (*destroy)(brasa_context*, Handle)) {
    if (exists(handle)) return check(set(context_, handle, &def));
    check(create(context_, &def, &handle));
    destroy_at_end(handle, destroy);
}

Record Player::linked_record(size_t node, size_t source) const {
    const Node& written = scene_.nodes[node];
    brasa_gas target = options_.confined && !gases_.empty() ? gas(gases_[source]) : brasa_gas{};
    if (written.target) target = gas(*written.target);
    const brasa_mesh mesh = written.mesh_node ? objects_[*written.mesh_node].mesh : brasa_mesh{};

    Record record = state(node).record;
    scale_def(record, scale());
    if (auto* settings = std::get_if<SceneSettings>(&record)) {
        settings->world.brick_budget = brick_budget_.value_or(settings->world.brick_budget);
    } else if (auto* own = std::get_if<brasa_gas_def>(&record)) {
        for (float* strength : {&own->brightness, &own->extinction, &own->haze}) *strength *= opacity_;
        if (options_.own_floor) put_floor_at(placement_.position.y, *own);
    } else if (auto* liquid = std::get_if<brasa_liquid_def>(&record)) {
        if (options_.own_floor) put_floor_at(placement_.position.y, *liquid);
    } else if (auto* emitter = std::get_if<brasa_emitter_def>(&record)) {
        if (!emitting_) emitter->enabled = 0;
        emitter->target = target;
        emitter->mesh = mesh;
        emitter->shader = objects_[node].shader;
        count_from(objects_[node].born, *emitter);
    } else if (auto* solid = std::get_if<ColliderSettings>(&record)) {
        solid->collider.target = target;
        solid->collider.mesh = mesh;
        if (solid->visible == 0 && !written.gives("casts_shadow")) solid->collider.casts_shadow = 0;
    } else if (auto* force = std::get_if<brasa_force_def>(&record)) {
        force->target = target;
        count_from(objects_[node].born, *force);
    } else if (auto* spray = std::get_if<brasa_particles_def>(&record)) {
        spray->target = written.target ? target : brasa_gas{};
        spray->enabled *= static_cast<int32_t>(emitting_);
        spray->opacity *= opacity_;
        count_from(objects_[node].born, *spray);
    } else if (auto* volume = std::get_if<VolumeSettings>(&record)) {
        volume->volume = volume_def(written, *volume);
    }
    if (options_.own_space) place_in_world(*options_.own_space, !gases_.empty(), record);
    return record;
}

void Player::send(size_t node, size_t source) {
    const Record record = linked_record(node, source);
    NodeObjects::Source& own = objects_[node].sources[source];
    if (const auto* settings = std::get_if<SceneSettings>(&record)) {
        check(brasa_set_world(context_, &settings->world));
    } else if (const auto* gas = std::get_if<brasa_gas_def>(&record)) {
        create_or_set(*gas, objects_[node].gas, brasa_create_gas, brasa_set_gas, brasa_destroy_gas);
    } else if (const auto* liquid = std::get_if<brasa_liquid_def>(&record)) {
        create_or_set(*liquid, objects_[node].gas, brasa_create_liquid, brasa_set_liquid, brasa_destroy_gas);
    } else if (const auto* emitter = std::get_if<brasa_emitter_def>(&record)) {
        create_or_set(*emitter, own.emitter, brasa_create_emitter, brasa_set_emitter, brasa_destroy_emitter);
    } else if (const auto* solid = std::get_if<ColliderSettings>(&record)) {
        create_or_set(solid->collider, own.collider, brasa_create_collider, brasa_set_collider, brasa_destroy_collider);
    } else if (const auto* force = std::get_if<brasa_force_def>(&record)) {
        create_or_set(*force, own.force, brasa_create_force, brasa_set_force, brasa_destroy_force);
    } else if (const auto* spray = std::get_if<brasa_particles_def>(&record)) {
        create_or_set(*spray, objects_[node].particles, brasa_create_particles, brasa_set_particles,
                      brasa_destroy_particles);
    } else if (options_.draws) {
        send_to_renderer(node, record);
    }
}

void Player::send_to_renderer(size_t node, const Record& record) {
    NodeObjects& own = objects_[node];
    if (const auto* picture = std::get_if<RenderSettings>(&record)) {
        check(brasa_set_renderer(context_, &picture->renderer));
    } else if (const auto* volume = std::get_if<VolumeSettings>(&record)) {
        create_or_set(volume->volume, own.volume, brasa_create_volume, brasa_set_volume, brasa_destroy_volume);
    } else if (const auto* light = std::get_if<brasa_light_def>(&record); light != nullptr) {
        const Node& written = scene_.nodes[node];
        if (light->type == BRASA_LIGHT_ENVIRONMENT && !written.environment && written.gives("source"))
            fail(BRASA_ERROR_ARGUMENT, "its source needs a callback, and brasa_scene_def has no on_environment");
        create_or_set(*light, own.light, brasa_create_light, brasa_set_light, brasa_destroy_light);
        if (std::exchange(own.environment, written.environment) != written.environment)
            set_environment(context_, own.light, own.environment.get());
    }
}

}  // namespace brasa::scene

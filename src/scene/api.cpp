// The calls of brasa_scene.h.
#include <algorithm>
#include <cmath>
#include <list>

#include "base/structs.hpp"
#include "brasa/brasa_particles.h"
#include "scene/fitting.hpp"
#include "scene/host_loader.hpp"
#include "scene/names.hpp"
#include "scene/player.hpp"
#include "scene/scaling.hpp"
#include "scene/text.hpp"

namespace scene = brasa::scene;
using brasa::check;
using brasa::export_struct;
using brasa::fail;
using brasa::import_struct;
using brasa::required;

struct brasa_scene {
    std::shared_ptr<const scene::Scene> file;
};

struct brasa_scene_instance {
    brasa_scene_instance(const brasa_scene& source, brasa_context* home, const scene::PlayerOptions& options)
        : file(source.file),
          context(home),
          player_(*file, home, options),
          moved_(glm::make_vec3(space_of(home).moved)) {
        set_speed(file->mean_speed(0, 0));
    }

    /// The gases of a scene that keeps to speed 1 are left at whatever speed the host gives them.
    void set_speed(double speed) {
        if (file->speed_keys() == nullptr && file->settings().speed == 1) return;
        speed_ = speed;
        set_lone_speed();
        for (const size_t node : player_.gases())
            check(brasa_set_gas_speed(context, player_.gas(node), static_cast<float>(speed)));
    }

    void set_lone_speed() const {
        player_.for_each_lone_system([&](brasa_particles lone) {
            check(brasa_set_particles_speed(context, lone, paused ? 0 : static_cast<float>(speed_)));
        });
    }

    static brasa_space_matrices space_of(brasa_context* context) {
        brasa_space_matrices space{.struct_size = sizeof space};
        check(brasa_get_space_matrices(context, &space));
        return space;
    }

    /// It first catches up with any move of the context's origin.
    scene::Player& player() const {
        const glm::dvec3 moved = glm::make_vec3(space_of(context).moved);
        if (moved != moved_) player_.follow_origin(std::exchange(moved_, moved) - moved);
        return player_;
    }

    std::shared_ptr<const scene::Scene> file;
    brasa_context* context;
    bool paused = false;
    double clock = 0;  ///< as Scene defines it

private:
    mutable scene::Player player_;
    mutable glm::dvec3 moved_;
    double speed_ = 1;
};

namespace {

// libbrasa's own message is not among its exports.
thread_local brasa::Message last_error{};

template <typename Body>
brasa_result guarded(const Body& body) noexcept {
    return brasa::guarded(last_error, body);
}

scene::SceneSource source_of(const brasa_scene_def& def) {
    if (def.path == nullptr && def.text == nullptr) fail(BRASA_ERROR_ARGUMENT, "the def has no path and no text");
    const std::string label = def.path != nullptr ? def.path : "scene";
    const std::filesystem::path path(std::u8string(label.begin(), label.end()));
    if (def.text == nullptr) return scene::SceneSource::from_file(path);
    if (def.text_size > scene::largest_text_file) {
        fail(BRASA_ERROR_LIMIT, "{}: is larger than the limit of {} MiB", label, scene::largest_text_file >> 20U);
    }
    std::string_view bytes(static_cast<const char*>(def.text), def.text_size);
    // The size of a C string often counts its end.
    if (bytes.size() > 2 && bytes.find('\0') == bytes.size() - 1) bytes.remove_suffix(1);
    return {.label = label, .text = scene::decode_text(bytes, label), .folder = path.parent_path()};
}

std::vector<std::string> overrides_of(const brasa_scene_def& def) {
    std::vector<std::string> overrides;
    overrides.reserve(def.override_count);
    for (uint32_t i = 0; i < def.override_count; ++i) {
        overrides.emplace_back(&required((&required(def.overrides, "overrides"))[i], "an override"));
    }
    return overrides;
}

size_t index_of(const scene::Scene& file, const char* name) {
    const std::string_view wanted = &required(name, "the node's name");
    for (size_t i = 0; i < file.nodes.size(); ++i) {
        if (!file.nodes[i].is_default && file.nodes[i].name == wanted) return i;
    }
    std::vector<std::string> names;
    for (const scene::Node& node : file.nodes) {
        if (!node.is_default) names.push_back(node.name);
    }
    fail(BRASA_ERROR_ARGUMENT, "{}: unknown node {}; {}", file.label, scene::quote(name),
         scene::suggest(name, names, "nodes"));
}

/// A def comes first in its record, and starts with its size.
void export_def(const scene::Node& node, const scene::Record& record, brasa_kind kind, void* def) {
    if (scene::table_of(record).def_kind != kind) {
        fail(BRASA_ERROR_ARGUMENT, "{} has no def of kind {}", node.label(), static_cast<int>(kind));
    }
    check(brasa_check_def(kind, def));
    const auto* ours = static_cast<const uint32_t*>(scene::fields_of(record));
    auto* theirs = static_cast<uint32_t*>(def);
    std::memcpy(theirs + 1, ours + 1, std::min(*ours, *theirs) - sizeof(uint32_t));
}

glm::dvec3 finite_vector(const float* xyz, const char* name) {
    if (!std::all_of(xyz, xyz + 3, [](float value) { return std::isfinite(value); })) {
        fail(BRASA_ERROR_ARGUMENT, "{} is [{}, {}, {}], which is not finite", name, xyz[0], xyz[1], xyz[2]);
    }
    return scene::load_vector(xyz);
}

scene::Transform moved(scene::Transform placement, const float* position, const float* rotation) {
    if (position != nullptr) placement.position = finite_vector(position, "position");
    if (rotation != nullptr) placement.rotation = glm::dquat(glm::radians(finite_vector(rotation, "rotation")));
    return placement;
}

brasa::Placement placement_of(const double* transform, brasa_context* context, bool in_own_space) {
    const auto place =
        brasa::Placement::from_host(transform, glm::make_mat4(brasa_scene_instance::space_of(context).to_world));
    if (!in_own_space && std::abs(place.scale - 1) > 1e-3)
        fail(BRASA_ERROR_ARGUMENT, "the transform scales by {:.3g}, which needs BRASA_SCENE_OWN_SPACE", place.scale);
    return place;
}

scene::PlayerOptions options_of(const brasa_scene_instance_def& def, brasa_context* context) {
    constexpr uint32_t known = 2 * BRASA_SCENE_NO_COLLIDERS - 1;
    if ((def.flags & ~known) != 0) fail(BRASA_ERROR_ARGUMENT, "flags has the unknown bits {:#x}", def.flags & ~known);
    const bool in_own_space = (def.flags & BRASA_SCENE_OWN_SPACE) != 0;
    const scene::Transform given = moved({}, def.position, def.rotation);
    const brasa::Placement place = def.transform != nullptr ? placement_of(def.transform, context, in_own_space)
                                                            : brasa::Placement{given.position, given.rotation};
    return {.draws = (def.flags & BRASA_SCENE_NO_RENDERER) == 0,
            .sets_world = (def.flags & BRASA_SCENE_SET_WORLD) != 0,
            .sets_renderer = (def.flags & BRASA_SCENE_SET_RENDERER) != 0,
            .adds_lights = (def.flags & BRASA_SCENE_ADD_LIGHTS) != 0,
            .adds_colliders = (def.flags & BRASA_SCENE_NO_COLLIDERS) == 0,
            .confined = true,
            .own_floor = (def.flags & BRASA_SCENE_OWN_FLOOR) != 0,
            .applies_scale = true,
            .placement = in_own_space ? std::nullopt : std::optional(scene::Transform{place.position, place.rotation}),
            .own_space = in_own_space ? std::optional(place) : std::nullopt};
}

void check_seconds(double seconds, const char* what) {
    constexpr double longest = 60;
    if (std::isnan(seconds) || seconds < 0 || seconds > longest) {
        fail(BRASA_ERROR_ARGUMENT, "{} is {} s, outside its range of 0 to {} s", what, seconds, longest);
    }
}

/// With the volumes' frames, or not at all.
void go_to(scene::Player& player, double time) {
    const double before = player.time();
    player.move_to(time, player.placement());
    try {
        player.update_volumes();
    } catch (...) {
        player.move_to(before, player.placement());
        throw;
    }
}

}  // namespace

const char* brasa_scene_last_error() {
    return last_error.data();
}

brasa_result brasa_scene_load(const brasa_scene_def* def, brasa_scene** scene) {
    return guarded([&] {
        brasa_scene*& result = required(scene, "the place for the scene");
        const brasa_scene_def ours = import_struct(def, "the def", SIZE_THROUGH(brasa_scene_def, user));
        scene::HostLoader loader(ours);
        auto file = std::make_shared<scene::Scene>(read_scene(source_of(ours), overrides_of(ours), loader));
        draw_as_in_a_game(*file);
        result = new brasa_scene{std::move(file)};
    });
}

void brasa_scene_free(brasa_scene* scene) {
    delete scene;
}

brasa_result brasa_scene_get_timing(const brasa_scene* scene, brasa_scene_timing* timing) {
    return guarded([&] {
        const scene::Scene& file = *required(scene, "the scene").file;
        const scene::SceneSettings& settings = file.settings();
        const auto warm_up = static_cast<float>(settings.warm_up * file.time_stretch());
        export_struct({.frames = settings.frames, .fps = settings.fps, .warm_up = warm_up}, timing, "the timing",
                      SIZE_THROUGH(brasa_scene_timing, warm_up));
    });
}

const char* brasa_scene_node_name(const brasa_scene* scene, uint32_t index) {
    if (scene == nullptr) return nullptr;
    for (const scene::Node& node : scene->file->nodes) {
        if (node.is_written() && index-- == 0) return node.name.c_str();
    }
    return nullptr;
}

brasa_result brasa_scene_get_def(const brasa_scene* scene, const char* node, brasa_kind kind, void* def) {
    return guarded([&] {
        const scene::Scene& file = *required(scene, "the scene").file;
        const size_t index = index_of(file, node);
        scene::Record record = evaluate(file, 0)[index].record;
        scale_def(record, file.settings().scale);
        if (auto* settings = std::get_if<scene::SceneSettings>(&record)) {
            settings->world.brick_budget = fitted_brick_budget(file, true).value_or(settings->world.brick_budget);
        }
        export_def(file.nodes[index], record, kind, def);
    });
}

brasa_result brasa_scene_create_instance(const brasa_scene* scene, brasa_context* context,
                                         const brasa_scene_instance_def* def, brasa_scene_instance** instance) {
    return guarded([&] {
        brasa_scene_instance*& result = required(instance, "the place for the instance");
        if (context == nullptr) fail(BRASA_ERROR_ARGUMENT, "the context is null");
        brasa_scene_instance_def ours{};
        if (def != nullptr) ours = import_struct(def, "the def", SIZE_THROUGH(brasa_scene_instance_def, rotation));
        auto made =
            std::make_unique<brasa_scene_instance>(required(scene, "the scene"), context, options_of(ours, context));
        made->player().update_volumes();
        result = made.release();
    });
}

brasa_result brasa_scene_prepare(brasa_context* context, const brasa_scene_copies* list, uint32_t count,
                                 brasa_rehearse_callback set_up, void* user) {
    const auto rehearse = [&](brasa_context* rehearsal) {
        const std::span all(&required(list, "the list"), count);
        if (set_up != nullptr) check(set_up(user, rehearsal));
        std::list<brasa_scene_instance> made;
        const auto add = [&](const brasa_scene_copies& copies) {
            const auto options = options_of({.flags = copies.flags}, rehearsal);
            made.emplace_back(required(copies.scene, "a scene of the list"), rehearsal, options)
                .player()
                .update_volumes();
        };
        // An effect's kernels depend on what else exists, so each is tried alone too.
        for (const brasa_scene_copies& copies : all) {
            add(copies);
            made.clear();
        }
        for (const brasa_scene_copies& copies : all) {
            for (uint32_t i = 0; i < copies.count; ++i) add(copies);
        }
    };
    brasa_result inner = BRASA_OK;
    auto body = [&](brasa_context* rehearsal) { return inner = guarded([&] { rehearse(rehearsal); }); };
    const brasa_result outer = brasa_prepare(
        context,
        [](void* function, brasa_context* rehearsal) { return (*static_cast<decltype(body)*>(function))(rehearsal); },
        &body);
    return inner != BRASA_OK ? inner : guarded([&] { check(outer); });
}

void brasa_scene_destroy_instance(brasa_scene_instance* instance) {
    delete instance;
}

brasa_result brasa_scene_place(brasa_scene_instance* instance, const float* position, const float* rotation) {
    return guarded([&] {
        scene::Player& player = required(instance, "the instance").player();
        if (!player.own_space()) return player.move_to(player.time(), moved(player.placement(), position, rotation));
        const brasa::Placement& now = *player.own_space();
        const scene::Transform next = moved({now.position, now.rotation}, position, rotation);
        player.move_own_space({next.position, next.rotation, now.scale});
    });
}

brasa_result brasa_scene_set_transform(brasa_scene_instance* instance, const double* transform) {
    return guarded([&] {
        scene::Player& player = required(instance, "the instance").player();
        const brasa::Placement place = placement_of(transform, instance->context, player.own_space().has_value());
        if (player.own_space()) return player.move_own_space(place);
        player.move_to(player.time(), {place.position, place.rotation});
    });
}

brasa_result brasa_scene_teleport(brasa_scene_instance* instance, const float* position, const float* rotation) {
    const brasa_result placed = brasa_scene_place(instance, position, rotation);
    return placed != BRASA_OK ? placed : guarded([&] { instance->player().teleport(); });
}

brasa_result brasa_scene_update(brasa_scene_instance* instance, double interval) {
    return guarded([&] {
        brasa_scene_instance& self = required(instance, "the instance");
        check_seconds(interval, "the interval");
        if (self.paused) return;
        const double ticks = interval / self.file->time_stretch(), speed = self.file->mean_speed(self.clock, ticks);
        go_to(self.player(), self.player().time() + speed * ticks);
        self.clock += ticks;
        self.set_speed(speed);
    });
}

brasa_result brasa_scene_pause(brasa_scene_instance* instance, int32_t paused) {
    return guarded([&] {
        brasa_scene_instance& self = required(instance, "the instance");
        for (const size_t node : self.player().gases())
            check(brasa_pause_gas(self.context, self.player().gas(node), paused));
        self.paused = paused != 0;
        self.set_lone_speed();
    });
}

brasa_result brasa_scene_set_emitting(brasa_scene_instance* instance, int32_t emitting) {
    return guarded([&] { required(instance, "the instance").player().set_emitting(emitting != 0); });
}

brasa_result brasa_scene_set_opacity(brasa_scene_instance* instance, float opacity) {
    return guarded([&] {
        if (std::isnan(opacity) || opacity < 0 || opacity > 1)
            fail(BRASA_ERROR_ARGUMENT, "the opacity is {}, outside its range of 0 to 1", opacity);
        required(instance, "the instance").player().set_opacity(opacity);
    });
}

brasa_result brasa_scene_reset(brasa_scene_instance* instance) {
    return guarded([&] {
        brasa_scene_instance& self = required(instance, "the instance");
        go_to(self.player(), 0);
        self.clock = 0;
        for (const size_t node : self.player().gases()) check(brasa_reset_gas(self.context, self.player().gas(node)));
        self.player().for_each_lone_system(
            [&](brasa_particles lone) { check(brasa_reset_particles(self.context, lone)); });
    });
}

brasa_result brasa_scene_cmd_warm_up(brasa_scene_instance* instance, brasa_commands commands, double seconds) {
    return guarded([&] {
        brasa_scene_instance& self = required(instance, "the instance");
        check_seconds(seconds, "the warm-up");
        scene::Player& player = self.player();
        // A warm-up of no time only checks `commands`, before anything has moved.
        for (const size_t node : player.gases()) check(brasa_cmd_warm_up(self.context, commands, player.gas(node), 0));
        const auto warm_up_lone_particles = [&](float interval) {
            player.for_each_lone_system([&](brasa_particles lone) {
                check(brasa_cmd_warm_up_particles(self.context, commands, lone, interval));
            });
        };
        warm_up_lone_particles(0);
        const double stretch = self.file->time_stretch();
        const scene::Steps steps = player.steps_to(player.time() + seconds / stretch);
        for (int64_t step = 1; step <= steps.count; ++step) {
            const auto interval = static_cast<float>(stretch * (steps.end_of(step) - player.time()));
            player.move_to(steps.end_of(step), player.placement());
            for (const size_t node : player.gases()) {
                check(brasa_cmd_warm_up(self.context, commands, player.gas(node), interval));
            }
            warm_up_lone_particles(interval);
        }
        self.clock += seconds / stretch;
        player.update_volumes();
    });
}

brasa_result brasa_scene_find(const brasa_scene_instance* instance, const char* name, brasa_scene_node* node) {
    return guarded([&] {
        const brasa_scene_instance& self = required(instance, "the instance");
        const size_t index = index_of(*self.file, name);
        const scene::NodeObjects& own = self.player().objects(index);
        const scene::NodeObjects::Source first = own.sources.empty() ? scene::NodeObjects::Source{} : own.sources[0];
        brasa_scene_node found{.gas = own.gas,
                               .emitter = first.emitter,
                               .collider = first.collider,
                               .force = first.force,
                               .light = own.light,
                               .volume = own.volume,
                               .particles = own.particles};
        const glm::dvec3 place = self.player().state(index).transform.position * double{self.file->settings().scale};
        scene::store_vector(self.player().own_space().value_or(brasa::Placement{}).matrix() * glm::dvec4(place, 1),
                            found.position);
        export_struct(found, node, "the node", SIZE_THROUGH(brasa_scene_node, position));
    });
}

brasa_result brasa_scene_get_placed_def(const brasa_scene_instance* instance, const char* node, brasa_kind kind,
                                        void* def) {
    return guarded([&] {
        const brasa_scene_instance& self = required(instance, "the instance");
        const size_t index = index_of(*self.file, node);
        export_def(self.file->nodes[index], self.player().linked_record(index), kind, def);
    });
}

#include "context.hpp"

#include "base/guard.hpp"
#include "brasa/brasa_conformance.h"
#include "classes.hpp"

namespace brasa::godot {
namespace {

constexpr double longest_interval = 60;

String fault_of(const auto& body) {
    Message message{};
    guarded(message, body);
    return String(message.data());
}

void store(const glm::mat4& matrix, float (&floats)[16]) {
    std::copy_n(glm::value_ptr(matrix), 16, floats);
}

}  // namespace

String Context::check_device(const Variant& device) {
    return fault_of([&] {
        const brasa_backend table = Backend::create(std::make_shared<Device>(device));
        const std::unique_ptr<void, void (*)(void*)> owner(table.user, table.release);
        Variant own = device;
        const brasa_conformance_def def{.struct_size = sizeof def,
                                        .backend = &table,
                                        .user = &own,
                                        .begin = [](void* /*user*/) -> brasa_commands { return nullptr; },
                                        .submit_and_wait =
                                            [](void* user, brasa_commands /*commands*/) {
                                                Message ignored{};
                                                return guarded(ignored, [&] {
                                                    for (const char* method : {"submit", "sync"})
                                                        static_cast<Variant*>(user)->call(method);
                                                });
                                            }};
        check(brasa_check_backend(&def));
    });
}

String Context::open() {
    return fault_of([&] {
        world_ = {new World(Device::main()), [](World* world) { on_render_thread([world] { delete world; }); }};
    });
}

Context::Locked Context::world() const {
    if (!world_) fail(BRASA_ERROR_ARGUMENT, "the context has not been opened");
    return {world_.get(), std::unique_lock(world_->mutex)};
}

void Context::with_part(int64_t id, const std::function<void(Part&)>& work) const {
    const Locked locked = world();
    World::Entry& entry = locked->entry(id);
    World::attempt(entry, [&] { work(dynamic_cast<Part&>(*entry.actor)); });
}

int64_t Context::add_part(const String& kind, const String& label) {
    const Locked locked = world();
    return locked->add(make_part(locked->context(), kind.utf8()), label.utf8());
}

int64_t Context::add_instance(const Variant& loaded_scene, bool in_own_space, bool has_colliders, const String& label) {
    const uint32_t flags = (in_own_space ? BRASA_SCENE_OWN_SPACE : 0) | (has_colliders ? 0 : BRASA_SCENE_NO_COLLIDERS);
    const Locked locked = world();
    return locked->add(make_instance(locked->context(), Class<LoadedScene>::of(loaded_scene).file(), flags),
                       label.utf8());
}

void Context::remove(int64_t id) {
    world()->remove(id);
}

void Context::set_parameter(int64_t id, const String& name, const Variant& value) {
    with_part(id, [&](Part& part) { part.set(name.utf8(), value); });
}

void Context::set_target(int64_t id, int64_t target) {
    const Locked locked = world();
    locked->entry(id).target = target;
}

void Context::set_own_space(int64_t id, bool has_own) {
    with_part(id, [&](Part& part) { part.set_own_space(has_own); });
}

void Context::set_mesh(int64_t id, const Variant& triangles) {
    with_part(id, [&](Part& part) { part.set_mesh(Skin(triangles)); });
}

void Context::pose_mesh(int64_t id, const Bytes& bones) {
    with_part(id, [&](Part& part) { part.pose_mesh(bones.as<Affine>()); });
}

void Context::place(int64_t id, const Transform& transform) {
    const Locked locked = world();
    locked->entry(id).place = transform;
}

void Context::teleport(int64_t id) {
    const Locked locked = world();
    locked->entry(id).actor->teleports = true;
}

void Context::set_playback(int64_t id, bool paused, bool emitting, double opacity) {
    const Locked locked = world();
    locked->entry(id).actor->playback = {paused, emitting, static_cast<float>(std::clamp(opacity, 0.0, 1.0))};
}

void Context::restart(int64_t id, double warm_up) {
    const Locked locked = world();
    World::Entry& entry = locked->entry(id);
    entry.actor->restarts = entry.actor->teleports = true;
    entry.warm_up = warm_up;
}

void Context::follow(int64_t id, const Variant& node) {
    const Locked locked = world();
    locked->entry(id).node = node.as<ObjectPointer>();
}

void Context::set_fire_light(int64_t id, Rid scenario, double energy, bool has_shadows) {
    const Locked locked = world();
    std::unique_ptr<OmniLight>& light = locked->entry(id).omni_light;
    if (!light) light = std::make_unique<OmniLight>(scenario);
    light->set_up(energy, has_shadows);
}

glm::mat4 Context::get_reading(int64_t id) const {
    brasa_reading latest{};
    brasa_burn_status burn{};
    with_part(id, [&](const Part& part) {
        latest = part.reading();
        burn = part.burn_status();
    });
    return {glm::vec4(latest.temperature, latest.fuel, latest.smoke, latest.flame),
            glm::vec4(glm::make_vec3(latest.velocity), latest.ready),
            glm::vec4(latest.peak_temperature, latest.peak_smoke, 0, 0),
            glm::vec4(burn.burnt, burn.burning, burn.wet, 0)};
}

void Context::set_fog(const Colour& colour, double density) {
    const brasa_fog fog{sizeof fog, {colour.rgba.r, colour.rgba.g, colour.rgba.b}, static_cast<float>(density)};
    const Locked locked = world();
    check(brasa_set_fog(locked->context(), density > 0 ? &fog : nullptr));
}

bool Context::advance(double interval, int64_t max_steps, bool follows_views) {
    const Locked locked = world();
    interval_ = std::clamp(interval, 0.0, longest_interval);
    const bool shows = locked->update(interval_);
    on_render_thread([own = world_, seconds = interval_, most = static_cast<uint32_t>(max_steps), follows_views] {
        const std::scoped_lock lock(own->mutex);
        own->step(seconds, most, follows_views);
    });
    return shows;
}

bool Context::draw(const Transform& camera, const Transform& previous_camera, const glm::mat4& projection,
                   const glm::ivec2& size, const Bytes& images, int64_t frame) {
    const std::span ids = images.as<brasa_resource>();
    if (ids.size() != 7) fail(BRASA_ERROR_ARGUMENT, "a draw needs 7 images, and got {}", ids.size());
    const Locked locked = world();
    brasa_view view{
        .struct_size = sizeof view, .flags = BRASA_VIEW_REVERSED_DEPTH, .seconds = static_cast<float>(interval_)};
    store(glm::inverse(camera.matrix()), view.view);
    store(glm::inverse(previous_camera.matrix()), view.previous_view);
    store(projection, view.projection);
    locked->draw(view, {.struct_size = sizeof(brasa_draw_target),
                        .frame = static_cast<uint32_t>(frame),
                        .width = static_cast<uint32_t>(size.x),
                        .height = static_cast<uint32_t>(size.y),
                        .colour = ids[0],
                        .background = ids[1],
                        .depth = ids[2],
                        .half_colour = ids[3],
                        .reactive = ids[4],
                        .gas_depth = ids[5],
                        .motion = ids[6]});
    return true;
}

int64_t Context::get_device_bytes() const {
    const Locked locked = world();
    return static_cast<int64_t>(brasa_device_bytes(locked->context()));
}

}  // namespace brasa::godot

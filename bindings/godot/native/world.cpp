#include "world.hpp"

#include <utility>

#include "brasa/brasa_level.h"

namespace brasa::godot {

World::World(std::shared_ptr<Device> device) : device_(std::move(device)) {
    const brasa_backend table = Backend::create(device_);
    const brasa_host_def host{
        .struct_size = sizeof host,
        .flags = BRASA_CONTEXT_GAS_DEPTH,
        .backend = &table,
        .frames_in_flight = static_cast<uint32_t>(device_->object().call("get_frame_delay").as<int64_t>()),
        .on_message = [](void* /*user*/, brasa_severity severity, const char* message) {
            if (severity == BRASA_SEVERITY_WARNING) printing_errors([&] { print_warning(message); });
        }};
    brasa_context* made = nullptr;
    const brasa_result result = brasa_create_backend_context(&host, &made);
    if (result != BRASA_OK) on_render_thread([table] { table.release(table.user); });
    check(result);
    context_.reset(made);
    backend_ = static_cast<Backend*>(table.user);
}

int64_t World::add(std::unique_ptr<Actor> actor, std::string label) {
    actor->label = std::move(label);
    entries_[++last_id_].actor = std::move(actor);
    return last_id_;
}

World::Entry& World::entry(int64_t id) {
    const auto found = entries_.find(id);
    if (found == entries_.end()) fail(BRASA_ERROR_STALE_HANDLE, "there is no actor {}", id);
    return found->second;
}

void World::attempt(Entry& entry, const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        if (std::exchange(entry.complaint, error.what()) != error.what())
            print_error(fmt::format("{}: {}", entry.actor->label, error.what()));
    }
}

void World::update(Entry& entry, double interval) {
    static const Method<Transform()> transform_of("Node3D", "get_global_transform_interpolated", 4183770049);
    Actor& actor = *entry.actor;
    if (entry.node.pointer != nullptr) entry.place = transform_of(entry.node);
    // It stays where it last was, since a NaN would never leave its light's running mean.
    if (!std::isfinite(glm::determinant(entry.place.rows) + glm::length(entry.place.origin)))
        return attempt(entry, [] { fail(BRASA_ERROR_ARGUMENT, "its transform is not finite"); });
    actor.transform = entry.place;
    if (entry.target != 0) {
        const auto found = entries_.find(entry.target);
        // With no target it would act on every gas.
        if (found == entries_.end() || found->second.actor->fluids().empty()) return;
        actor.target = found->second.actor->fluids().front();
        if (const auto space = found->second.actor->own_space()) {
            const glm::dmat4 within = glm::inverse(*space) * glm::dmat4(entry.place.matrix());
            actor.transform = {glm::transpose(glm::mat3(within)), glm::vec3(within[3])};
        }
    } else {
        actor.target = {};
    }
    if (actor.restarts) {
        entry.is_empty = true;
        entry.light = entry.latest_light = {};
    }
    attempt(entry, [&] { actor.update(interval); });
    if (actor.simulates() && (entry.warm_up > 0 || (!actor.playback.paused && interval > 0))) {
        entry.is_empty = false;
        is_running_ = true;
    }
    entry.light.follow(entry.latest_light, interval);
    if (entry.omni_light) entry.omni_light->follow(entry.light, actor.transform.origin);
}

bool World::update(double interval) {
    check(brasa_begin_frame(context()));
    is_running_ = has_drawn_ = false;
    // Targets come first, since a change may give them another handle. The world's settings are the oldest actor.
    for (const bool has_target : {false, true}) {
        for (auto& [id, entry] : entries_) {
            if ((entry.target != 0) == has_target) update(entry, interval);
        }
    }
    return std::ranges::any_of(entries_, [](const auto& one) { return !one.second.is_empty; });
}

void World::send_viewers(bool follows_views) {
    std::array<brasa_viewer, BRASA_MAX_VIEWERS> viewers{};
    // With more than the library takes, every gas counts as seen.
    const size_t count = follows_views && views_.size() <= viewers.size() ? views_.size() : 0;
    for (size_t i = 0; i < count; ++i)
        viewers[i] = {sizeof(brasa_viewer), views_[i].second.x, views_[i].second.y, &views_[i].first};
    const brasa_result result = brasa_set_viewers(context(), viewers.data(), static_cast<uint32_t>(count));
    views_.clear();
    check(result);
}

void World::step(double interval, uint32_t max_steps, bool follows_views) {
    backend_->collect();
    send_viewers(follows_views);
    for (auto& one : entries_) {
        Entry& entry = one.second;
        if (entry.warm_up > 0) attempt(entry, [&] { entry.actor->warm_up(std::exchange(entry.warm_up, 0)); });
    }
    check(brasa_cmd_step_frame(context(), nullptr, is_running_ ? static_cast<float>(interval) : 0, max_steps));
    check(brasa_cmd_probe(context(), nullptr));
}

void World::draw(const brasa_view& view, const brasa_draw_target& target) {
    check(brasa_cmd_draw(context(), nullptr, &view, &target));
    views_.emplace_back(view, glm::uvec2(target.width, target.height));
    if (!std::exchange(has_drawn_, true)) download_fire_lights();
}

void World::download_fire_lights() {
    struct Share {
        int64_t id;
        glm::vec3 node;
        uint32_t first, count;
    };
    std::vector<Share> shares;
    uint32_t end = 0;
    for (const auto& [id, entry] : entries_) {
        for (const brasa_gas gas : entry.actor->fluids()) {
            brasa_gas_status status{.struct_size = sizeof status};
            check(brasa_get_gas_status(context(), gas, &status));
            shares.push_back({id, entry.actor->transform.origin, status.first_fire_light, status.fire_light_count});
            end = std::max(end, status.first_fire_light + status.fire_light_count);
        }
    }
    brasa_lit_scene lit{.struct_size = sizeof lit};
    check(brasa_get_lit_scene(context(), &lit));
    constexpr uint64_t first_byte = 16, spare_bytes = 4;
    // Godot 4.6 builds an invalid barrier between a shader's read and a copy's. A write to the padding parts them.
    device_->fill(Rid{lit.scene}, first_byte - spare_bytes, spare_bytes, 0);
    device_->download(Rid{lit.scene}, first_byte, sizeof(brasa_fire_light) * std::max(end, 1U),
                      [weak = weak_from_this(), shares = std::move(shares)](const Bytes& data) {
                          const std::shared_ptr<World> self = weak.lock();
                          if (!self) return;
                          const std::scoped_lock lock(self->mutex);
                          for (auto& [id, entry] : self->entries_) entry.latest_light = {};
                          for (const auto& [id, node, first, count] : shares) {
                              const auto found = self->entries_.find(id);
                              if (found == self->entries_.end() || found->second.is_empty) continue;
                              found->second.latest_light.add(data.as<brasa_fire_light>().subspan(first, count), node);
                          }
                      });
}

}  // namespace brasa::godot

// The actors that are one def each.
#include <cstring>
#include <utility>

#include "actor.hpp"
#include "base/param.hpp"
#include "brasa/brasa_particles.h"
#include "brasa/brasa_space.h"

namespace brasa::godot {
namespace {

/// The library's calls for one kind. Those that it lacks are null.
template <typename Def, typename Handle>
struct Calls {
    brasa_kind kind;
    brasa_result (*create)(brasa_context*, const Def*, Handle*);
    brasa_result (*set)(brasa_context*, Handle, const Def*);
    brasa_result (*destroy)(brasa_context*, Handle);
    brasa_result (*teleport)(brasa_context*, Handle);
};

/// Stands for the handle of the world and of the renderer, which are always there.
struct Always {
    uint32_t slot, generation;
};

template <typename Def, brasa_result (*set)(brasa_context*, const Def*)>
Calls<Def, Always> settings(brasa_kind kind) {
    return {kind, [](brasa_context* context, const Def* def, Always* /*none*/) { return set(context, def); }};
}

bool exists(auto handle) {
    return handle.generation != 0;
}

const brasa_param& find_param(brasa_kind kind, std::string_view name) {
    for (uint32_t i = 0; const brasa_param* param = brasa_get_param(kind, i); ++i) {
        if (param->name == name) return *param;
    }
    fail(BRASA_ERROR_ARGUMENT, "there is no parameter {}", name);
}

brasa_ramp ramp_of(const Bytes& bytes) {
    const std::span stops = bytes.as<brasa_ramp_stop>();
    if (stops.size() > BRASA_MAX_RAMP_STOPS)
        fail(BRASA_ERROR_LIMIT, "the gradient has {} points, and may have {}", stops.size(), BRASA_MAX_RAMP_STOPS);
    brasa_ramp ramp{.count = static_cast<int32_t>(stops.size())};
    std::ranges::copy(stops, ramp.stops);
    return ramp;
}

void write(const brasa_param& param, const Variant& value, void* def) {
    if (param.type == BRASA_PARAM_RAMP) {
        const brasa_ramp ramp = ramp_of(value.as<Bytes>());
        std::memcpy(static_cast<std::byte*>(def) + param.offset, &ramp, sizeof ramp);
        return;
    }
    glm::dvec3 numbers(param::components(param) == 1 ? value.as<double>() : 0);
    if (param.type == BRASA_PARAM_VECTOR) numbers = value.as<glm::vec3>();
    if (param.type == BRASA_PARAM_COLOUR) numbers = value.call("srgb_to_linear").as<Colour>().rgba;
    // An animation's curve or a tween may overshoot, and that is no fault.
    if (param.choice_count == 0 && !glm::any(glm::isnan(numbers))) numbers = glm::clamp(numbers, param.min, param.max);
    if (!param::holds_floats(param) && (std::isnan(numbers.x) || std::abs(numbers.x) > INT32_MAX))
        fail(BRASA_ERROR_ARGUMENT, "{} is {}", param.name, numbers.x);
    for (size_t i = 0; i < param::components(param); ++i) param::write(param, def, i, numbers[static_cast<int>(i)]);
}

/// A node that is scaled to nothing must not take its lengths out of their ranges.
void clamp_lengths(brasa_kind kind, void* def) {
    for (uint32_t index = 0; const brasa_param* param = brasa_get_param(kind, index); ++index) {
        if (param->type == BRASA_PARAM_FLOAT)
            param::write(*param, def, 0, std::clamp(param::read(*param, def), param->min, param->max));
    }
}

template <typename Def>
void stretch_shape(const glm::mat3& stretch, Def& def) {
    const glm::vec3 by(glm::length(stretch[0]), glm::length(stretch[1]), glm::length(stretch[2]));
    for (int axis = 0; axis < 3; ++axis) {
        if constexpr (requires { def.sides; }) {
            def.sides[axis] *= by[axis];
        } else {
            def.size[axis] *= by[axis];
        }
    }
    def.height *= by.y;
    def.radius *= def.shape == BRASA_SHAPE_SPHERE ? 1 : std::sqrt(by.x * by.z);
}

template <typename Def, typename Handle>
class PartOf final : public Part {
public:
    PartOf(brasa_context* context, Calls<Def, Handle> calls) : Part(context), calls_(calls) {
        check(brasa_init_def(calls.kind, &own_, sizeof own_));
        if constexpr (requires { own_.position; }) std::ranges::fill(own_.position, 0);
    }

    ~PartOf() override { destroy(); }

    void set(std::string_view parameter, const Variant& value) override {
        const brasa_param& param = find_param(calls_.kind, parameter);
        const Def before = own_;
        write(param, value, &own_);
        if (std::memcmp(&before, &own_, sizeof own_) == 0) return;  // NOLINT(bugprone-suspicious-memory-comparison)
        has_changed_ = true;
        is_remade_ = is_remade_ || param.fixed != 0;
    }

    void set_own_space(bool has_own) override {
        if (std::exchange(has_own_space_, has_own) != has_own) has_changed_ = is_remade_ = true;
    }

    [[nodiscard]] std::optional<glm::dmat4> own_space() const override {
        return has_own_space_ ? std::optional(Pose(transform).even.matrix()) : std::nullopt;
    }

    void set_mesh(Skin skin) override {
        skin_ = std::move(skin);
        posed_.assign(skin_.at_rest().begin(), skin_.at_rest().end());
        has_changed_ = is_remade_ = true;
    }

    void pose_mesh(std::span<const Affine> bones) override {
        skin_.pose([&](size_t bone) { return bone < bones.size() ? glm::mat4(bones[bone]) : glm::mat4(1); }, posed_);
        has_changed_ = mesh_has_moved_ = true;
    }

    [[nodiscard]] brasa_reading reading() const override {
        brasa_reading latest{.struct_size = sizeof latest};
        if constexpr (std::is_same_v<Handle, brasa_probe>) {
            if (exists(handle_)) check(brasa_read_probe(context(), handle_, &latest));
        }
        return latest;
    }

    [[nodiscard]] brasa_burn_status burn_status() const override {
        brasa_burn_status latest{.struct_size = sizeof latest};
        if constexpr (std::is_same_v<Handle, brasa_collider>) {
            if (exists(handle_)) check(brasa_get_burn_status(context(), handle_, &latest));
        }
        return latest;
    }

    void update(double /*interval*/) override {
        const bool has_moved = std::exchange(sent_transform_, transform) != transform;
        const brasa_gas before = std::exchange(sent_target_, target);
        const bool is_redirected = before.slot != target.slot || before.generation != target.generation;
        const bool plays_otherwise = std::exchange(sent_playback_, playback) != playback;
        if (std::exchange(has_changed_, false) || has_moved || is_redirected || plays_otherwise) {
            if (std::exchange(is_remade_, false)) destroy();
            send(has_own_space_ ? Pose() : Pose(transform));
        }
        if (std::exchange(teleports, false) && exists(handle_) && calls_.teleport != nullptr)
            check(calls_.teleport(context(), handle_));
        if (std::exchange(restarts, false)) {
            for (const brasa_gas gas : fluids()) check(brasa_reset_gas(context(), gas));
            if constexpr (is_particles) {
                if (exists(handle_)) check(brasa_reset_particles(context(), handle_));
            } else if constexpr (std::is_same_v<Handle, brasa_collider>) {
                if (exists(handle_)) check(brasa_refuel_collider(context(), handle_));
            }
        }
    }

    [[nodiscard]] bool simulates() const override { return is_lone_system() || Part::simulates(); }

    void warm_up(double seconds) override {
        if constexpr (is_particles) {
            if (is_lone_system())
                check(brasa_cmd_warm_up_particles(context(), nullptr, handle_, static_cast<float>(seconds)));
        }
        for (const brasa_gas gas : fluids())
            check(brasa_cmd_warm_up(context(), nullptr, gas, static_cast<float>(seconds)));
    }

private:
    static constexpr bool is_particles = std::is_same_v<Def, brasa_particles_def>;

    /// Particles with no gas keep their own time.
    [[nodiscard]] bool is_lone_system() const { return is_particles && exists(handle_) && !exists(target); }

    void send(const Pose& pose) {
        Def def = own_;
        if constexpr (requires { def.target; }) def.target = target;
        if constexpr (requires { def.mesh; }) {
            if (def.shape == BRASA_SHAPE_MESH && posed_.empty()) return destroy();
            if (def.shape == BRASA_SHAPE_MESH) def.mesh = send_mesh(pose.stretch);
        }
        if constexpr (requires { def.shape; }) stretch_shape(pose.stretch, def);
        if constexpr (requires { def.position; }) pose.even.place(def);
        if (pose.even.scale != 1) clamp_lengths(calls_.kind, &def);
        if constexpr (std::is_same_v<Def, brasa_emitter_def> || is_particles)
            def.enabled = playback.emitting ? def.enabled : 0;
        if constexpr (is_particles) def.opacity *= playback.opacity;
        if constexpr (std::is_same_v<Def, brasa_gas_def>) {
            for (float* strength : {&def.brightness, &def.extinction, &def.haze}) *strength *= playback.opacity;
        }

        check(exists(handle_) ? calls_.set(context(), handle_, &def) : calls_.create(context(), &def, &handle_));
        if constexpr (std::is_same_v<Handle, brasa_gas>) {
            set_fluids({handle_});
            if (const auto space = own_space())
                check(brasa_set_gas_transform(context(), handle_, glm::value_ptr(*space)));
            check(brasa_pause_gas(context(), handle_, playback.paused ? 1 : 0));
        }
        if constexpr (is_particles) {
            if (is_lone_system()) check(brasa_set_particles_speed(context(), handle_, playback.paused ? 0 : 1));
        }
    }

    brasa_mesh send_mesh(const glm::mat3& stretch) {
        // Rounding changes it a little whenever the node turns.
        const glm::mat3 change = stretch - sent_stretch_;
        const bool is_stretched = glm::length(change[0]) + glm::length(change[1]) + glm::length(change[2]) > 1e-3F;
        if (!std::exchange(mesh_has_moved_, false) && !is_stretched && exists(mesh_)) return mesh_;
        sent_stretch_ = stretch;
        std::vector<glm::vec3> vertices(posed_.size());
        std::ranges::transform(posed_, vertices.begin(), [&](glm::vec3 vertex) { return stretch * vertex; });
        const auto* positions = reinterpret_cast<const float*>(vertices.data());
        const auto count = static_cast<uint32_t>(vertices.size());
        const auto triangles = static_cast<uint32_t>(skin_.indices().size() / 3);
        check(exists(mesh_)
                  ? brasa_set_mesh_positions(context(), mesh_, positions, count)
                  : brasa_create_mesh(context(), positions, count, skin_.indices().data(), triangles, &mesh_));
        return mesh_;
    }

    void destroy() {
        if (exists(handle_)) calls_.destroy(context(), std::exchange(handle_, {}));
        if (exists(mesh_)) brasa_destroy_mesh(context(), std::exchange(mesh_, {}));
        set_fluids({});
    }

    Calls<Def, Handle> calls_;
    Def own_{};  ///< in the node's space
    Handle handle_{};
    Skin skin_;
    std::vector<glm::vec3> posed_;
    brasa_mesh mesh_{};
    bool has_changed_ = true, is_remade_ = false, mesh_has_moved_ = false, has_own_space_ = false;
    Transform sent_transform_;
    glm::mat3 sent_stretch_{1};
    Playback sent_playback_;
    brasa_gas sent_target_{};
};

template <typename Def, typename Handle>
std::unique_ptr<Part> make(brasa_context* context, Calls<Def, Handle> calls) {
    return std::make_unique<PartOf<Def, Handle>>(context, calls);
}

}  // namespace

std::unique_ptr<Part> make_part(brasa_context* context, std::string_view kind) {
#define PART(name, Handle, KIND, ...)                                                                                \
    if (kind == #name)                                                                                               \
    return make(context, Calls<brasa_##name##_def, Handle>{BRASA_KIND_##KIND, brasa_create_##name, brasa_set_##name, \
                                                           __VA_ARGS__})
    PART(gas, brasa_gas, GAS, brasa_destroy_gas);
    PART(liquid, brasa_gas, LIQUID, brasa_destroy_gas, brasa_teleport_liquid);
    PART(emitter, brasa_emitter, EMITTER, brasa_destroy_emitter, brasa_teleport_emitter);
    PART(collider, brasa_collider, COLLIDER, brasa_destroy_collider, brasa_teleport_collider);
    PART(force, brasa_force, FORCE, brasa_destroy_force, brasa_teleport_force);
    PART(particles, brasa_particles, PARTICLES, brasa_destroy_particles, brasa_teleport_particles);
    PART(probe, brasa_probe, PROBE, brasa_destroy_probe);
    PART(light, brasa_light, LIGHT, brasa_destroy_light);
#undef PART
    if (kind == "world") return make(context, settings<brasa_world_def, brasa_set_world>(BRASA_KIND_WORLD));
    if (kind == "renderer") return make(context, settings<brasa_renderer_def, brasa_set_renderer>(BRASA_KIND_RENDERER));
    fail(BRASA_ERROR_ARGUMENT, "there is no kind {}", kind);
}

}  // namespace brasa::godot

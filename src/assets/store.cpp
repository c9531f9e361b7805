#include "assets/store.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "base/guard.hpp"
#include "base/structs.hpp"
#include "scene/evaluate.hpp"

namespace brasa::assets {
namespace {

using SharedVolume = std::shared_ptr<const scene::Volume>;

/// What a callback returns: null, or why `body` failed.
template <typename Body>
const char* refusal_of(const Body& body) noexcept {
    thread_local Message refusal{};
    return guarded(refusal, body) == BRASA_OK ? nullptr : refusal.data();
}

scene::Pose pose_of(int32_t clip, double time) {
    return {.clip = clip < 0 ? std::nullopt : std::optional<size_t>(clip), .time = time};
}

scene::VolumeRequest request_of(const brasa_scene_volume_request& asked) {
    const auto grid = [](const char* name) {
        return name == nullptr ? std::nullopt : std::optional<std::string>(name);
    };
    const std::string_view up = asked.up == nullptr ? "" : asked.up;
    return {.built_in = asked.built_in != 0 ? asked.path : "",
            .path = asked.built_in != 0 ? "" : asked.path,
            .proportions = scene::load_vector(asked.proportions),
            .voxels = asked.voxels,
            .up = up.empty()  ? scene::Up::automatic
                  : up == "y" ? scene::Up::y
                              : scene::Up::z,
            .grids = {grid(asked.density_grid), grid(asked.heat_grid), grid(asked.flame_grid), std::nullopt,
                      grid(asked.colour_grid)},
            .files = asked.frames,
            .every = asked.every,
            .fade = asked.fade};
}

template <typename T>
const T* keep(const T* items, size_t count, std::vector<T>& copy) {
    if (items == nullptr) return nullptr;
    copy.assign(items, items + count);
    return copy.data();
}

}  // namespace

void Store::serve(brasa_scene_def& def) {
    if (def.on_model != nullptr || def.on_skin != nullptr || def.on_bone != nullptr || def.on_volume != nullptr ||
        def.on_voxels != nullptr || def.on_shader != nullptr || def.on_environment != nullptr)
        fail(BRASA_ERROR_ARGUMENT, "the def has callbacks of its own; brasa_scene_load() takes those");
    def.user = this;
    def.on_model = [](void* self, const char* path, brasa_scene_model* model) {
        return refusal_of([&] { static_cast<Store*>(self)->load_model(path, *model); });
    };
    def.on_skin = [](void* /*self*/, void* model, int32_t clip, double time, float* positions) {
        std::ranges::copy(static_cast<Model*>(model)->file->positions(pose_of(clip, time)), positions);
    };
    def.on_bone = [](void* /*self*/, void* model, int32_t clip, double time, uint32_t bone, float* matrix) {
        const glm::mat4 posed = static_cast<Model*>(model)->file->bone_transform(bone, pose_of(clip, time));
        std::copy_n(glm::value_ptr(posed), 16, matrix);
    };
    def.on_volume = [](void* self, const brasa_scene_volume_request* request, brasa_scene_volume* volume) {
        return refusal_of([&] { static_cast<Store*>(self)->load_volume(*request, *volume); });
    };
    def.on_voxels = [](void* self, void* volume, uint32_t frame, brasa_voxels* voxels) {
        return refusal_of(
            [&] { static_cast<Store*>(self)->lend_voxels(**static_cast<SharedVolume*>(volume), frame, *voxels); });
    };
    def.on_shader = [](void* self, const char* path, brasa_scene_shader* shader) {
        return refusal_of([&] { static_cast<Store*>(self)->load_shader(path, *shader); });
    };
    def.on_environment = [](void* self, const char* path, brasa_environment_map* map) {
        return refusal_of([&] { static_cast<Store*>(self)->load_environment(path, *map); });
    };
}

void Store::load_model(const char* path, brasa_scene_model& model) {
    Model& own = models_.emplace_back(Model{.file = loader_.load_model(path)});
    own.positions = own.file->positions({});
    own.indices = own.file->indices();
    own.clips = own.file->clips();
    own.bones = own.file->bones();
    for (const scene::Clip& clip : own.clips) {
        own.clip_names.push_back(clip.name.c_str());
        own.clip_seconds.push_back(clip.duration);
    }
    for (const std::string& bone : own.bones) own.bone_names.push_back(bone.c_str());
    model.vertex_count = static_cast<uint32_t>(own.positions.size() / 3);
    model.triangle_count = static_cast<uint32_t>(own.indices.size() / 3);
    model.clip_count = static_cast<uint32_t>(own.clips.size());
    model.bone_count = static_cast<uint32_t>(own.bones.size());
    model.positions = own.positions.data();
    model.indices = own.indices.data();
    model.clip_names = own.clip_names.data();
    model.clip_seconds = own.clip_seconds.data();
    model.bone_names = own.bone_names.data();
    model.asset = &own;
}

void Store::load_volume(const brasa_scene_volume_request& request, brasa_scene_volume& volume) {
    SharedVolume& own = volumes_.emplace_back(loader_.load_volume(
        request_of(import_struct(&request, "the request", SIZE_THROUGH(brasa_scene_volume_request, proportions)))));
    const scene::VolumeFacts& facts = own->facts();
    volume.frame_count = static_cast<uint32_t>(facts.frames);
    scene::store_vector(facts.box.low, volume.low);
    scene::store_vector(facts.box.high, volume.high);
    volume.stands = facts.stands ? 1 : 0;
    volume.density_unit = static_cast<float>(facts.density_unit);
    volume.asset = &own;
    // A newer libbrasa_scene may have a longer def, which must keep its size.
    const uint32_t size = volume.look->struct_size;
    std::memcpy(volume.look, &facts.look, std::min<size_t>(size, sizeof facts.look));
    volume.look->struct_size = size;
    for (const std::string& warning : facts.warnings) warnings_.push_back(fmt::format("{}: {}", request.path, warning));
}

void Store::load_shader(const char* path, brasa_scene_shader& shader) {
    std::vector<scene::ShaderParameter> parameters;
    for (const auto& [name, first, components] : std::span(shader.parameters, shader.parameter_count))
        parameters.push_back({name, first, components});
    spirv_ = loader_.load_shader(path, parameters);
    shader.spirv = spirv_.data();
    shader.word_count = spirv_.size();
}

void Store::load_environment(const char* path, brasa_environment_map& map) {
    panorama_ = loader_.load_environment(path)->for_light;
    export_struct(panorama_.as_map(), &map, "the map", SIZE_THROUGH(brasa_environment_map, texels));
}

void Store::lend_voxels(const scene::Volume& volume, uint32_t index, brasa_voxels& voxels) {
    std::unique_lock lock(mutex_);
    Frame& frame = frames_[std::this_thread::get_id()];
    lock.unlock();
    volume.view_tiles(static_cast<int>(index), [&](const brasa_voxels& seen) {
        const size_t count = size_t{seen.tile_count} * BRASA_TILE_VOXELS;
        voxels.tile_count = seen.tile_count;
        voxels.tiles = keep(seen.tiles, size_t{3} * seen.tile_count, frame.tiles);
        voxels.smoke = keep(seen.smoke, count, frame.smoke);
        voxels.heat = keep(seen.heat, count, frame.heat);
        voxels.flame = keep(seen.flame, count, frame.flame);
        if (voxels.struct_size >= SIZE_THROUGH(brasa_voxels, colour))
            voxels.colour = keep(seen.colour, 3 * count, frame.colour);
    });
    const glm::dmat4& placing = volume.facts().voxel_to_own;
    for (int axis = 0; axis < 3; ++axis) scene::store_vector(placing[axis], voxels.axes[axis]);
    scene::store_vector(placing[3], voxels.origin);
}

}  // namespace brasa::assets

#include "scene/host_loader.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "scene/evaluate.hpp"

namespace brasa::scene {
namespace {

std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

template <typename Callback>
Callback needed(Callback callback, const char* name, const std::string& path) {
    if (callback == nullptr)
        fail(BRASA_ERROR_ARGUMENT, "{} needs a callback, and brasa_scene_def has no {}", path, name);
    return callback;
}

/// The message names the file once.
void check_answer(const char* refusal, const std::string& path) {
    if (refusal == nullptr) return;
    if (std::string_view(refusal).find(path) != std::string_view::npos) fail(BRASA_ERROR_ARGUMENT, "{}", refusal);
    fail(BRASA_ERROR_ARGUMENT, "{}: {}", path, refusal);
}

template <typename T>
std::vector<T> copy_of(const T* items, size_t count, const char* name, const std::string& path) {
    if (count == 0) return {};
    if (items == nullptr) fail(BRASA_ERROR_ARGUMENT, "{}: the callback left {} null", path, name);
    return {items, items + count};
}

std::vector<std::string> copy_names(const char* const* names, size_t count, const char* name, const std::string& path) {
    const std::vector<const char*> given = copy_of(names, count, name, path);
    if (std::ranges::count(given, nullptr) > 0) fail(BRASA_ERROR_ARGUMENT, "{}: one of {} is null", path, name);
    return {given.begin(), given.end()};
}

class HostModel final : public Model {
public:
    HostModel(const brasa_scene_def& host, std::string path) : host_(host), path_(std::move(path)) {
        brasa_scene_model model{.struct_size = sizeof model};
        check_answer(needed(host.on_model, "on_model", path_)(host.user, path_.c_str(), &model), path_);
        asset_ = model.asset;
        at_rest_ = copy_of(model.positions, size_t{3} * model.vertex_count, "positions", path_);
        indices_ = copy_of(model.indices, size_t{3} * model.triangle_count, "indices", path_);
        bones_ = copy_names(model.bone_names, model.bone_count, "bone_names", path_);
        const std::vector<std::string> names = copy_names(model.clip_names, model.clip_count, "clip_names", path_);
        for (const double seconds : copy_of(model.clip_seconds, model.clip_count, "clip_seconds", path_)) {
            if (!std::isfinite(seconds) || seconds < 0)
                fail(BRASA_ERROR_ARGUMENT, "{}: a clip lasts {} s", path_, seconds);
            clips_.push_back({.name = names[clips_.size()], .duration = seconds});
        }
        if (!clips_.empty() && !at_rest_.empty()) needed(host.on_skin, "on_skin", path_);
        if (!bones_.empty()) needed(host.on_bone, "on_bone", path_);
    }

    [[nodiscard]] std::vector<Clip> clips() const override { return clips_; }
    [[nodiscard]] std::vector<std::string> bones() const override { return bones_; }
    [[nodiscard]] std::vector<uint32_t> indices() const override { return indices_; }

    [[nodiscard]] std::vector<float> positions(const Pose& pose) const override {
        std::vector<float> xyz;
        write_positions(pose, xyz);
        return xyz;
    }

    void write_positions(const Pose& pose, std::vector<float>& xyz) const override {
        xyz = at_rest_;
        if (pose.clip && !xyz.empty()) host_.on_skin(host_.user, asset_, clip_of(pose), pose.time, xyz.data());
    }

    [[nodiscard]] glm::mat4 bone_transform(size_t bone, const Pose& pose) const override {
        glm::mat4 matrix(1);
        host_.on_bone(host_.user, asset_, clip_of(pose), pose.time, static_cast<uint32_t>(bone),
                      glm::value_ptr(matrix));
        return matrix;
    }

private:
    static int32_t clip_of(const Pose& pose) { return pose.clip ? static_cast<int32_t>(*pose.clip) : -1; }

    brasa_scene_def host_;
    std::string path_;
    void* asset_ = nullptr;
    std::vector<float> at_rest_;
    std::vector<uint32_t> indices_;
    std::vector<std::string> bones_;
    std::vector<Clip> clips_;
};

brasa_scene_volume_request describe(const VolumeRequest& request, const std::string& path) {
    const auto grid = [&](Role role) {
        const std::optional<std::string>& name = request.grids[static_cast<size_t>(role)];
        return name ? name->c_str() : nullptr;
    };
    constexpr std::array<const char*, 3> up_names{nullptr, "y", "z"};
    brasa_scene_volume_request described{.struct_size = sizeof described,
                                         .built_in = request.built_in.empty() ? 0 : 1,
                                         .path = path.c_str(),
                                         .density_grid = grid(Role::density),
                                         .heat_grid = grid(Role::heat),
                                         .flame_grid = grid(Role::flame),
                                         .up = up_names[static_cast<size_t>(request.up)],
                                         .voxels = request.voxels,
                                         .frames = request.files,
                                         .every = request.every,
                                         .fade = request.fade,
                                         .colour_grid = grid(Role::colour)};
    store_vector(request.proportions, described.proportions);
    return described;
}

class HostVolume final : public Volume {
public:
    HostVolume(const brasa_scene_def& host, const VolumeRequest& request)
        : host_(host), path_(request.built_in.empty() ? utf8_of(request.path) : request.built_in) {
        needed(host.on_volume, "on_volume", path_);
        needed(host.on_voxels, "on_voxels", path_);
        const brasa_scene_volume_request asked = describe(request, path_);
        facts_.look = brasa_default_volume_def();
        brasa_scene_volume volume{
            .struct_size = sizeof volume, .frame_count = 1, .density_unit = 1, .look = &facts_.look};
        check_answer(host.on_volume(host.user, &asked, &volume), path_);

        asset_ = volume.asset;
        facts_.frames = static_cast<int>(volume.frame_count);
        facts_.visible = facts_.box = {load_vector(volume.low), load_vector(volume.high)};
        facts_.stands = volume.stands != 0;
        facts_.density_unit = volume.density_unit;
        check_facts();

        const brasa_voxels first = ask_for(0);
        for (int axis = 0; axis < 3; ++axis) facts_.voxel_to_own[axis] = {load_vector(first.axes[axis]), 0};
        facts_.voxel_to_own[3] = {load_vector(first.origin), 1};
    }

    [[nodiscard]] const VolumeFacts& facts() const override { return facts_; }

    void view_tiles(int index, const TileViewer& viewer) const override {
        const brasa_voxels given = ask_for(index);
        if (given.tile_count > 0 && given.tiles == nullptr)
            fail(BRASA_ERROR_ARGUMENT, "{}: the callback left tiles null", path_);
        viewer(given);
    }

private:
    void check_facts() const {
        const auto is_positive = [](double value) { return std::isfinite(value) && value > 0; };
        const glm::dvec3 size = facts_.box.size();
        if (!is_positive(size.x) || !is_positive(size.y) || !is_positive(size.z)) {
            fail(BRASA_ERROR_ARGUMENT, "{}: its box is {} x {} x {} m", path_, size.x, size.y, size.z);
        }
        if (facts_.frames < 1) fail(BRASA_ERROR_ARGUMENT, "{}: frame_count is {}", path_, facts_.frames);
        if (!is_positive(facts_.density_unit)) {
            fail(BRASA_ERROR_ARGUMENT, "{}: density_unit is {}", path_, facts_.density_unit);
        }
        if (brasa_check_def(BRASA_KIND_VOLUME, &facts_.look) != BRASA_OK) check_answer(brasa_last_error(), path_);
    }

    [[nodiscard]] brasa_voxels ask_for(int index) const {
        brasa_voxels voxels{.struct_size = sizeof voxels};
        check_answer(host_.on_voxels(host_.user, asset_, static_cast<uint32_t>(index), &voxels), path_);
        return voxels;
    }

    brasa_scene_def host_;
    std::string path_;
    void* asset_ = nullptr;
    VolumeFacts facts_;
};

}  // namespace

std::shared_ptr<const Model> HostLoader::load_model(const std::filesystem::path& path) {
    return std::make_shared<HostModel>(host_, utf8_of(path));
}

std::shared_ptr<const Volume> HostLoader::load_volume(const VolumeRequest& request) {
    return std::make_shared<HostVolume>(host_, request);
}

std::shared_ptr<const EnvironmentMap> HostLoader::load_environment(const std::filesystem::path& path) {
    if (host_.on_environment == nullptr) return nullptr;
    const std::string name = utf8_of(path);
    brasa_environment_map map{.struct_size = sizeof map};
    check_answer(host_.on_environment(host_.user, name.c_str(), &map), name);
    try {
        return std::make_shared<const EnvironmentMap>(map);
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", name, error.what());
    }
}

std::vector<uint32_t> HostLoader::load_shader(const std::filesystem::path& path,
                                              std::span<const ShaderParameter> parameters) {
    const std::string name = utf8_of(path);
    std::vector<brasa_scene_shader_parameter> listed;
    listed.reserve(parameters.size());
    for (const ShaderParameter& own : parameters) listed.push_back({own.name.c_str(), own.first, own.components});
    brasa_scene_shader shader{.struct_size = sizeof shader,
                              .parameter_count = static_cast<uint32_t>(listed.size()),
                              .parameters = listed.data()};
    check_answer(needed(host_.on_shader, "on_shader", name)(host_.user, name.c_str(), &shader), name);
    if (shader.word_count == 0) fail(BRASA_ERROR_ARGUMENT, "{}: the callback gave no SPIR-V", name);
    return copy_of(shader.spirv, shader.word_count, "spirv", name);
}

}  // namespace brasa::scene

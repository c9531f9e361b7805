#include "scene/fixtures.hpp"

#include "base/param.hpp"
#include "brasa/brasa_render.h"
#include "support/files.hpp"

namespace brasa::test {
namespace {

class PaperModel final : public scene::Model {
public:
    [[nodiscard]] std::vector<scene::Clip> clips() const override { return {{"idle", 0}, {"walk", 2}}; }
    [[nodiscard]] std::vector<std::string> bones() const override { return {"hips", "hand.r"}; }
    [[nodiscard]] std::vector<uint32_t> indices() const override { return {0, 1, 2}; }

    [[nodiscard]] std::vector<float> positions(const scene::Pose& pose) const override {
        const auto x = static_cast<float>(pose.time);
        return {x, 0, 0, x, 1, 0, x, 0, 1};
    }

    [[nodiscard]] glm::mat4 bone_transform(size_t bone, const scene::Pose& pose) const override {
        if (bone == 0) return glm::mat4(1);
        return {{0, 100, 0, 0}, {-100, 0, 0, 0}, {0, 0, 100, 0}, {pose.time, 1, 0, 1}};
    }
};

class PaperVolume final : public scene::Volume {
public:
    explicit PaperVolume(std::shared_ptr<std::vector<int>> frames_read) : frames_read_(std::move(frames_read)) {
        facts_.visible = facts_.box = {{9, 0, -0.5}, {11, 4, 0.5}};
        facts_.voxel_to_own = {{2.0 / 16, 0, 0, 0}, {0, 4.0 / 16, 0, 0}, {0, 0, 1.0 / 16, 0}, {facts_.box.low, 1}};
        facts_.look.extinction = 3;
        facts_.look.brightness = 8;
    }

    [[nodiscard]] const scene::VolumeFacts& facts() const override { return facts_; }

    void view_tiles(int index, const TileViewer& viewer) const override {
        frames_read_->push_back(index);
        const std::array<int32_t, 3> tile{};
        const std::vector<float> smoke(BRASA_TILE_VOXELS, static_cast<float>(index + 1) / 5);
        viewer({.tile_count = 1, .tiles = tile.data(), .smoke = smoke.data()});
    }

private:
    scene::VolumeFacts facts_{
        .frames = 5, .size = glm::ivec3(16), .density_unit = 10, .look = brasa_default_volume_def()};
    std::shared_ptr<std::vector<int>> frames_read_;
};

}  // namespace

std::shared_ptr<const scene::Volume> PaperLoader::load_volume(const scene::VolumeRequest& request) {
    requests.push_back(request);
    if (request.path.filename() == "bad.vdb") fail(BRASA_ERROR_ARGUMENT, "cannot read {}", request.path.string());
    return std::make_shared<PaperVolume>(frames_read);
}

std::shared_ptr<const scene::Model> PaperLoader::load_model(const std::filesystem::path& path) {
    paths.push_back(path);
    if (path.filename() != "rig.glb") fail(BRASA_ERROR_ARGUMENT, "cannot read {}", path.string());
    return std::make_shared<PaperModel>();
}

std::shared_ptr<const scene::EnvironmentMap> PaperLoader::load_environment(const std::filesystem::path& path) {
    paths.push_back(path);
    return std::make_shared<const scene::EnvironmentMap>(scene::Panorama{1, 1, {1, 1, 1}}.as_map());
}

std::vector<uint32_t> PaperLoader::load_shader(const std::filesystem::path& path,
                                               std::span<const scene::ShaderParameter> parameters) {
    paths.push_back(path);
    shader_parameters.assign(parameters.begin(), parameters.end());
    return {0x07230203};
}

scene::Scene read(std::string_view body, const std::vector<std::string>& overrides) {
    PaperLoader loader;
    return scene::read_scene({"s.toml", "format = 1\n" + std::string(body), "scenes"}, overrides, loader);
}

std::string refusal(std::string_view body, const std::vector<std::string>& overrides) {
    return error_of([&] { read(body, overrides); });
}

size_t index_of(const scene::Scene& scene, std::string_view name) {
    return static_cast<size_t>(std::ranges::find(scene.nodes, name, &scene::Node::name) - scene.nodes.begin());
}

std::vector<double> all_values(const scene::Scene& scene, double time) {
    std::vector<double> values;
    for (const scene::NodeState& state : scene::evaluate(scene, time)) {
        for (const brasa_param& field : scene::table_of(state.record).params) {
            for (size_t i = 0; i < param::components(field); ++i) {
                values.push_back(param::read(field, scene::fields_of(state.record), i));
            }
        }
    }
    return values;
}

}  // namespace brasa::test

#include "scene/fixtures.hpp"

#include "base/param.hpp"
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

}  // namespace

std::shared_ptr<const scene::Model> PaperLoader::load_model(const std::filesystem::path& path) {
    paths.push_back(path);
    if (path.filename() != "rig.glb") fail(BRASA_ERROR_ARGUMENT, "cannot read {}", path.string());
    return std::make_shared<PaperModel>();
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

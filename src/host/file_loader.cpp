#include "host/file_loader.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "formats/image/panorama.hpp"
#include "formats/model/model.hpp"
#include "formats/vdb/volume.hpp"
#include "host/shader_compiler.hpp"
#include "os/file_watch.hpp"
#include "os/read_file.hpp"
#include "scene/text.hpp"

namespace brasa::host {
namespace {

class FileModel final : public scene::Model {
public:
    FileModel(const std::filesystem::path& path, formats::ModelContent content)
        : model_(formats::load_model(path, content)), bone_nodes_(model_.nodes.size()) {
        // Any node can carry another. A skin's come first, where a list of names shows them.
        std::vector<bool> in_skin(model_.nodes.size());
        for (const uint32_t node : model_.bones) in_skin[node] = true;
        std::iota(bone_nodes_.begin(), bone_nodes_.end(), size_t{0});
        std::ranges::stable_partition(bone_nodes_, [&](size_t node) { return bool{in_skin[node]}; });
    }

    [[nodiscard]] const formats::Model& file() const { return model_; }

    [[nodiscard]] std::vector<scene::Clip> clips() const override {
        std::vector<scene::Clip> clips;
        clips.reserve(model_.clips.size());
        for (const formats::Clip& clip : model_.clips) clips.push_back({.name = clip.name, .duration = clip.seconds});
        return clips;
    }

    [[nodiscard]] std::vector<std::string> bones() const override {
        std::vector<std::string> names;
        names.reserve(bone_nodes_.size());
        for (const size_t node : bone_nodes_) names.push_back(model_.nodes[node].name);
        return names;
    }

    [[nodiscard]] std::vector<uint32_t> indices() const override { return model_.indices; }

    [[nodiscard]] std::vector<float> positions(const scene::Pose& pose) const override {
        std::vector<float> xyz;
        xyz.reserve(3 * model_.positions.size());
        for (const glm::vec3& vertex : formats::posed_positions(model_, posed(pose))) {
            xyz.insert(xyz.end(), {vertex.x, vertex.y, vertex.z});
        }
        return xyz;
    }

    [[nodiscard]] glm::mat4 bone_transform(size_t bone, const scene::Pose& pose) const override {
        return posed(pose).matrices[bone_nodes_[bone]];
    }

private:
    [[nodiscard]] formats::Pose posed(const scene::Pose& pose) const {
        return formats::pose_model(model_, pose.clip, pose.time, /*loop=*/false);
    }

    formats::Model model_;
    std::vector<size_t> bone_nodes_;
};

}  // namespace

std::shared_ptr<const scene::Model> FileLoader::load_model(const std::filesystem::path& path) {
    return std::make_shared<FileModel>(path, content_);
}

const formats::Model& file_of(const scene::Model& model) {
    return dynamic_cast<const FileModel&>(model).file();
}

std::shared_ptr<const scene::Volume> FileLoader::load_volume(const scene::VolumeRequest& request) {
    return formats::open_volume(request);
}

std::shared_ptr<const scene::EnvironmentMap> FileLoader::load_environment(const std::filesystem::path& path) {
    const scene::Panorama panorama = formats::read_panorama(path);
    try {
        return std::make_shared<const scene::EnvironmentMap>(panorama.as_map());
    } catch (const Error& error) {
        os::fail_to_read(path, error.what());
    }
}

std::vector<uint32_t> FileLoader::load_shader(const std::filesystem::path& path,
                                              std::span<const scene::ShaderParameter> parameters) {
    os::ReadWatch::note(path);
    return compile_emitter(scene::read_text_file(path), path.string(), parameters);
}

}  // namespace brasa::host

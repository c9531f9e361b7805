#include "export/sheet/clips.hpp"

#include <algorithm>

#include "host/file_loader.hpp"
#include "scene/names.hpp"

namespace brasa::sheet {
namespace {

/// A model whose poses are taken later by a fixed time.
class AdvancedModel final : public scene::Model {
public:
    AdvancedModel(std::shared_ptr<const scene::Model> model, double seconds)
        : model_(std::move(model)), seconds_(seconds) {}

    [[nodiscard]] std::vector<scene::Clip> clips() const override { return model_->clips(); }
    [[nodiscard]] std::vector<std::string> bones() const override { return model_->bones(); }
    [[nodiscard]] std::vector<uint32_t> indices() const override { return model_->indices(); }

    [[nodiscard]] std::vector<float> positions(const scene::Pose& pose) const override {
        return model_->positions({pose.clip, pose.time + seconds_});
    }

    [[nodiscard]] glm::mat4 bone_transform(size_t bone, const scene::Pose& pose) const override {
        return model_->bone_transform(bone, {pose.clip, pose.time + seconds_});
    }

private:
    std::shared_ptr<const scene::Model> model_;
    double seconds_;
};

std::vector<scene::Value> items_under(const scene::Node& sprite, const char* key) {
    const scene::Value* list = sprite.written.find(key);
    return list == nullptr ? std::vector<scene::Value>() : scene::to_list(*list, key, "a list of names");
}

}  // namespace

double trim_clip(scene::Node& node) {
    scene::Geometry& geometry = node.geometry;
    const double start = host::file_of(*geometry.model).clips[*geometry.clip].start;
    geometry.model = std::make_shared<AdvancedModel>(geometry.model, start);
    geometry.clip_duration -= start;
    return start;
}

bool clip_loops(const scene::Node& node, const scene::Node& sprite) {
    const formats::Model& model = host::file_of(*node.geometry.model);
    const auto is_under = [&](const char* key) {
        return std::ranges::any_of(items_under(sprite, key), [&](const scene::Value& item) {
            return scene::to_text(item, key) == model.clips[*node.geometry.clip].name;
        });
    };
    if (is_under("play_once")) return false;
    if (is_under("play_looped")) return true;
    if (node.gives("loop")) return std::get<scene::ModelSettings>(node.record).loop != 0;
    return formats::is_cycle(model, *node.geometry.clip);
}

std::vector<std::string> clips_under(const scene::Node& sprite, const char* key, std::span<const std::string> known) {
    std::vector<std::string> names;
    for (const scene::Value& item : items_under(sprite, key)) {
        const std::string name = scene::to_text(item, key);
        if (std::ranges::find(known, name) == known.end()) {
            scene::refuse(item.place, "unknown clip {}; {}", scene::quote(name), scene::suggest(name, known, "clips"));
        }
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    return names;
}

}  // namespace brasa::sheet

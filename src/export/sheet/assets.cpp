#include "export/sheet/assets.hpp"

#include <algorithm>

#include "export/sheet/looks.hpp"
#include "formats/vdb/volume.hpp"
#include "host/file_loader.hpp"
#include "scene/param_reader.hpp"
#include "sprite/survey.hpp"
#include "voxels/tiles.hpp"

namespace brasa::sheet {
namespace {

int longest_of(const glm::ivec3& size) {
    return std::max({size.x, size.y, size.z});
}

/// A volume that can be opened again at the resolution which the pixels turn out to need.
class ResizableVolume final : public voxels::Sequence {
public:
    explicit ResizableVolume(scene::VolumeRequest request)
        : request_(std::move(request)), is_fixed_(request_.voxels > 0) {
        request_.with_velocity = true;
        if (!is_fixed_) request_.voxels = sprite::survey_voxels;
        first_ = formats::open_volume(request_);
    }

    [[nodiscard]] const scene::VolumeFacts& facts() const override { return first_->facts(); }
    [[nodiscard]] std::shared_ptr<const voxels::VoxelFrame> frame(int index) const override {
        return first_->frame(index);
    }

    /// Not for several threads at once.
    [[nodiscard]] const voxels::Sequence& with_voxels(int voxels) const {
        const int own = longest_of(facts().size);
        const bool is_whole = own < sprite::survey_voxels && request_.built_in.empty();
        if (is_fixed_ || voxels == sprite::survey_voxels || (is_whole && voxels >= own)) return *first_;
        if (voxels != second_voxels_) {
            scene::VolumeRequest request = request_;
            request.voxels = second_voxels_ = voxels;
            second_ = formats::open_volume(request);
        }
        return *second_;
    }

private:
    scene::VolumeRequest request_;
    bool is_fixed_;
    std::shared_ptr<const voxels::Sequence> first_;
    mutable std::shared_ptr<const voxels::Sequence> second_;
    mutable int second_voxels_ = 0;
};

class SpriteLoader final : public host::FileLoader {
public:
    SpriteLoader() : FileLoader(formats::ModelContent::shape_and_appearance) {}

    std::shared_ptr<const scene::Volume> load_volume(const scene::VolumeRequest& request) override {
        return std::make_shared<ResizableVolume>(request);
    }
};

/// The frame as one block, with `centre` as the origin of the volume's own space.
voxels::VoxelFrame dense_frame(const voxels::Sequence& volume, int index, const glm::dvec3& centre) {
    constexpr size_t most_voxels = size_t{1} << 27U;
    const scene::VolumeFacts& facts = volume.facts();
    if (voxels::voxel_count(facts.size) > most_voxels) {
        fail(BRASA_ERROR_LIMIT, "a volume of {} x {} x {} voxels is too fine for a sprite; lower its `voxels`",
             facts.size.x, facts.size.y, facts.size.z);
    }
    const std::shared_ptr<const voxels::VoxelFrame> sparse = volume.frame(index);
    voxels::Tile all;
    for (const voxels::Block& block : sparse->blocks) all.blocks.push_back(&block);
    voxels::VoxelFrame frame{.origin = glm::dvec3(facts.voxel_to_own[3]) - centre,
                             .channels = sparse->channels,
                             .axes = glm::dmat3(facts.voxel_to_own)};
    frame.blocks.push_back(voxels::copy_box(all, {{}, facts.size}, 1, sparse->has_velocity()));
    if (facts.look.temperature <= dullest_glow) frame.channels[voxels::heat] = false;
    return frame;
}

/// Copies the look in [sprite] to the node, but for the keys that the node gives itself.
void inherit_look(scene::Node& node, const scene::Node& sprite) {
    for (const brasa_param& key : scene::with_sprite_look(0, {})) {
        const scene::Value* value = sprite.written.find(key.name);
        if (value == nullptr || node.gives(key.name)) continue;
        scene::read_param(*scene::table_of(node.record).find_param(key.name), *value, node);
        node.written.items.push_back(*value);
    }
    for (const scene::LinkKey& key : scene::with_sprite_ramps({})) {
        const scene::Value* value = sprite.written.find(key.name);
        if (value != nullptr && !node.gives(key.name)) node.written.items.push_back(*value);
    }
}

}  // namespace

scene::Scene read_sprite_scene(const scene::SceneSource& source, std::span<const std::string> overrides) {
    SpriteLoader loader;
    scene::Scene scene = scene::read_scene(source, overrides, loader);
    for (scene::Node& node : scene.nodes) {
        if (node.is<scene::VolumeSettings>() || node.is<scene::EffectSettings>())
            inherit_look(node, scene.sprite_node());
    }
    return scene;
}

sprite::Volume volume_of(const scene::Node& node) {
    const auto source = std::dynamic_pointer_cast<const ResizableVolume>(node.volume.voxels);
    const auto& settings = std::get<scene::VolumeSettings>(node.record);
    const glm::dvec3 box = source->facts().box.size();
    const bool is_liquid = settings.volume.liquid != 0;
    const auto load = [source](int frame, int voxels) {
        return dense_frame(source->with_voxels(voxels), frame, source->facts().box.centre());
    };
    sprite::Volume volume{.name = node.name,
                          .frames = source->facts().frames,
                          .seamless = settings.fade > 0 || source->facts().loops.value_or(false),
                          .load = load,
                          .longest_side = static_cast<float>(std::max({box.x, box.y, box.z})),
                          .voxels = settings.voxels,
                          .solid = settings.volume.solid != 0 || is_liquid,
                          .liquid = is_liquid};
    // Most files say nothing of their smoke's colour.
    const bool tinted = !std::ranges::equal(settings.volume.smoke_colour, brasa_default_volume_def().smoke_colour);
    if (node.gives("smoke_colour") || (tinted && !volume.solid))
        volume.colour = smoke_paint(settings.volume.smoke_colour);
    if (is_liquid) volume.colour = smoke_paint(settings.volume.liquid_colour);
    volume.hot_colour = flame_paint(settings.volume.flame_ramp).value_or(volume.hot_colour);
    apply_written_colours(node, settings.look, volume);
    return volume;
}

}  // namespace brasa::sheet

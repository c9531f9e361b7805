// The built-in volumes.
#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/error.hpp"
#include "formats/vdb/built_in_shapes.hpp"
#include "formats/vdb/volume.hpp"
#include "formats/vdb/voxel_filter.hpp"

namespace brasa::formats {
namespace {

constexpr int usual_voxels = 64, most_voxels = 256, most_frames = 120;

struct Shape {
    std::string_view name;
    shapes::Sample (*sample)(const glm::vec3&, float age);
    glm::dvec3 size;
    double depth;  ///< optical, of its thickest smoke across the box; 0 for a liquid
    double light;  ///< from a full flame at 1500 K, across the box
    glm::vec3 colour;
    int frames = 1;
    float fps = 0;
    bool loops = false;
};

const auto all_shapes =
    std::to_array<Shape>({{"puff", shapes::puff, {1, 1, 1}, 14, 0, glm::vec3(0.7F)},
                          {"flame", shapes::flame, {0.5, 0.8, 0.5}, 1.2, 5.5, glm::vec3(0.05F), 12, 15, true},
                          {"cloud", shapes::cloud, {2, 1, 1.2}, 24, 0, glm::vec3(0.96F)},
                          {"mist", shapes::mist, {3, 0.5, 3}, 2, 0, glm::vec3(0.9F)},
                          {"blast", shapes::blast, {2, 2, 2}, 20, 8, glm::vec3(0.1F), 12, 15},
                          {"hit", shapes::hit, {0.6, 0.6, 0.6}, 1, 8, glm::vec3(0.05F), 6, 20},
                          {"dust", shapes::dust, {1.5, 0.9, 1.5}, 20, 0, {0.62F, 0.48F, 0.32F}, 10, 15},
                          {"splash", shapes::splash, {1, 1, 1}, 0, 0, {0.06F, 0.3F, 0.75F}, 12, 15}});
static_assert(std::tuple_size_v<decltype(all_shapes)> == scene::built_in_volumes.size());

class BuiltInVolume final : public voxels::Sequence {
public:
    BuiltInVolume(const Shape& shape, const scene::VolumeRequest& request) : shape_(shape) {
        const glm::dvec3 size = request.proportions == glm::dvec3(0) ? shape.size : request.proportions;
        const int voxels = request.voxels > 0 ? std::min(request.voxels, most_voxels) : usual_voxels;
        const glm::dvec3 count = glm::max(glm::round(size / std::max({size.x, size.y, size.z}) * double(voxels)), 1.0);
        facts_.size = count;
        facts_.stands = true;
        facts_.visible = facts_.box = scene::Bounds::around({0, size.y / 2, 0}, size / 2.0);
        for (int axis = 0; axis < 3; ++axis) facts_.voxel_to_own[axis][axis] = size[axis] / count[axis];
        facts_.voxel_to_own[3] = glm::dvec4(facts_.box.low, 1);
        if (request.voxels > voxels) facts_.warnings.push_back(fmt::format("a built-in has at most {} voxels", voxels));

        const double across = std::cbrt(size.x * size.y * size.z);
        facts_.look = brasa_default_volume_def();
        facts_.look.extinction = static_cast<float>(shape.depth / across);
        if (shape.light > 0) facts_.look.brightness = static_cast<float>(shape.light / 30 / across);
        facts_.look.smoke_glow = 0;
        facts_.look.liquid = shape.depth == 0 ? 1 : 0;
        std::copy_n(&shape.colour.x, 3, shape.depth == 0 ? facts_.look.liquid_colour : facts_.look.smoke_colour);
        if (shape.frames > 1) {
            facts_.frames = request.files > 0 ? std::min(request.files, most_frames) : shape.frames;
            facts_.fps = shape.fps * static_cast<float>(facts_.frames) / static_cast<float>(shape.frames);
            facts_.loops = shape.loops;
        }
        frames_.resize(static_cast<size_t>(facts_.frames));
    }

    [[nodiscard]] const scene::VolumeFacts& facts() const override { return facts_; }

    [[nodiscard]] std::shared_ptr<const voxels::VoxelFrame> frame(int index) const override {
        const std::scoped_lock lock(mutex_);
        auto& kept = frames_.at(static_cast<size_t>(index));
        if (!kept) kept = draw((static_cast<float>(index) + 0.5F) / static_cast<float>(facts_.frames));
        return kept;
    }

private:
    [[nodiscard]] std::shared_ptr<const voxels::VoxelFrame> draw(float age) const {
        const glm::ivec3 size = facts_.size;
        VoxelCanvas canvas(size);
        voxels::for_each_voxel({}, size, [&](const glm::ivec3& voxel) {
            const shapes::Sample sample = shape_.sample((2.0F * glm::vec3(voxel) + 1.0F) / glm::vec3(size) - 1.0F, age);
            canvas.add(voxels::smoke, voxel, sample.smoke);
            canvas.add(voxels::heat, voxel, sample.heat);
            canvas.add(voxels::flame, voxel, sample.flame);
        });
        return std::make_shared<voxels::VoxelFrame>(canvas.finish());
    }

    const Shape& shape_;
    scene::VolumeFacts facts_;
    mutable std::mutex mutex_;
    mutable std::vector<std::shared_ptr<const voxels::VoxelFrame>> frames_;
};

}  // namespace

std::shared_ptr<const voxels::Sequence> make_built_in_volume(const scene::VolumeRequest& request) {
    const auto* shape = std::ranges::find(all_shapes, request.built_in, &Shape::name);
    if (shape == all_shapes.end()) fail(BRASA_ERROR_ARGUMENT, "there is no built-in volume \"{}\"", request.built_in);
    return std::make_shared<BuiltInVolume>(*shape, request);
}

}  // namespace brasa::formats

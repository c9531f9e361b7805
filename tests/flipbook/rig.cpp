#include "flipbook/rig.hpp"

#include <glm/gtc/color_space.hpp>

#include "host/catalogue.hpp"
#include "host/file_loader.hpp"
#include "support/device.hpp"
#include "voxels/sequence.hpp"

namespace brasa::test {
namespace {

class FieldVolume final : public voxels::Sequence {
public:
    FieldVolume(int frames, Field smoke) : smoke_(std::move(smoke)) {
        facts_ = {.frames = frames,
                  .size = glm::ivec3(32),
                  .voxel_to_own = glm::dmat4(1.0 / 16),
                  .look = brasa_default_volume_def()};
        facts_.voxel_to_own[3] = {-1, -1, -1, 1};
        facts_.box = facts_.visible = scene::Bounds::around({}, glm::dvec3(1));
    }

    [[nodiscard]] const scene::VolumeFacts& facts() const override { return facts_; }

    [[nodiscard]] std::shared_ptr<const voxels::VoxelFrame> frame(int index) const override {
        auto frame = std::make_shared<voxels::VoxelFrame>();
        voxels::for_each_voxel({}, glm::ivec3(2), [&](const glm::ivec3& tile) {
            voxels::Block& block = frame->blocks.emplace_back(voxels::Block{16 * tile, glm::ivec3(16)});
            voxels::for_each_voxel(block.first, block.first + block.size, [&](const glm::ivec3& voxel) {
                const float value = smoke_((vec3(voxel) + 0.5F) / 16.F - 1.F, index);
                const float flame = std::max(-value, 0.F);
                block.scalars.push_back(glm::packHalf4x16({flame, 0, std::max(value, 0.F), flame}));
            });
        });
        return frame;
    }

private:
    scene::VolumeFacts facts_;
    Field smoke_;
};

struct FieldLoader final : host::FileLoader {
    std::shared_ptr<const scene::Volume> load_volume(const scene::VolumeRequest& /*request*/) override {
        return volume;
    }

    std::shared_ptr<const scene::Volume> volume;
};

}  // namespace

scene::Scene scene_of(int frames, const Field& smoke, const std::string& more,
                      const std::vector<std::string>& overrides) {
    FieldLoader loader;
    loader.volume = std::make_shared<FieldVolume>(frames, smoke);
    const std::string text = "format = 1\n[scene]\nframes = " + std::to_string(frames) + R"(
[render]
floor = false
bloom = 0
haze = false
background = "transparent"
[camera]
projection = "orthographic"
position = [0, 0, 4]
target = [0, 0, 0]
height = 2
[volume.smoke]
source = "field.vdb"
extinction = 6
)";
    return scene::read_scene({.label = "field", .text = text + more}, overrides, loader);
}

scene::Scene preset(const std::string& name, const std::vector<std::string>& overrides) {
    return host::open_scene(host::find_built_in(name), overrides);
}

flipbook::Flipbook book_of(const scene::Scene& scene, const flipbook::Options& options) {
    return flipbook::make_flipbook(device(), scene, options, [](double) {});
}

float ball(vec3 point, vec3 centre, float radius) {
    return glm::clamp(0.5F + 8 * (radius - glm::distance(point, centre)), 0.F, 1.F);
}

float lumps(vec3 point) {
    const vec3 waves =
        glm::sin(point * vec3(13, 11, 3) + 1.5F * glm::sin(vec3(4.3F * point.y, 5.9F * point.x, point.y)));
    return glm::smoothstep(-0.4F, 1.F, waves.x * waves.y + 0.2F * waves.z);
}

vec4 sample(const flipbook::Flipbook& book, std::string_view texture, int frame, vec2 uv) {
    const flipbook::Texture& sheet = *book.find(texture);
    const vec2 place =
        (vec2(glm::ivec2(frame % book.grid.x, frame / book.grid.x)) + uv) * vec2(book.options.tile) - 0.5F;
    const glm::ivec2 size(sheet.image.width, sheet.image.height);
    vec4 total(0);
    for (const glm::ivec2 corner : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
        const glm::ivec2 texel = glm::ivec2(glm::floor(place)) + corner;
        const vec2 weights = 1.F - glm::abs(place - vec2(texel));
        total += weights.x * weights.y * sheet.texel((texel.x + size.x) % size.x, (texel.y + size.y) % size.y);
    }
    return total;
}

std::vector<vec4> pixels_of(glm::ivec2 size, const std::function<vec4(vec2 uv)>& at) {
    std::vector<vec4> pixels;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) pixels.push_back(at((vec2(x, y) + 0.5F) / vec2(size)));
    }
    return pixels;
}

std::vector<vec4> tile_of(const flipbook::Flipbook& book, int frame, std::string_view texture) {
    const glm::ivec2 size = book.options.tile;
    const glm::ivec2 corner = glm::ivec2(frame % book.grid.x, frame / book.grid.x) * size;
    return pixels_of(size, [&](vec2 uv) {
        const glm::ivec2 texel = corner + glm::ivec2(uv * vec2(size));
        return book.find(texture)->texel(texel.x, texel.y);
    });
}

std::vector<vec4> displayed(std::vector<vec4> pixels) {
    for (vec4& pixel : pixels) pixel = glm::convertLinearToSRGB(pixel);
    return pixels;
}

float difference(const std::vector<vec4>& a, const std::vector<vec4>& b) {
    double total = 0;
    for (size_t i = 0; i < a.size(); ++i) total += glm::dot(a[i] - b.at(i), a[i] - b[i]);
    return static_cast<float>(std::sqrt(total / static_cast<double>(4 * a.size())));
}

vec2 centre_of(const flipbook::Flipbook& book, int frame) {
    vec4 moments(0);
    for (const vec4& part : pixels_of(book.options.tile, [&](vec2 uv) {
             return vec4(uv.x, 1 - uv.y, 0, 1) * sample(book, "colour", frame, uv).a;
         })) {
        moments += part;
    }
    return (vec2(moments) / moments.w - book.pivot) * book.size;
}

vec2 uv_of(const flipbook::Flipbook& book, vec2 metres) {
    const vec2 place = book.pivot + metres / book.size;
    return {place.x, 1 - place.y};
}

}  // namespace brasa::test

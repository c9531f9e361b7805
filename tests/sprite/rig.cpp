#include "sprite/rig.hpp"

#include <glm/gtc/packing.hpp>

#include "export/sheet/assets.hpp"
#include "export/sheet/builder.hpp"
#include "formats/vdb/vdb.hpp"
#include "support/device.hpp"
#include "voxels/frame.hpp"

namespace brasa::test {

Frame::Frame(const sprite::Sheet& sheet, int frame, int row) : size(sheet.frame_size) {
    const glm::ivec2 corner = sheet.cell_of(sheet.rows.at(row), frame) * size;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const uint8_t* rgba =
                &sheet.image.rgba.at(4 * (static_cast<size_t>(corner.y + y) * sheet.image.width + corner.x + x));
            EXPECT_TRUE(rgba[3] == 0 || rgba[3] == 255);
            pixels.push_back(rgba[3] == 0 ? std::optional<Rgb>() : Rgb{rgba[0], rgba[1], rgba[2]});
        }
    }
}

std::optional<Rgb> Frame::at(int x, int y) const {
    return x < 0 || y < 0 || x >= size.x || y >= size.y ? std::nullopt : pixels[y * size.x + x];
}

int Frame::area() const {
    return static_cast<int>(std::ssize(pixels) - std::ranges::count(pixels, std::optional<Rgb>()));
}

int Frame::count(Rgb colour) const {
    return static_cast<int>(std::ranges::count(pixels, std::optional(colour)));
}

std::set<Rgb> Frame::colours() const {
    std::set<Rgb> all;
    for (const std::optional<Rgb>& pixel : pixels) {
        if (pixel) all.insert(*pixel);
    }
    return all;
}

int Frame::differences_from(const Frame& other, glm::ivec2 shift) const {
    int count = 0;
    for (int i = 0; i < size.x * size.y; ++i)
        count += pixels[i] != other.at(i % size.x - shift.x, i / size.x - shift.y) ? 1 : 0;
    return count;
}

glm::ivec4 Frame::box(const std::function<bool(Rgb)>& test) const {
    glm::ivec2 low = size;
    glm::ivec2 high(0);
    for (int i = 0; i < size.x * size.y; ++i) {
        if (!pixels[i] || (test && !test(*pixels[i]))) continue;
        low = glm::min(low, {i % size.x, i / size.x});
        high = glm::max(high, {i % size.x + 1, i / size.x + 1});
    }
    return {low, high};
}

voxels::VoxelFrame dense_frame(glm::ivec3 size, float voxel_size, const std::function<glm::vec2(glm::ivec3)>& values) {
    voxels::Block block{.size = size};
    voxels::for_each_voxel({}, size, [&](const glm::ivec3& voxel) {
        const glm::vec2 own = values(voxel);
        block.scalars.push_back(glm::packHalf4x16({own.y, 0, own.x, 0}));
    });
    return {.voxel_size = voxel_size, .blocks = {block}};
}

double amount_of(const voxels::VoxelFrame& frame) {
    double sum = 0;
    for (const voxels::Texel texel : frame.blocks.at(0).scalars) sum += voxels::channel_of(texel, voxels::smoke);
    return sum * glm::determinant(frame.voxel_edges());
}

bool is_green(Rgb colour) {
    return colour[1] > colour[0] + 10 && colour[1] > colour[2] + 10;
}

bool is_warm(Rgb colour) {
    return colour[0] >= colour[1] && colour[0] > colour[2] + 20;
}

bool is_blue(Rgb colour) {
    return colour[2] > colour[0] + 40 && colour[2] > colour[1] + 40;
}

sprite::Sheet SheetTest::draw(const sheet::SheetFlags& flags, const std::vector<std::string>& overrides) {
    const scene::Scene scene = sheet::read_sprite_scene(sheet::source_for(flags), overrides);
    sheet::Builder builder(scene);
    return sprite::draw_sheet(builder.actions(builder.needs_device() ? &device() : nullptr, [](double) {}),
                              builder.style());
}

std::string SheetTest::scene(std::string_view tables) const {
    return folder_.write("scene.toml", fmt::format("format = 1\n{}\n{}", fixed_camera, tables));
}

std::string SheetTest::figure(float start) const {
    const std::vector<float> numbers{-1,    -1,        0, 1,   -1,  0, -1,          1,          0, 1, 1, 0,  // a square
                                     start, start + 1,                                                       // times
                                     0.5,   0,         0, 0.5, 0.5, 0,                                       // places
                                     0,     0,         0, 1,   0,   0, 0.70710678F, 0.70710678F};
    folder_.write("figure.bin", {reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()});
    return folder_.write("figure.gltf", R"({"asset": {"version": "2.0"},
        "buffers": [{"uri": "figure.bin", "byteLength": 112}], "bufferViews": [{"buffer": 0, "byteLength": 112}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "SCALAR", "count": 2},
            {"bufferView": 0, "byteOffset": 56, "componentType": 5126, "type": "VEC3", "count": 2},
            {"bufferView": 0, "byteOffset": 80, "componentType": 5126, "type": "VEC4", "count": 2},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "type": "SCALAR", "count": 1},
            {"bufferView": 0, "byteOffset": 68, "componentType": 5126, "type": "VEC3", "count": 1}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.05, 0.5, 0.05, 1]}, "doubleSided": true},
            {"pbrMetallicRoughness": {"baseColorFactor": [0.05, 0.05, 0.8, 1]}, "doubleSided": true}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]},
            {"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 1}]}],
        "nodes": [{"name": "body", "mesh": 0, "scale": [0.25, 0.5, 1]},
            {"name": "rig:hand.r", "translation": [0.5, 0, 0], "children": [2]},
            {"name": "sword", "mesh": 1, "scale": [0.125, 0.125, 1]}],
        "animations": [{"name": "wave", "samplers": [{"input": 1, "output": 2}, {"input": 1, "output": 3}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}},
                    {"sampler": 1, "target": {"node": 1, "path": "rotation"}}]},
            {"name": "Say \"hi\"", "samplers": [{"input": 4, "output": 5}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]})");
}

std::string SheetTest::sequence(const std::string& stem, int count, const std::function<glm::vec4(int)>& ball) const {
    constexpr glm::ivec3 size(24, 24, 16);
    const auto path = [&](int index) { return folder_ / fmt::format("{}_{:04}.vdb", stem, index + 1); };
    for (int i = 0; i < count; ++i) {
        std::vector<uint64_t> scalars;
        const glm::vec4 shape = ball(i);
        voxels::for_each_voxel({}, size, [&](const glm::ivec3& voxel) {
            const float depth = shape.w - glm::distance(glm::vec3(voxel - size / 2) + 0.5F, glm::vec3(shape));
            scalars.push_back(glm::packHalf4x16({0, 0, glm::clamp(depth + 0.5F, 0.F, 1.F), 0}));
        });
        const std::vector<uint64_t> velocity(scalars.size());
        const std::vector<uint8_t> cells(scalars.size(), UINT8_MAX);
        formats::write_vdb(path(i), {glm::dvec3(size) / -32.0, 1.F / 16, 1, {{{}, size, velocity, cells, scalars}}});
    }
    return path(0);
}

}  // namespace brasa::test

// What brasa.Simulation asks. Python holds a Simulation's address, and makes one call at a time.
#include <glm/gtc/type_ptr.hpp>

#include "call.hpp"
#include "export/animation/frame_painter.hpp"
#include "export/draft.hpp"
#include "export/source_json.hpp"
#include "export/vdb/volume_sequence.hpp"
#include "formats/image/png.hpp"
#include "formats/vdb/vdb_writer.hpp"
#include "host/catalogue.hpp"
#include "host/read_back.hpp"
#include "host/write_gas.hpp"
#include "scene/names.hpp"

namespace brasa::python {
namespace {

using glm::ivec3;

scene::Scene scene_for(Call& call) {
    scene::Scene scene =
        host::open_scene(exports::source_from(call["source"]), call.overrides(), host::Needs::gas_or_volume);
    for (const std::string& warning : host::volume_warnings(scene)) call.on_warning(warning);
    return call["draft"].get<bool>() ? exports::draft_of(std::move(scene)) : scene;
}

struct Simulation {
    explicit Simulation(Call& call)
        : scene(scene_for(call)),
          moving(scene),
          device(host::open_device({.choice = call["device"]})),
          runner(*device, scene) {}

    /// Also finishes a frame that was interrupted, and the warm-up.
    int run_on(Call& call, int frames) {
        const int first = std::max(runner.position().frame, 0), last = first + frames;
        while (runner.step_toward(last)) {
            const double share = std::max(runner.position().frame - first, 0) / std::max<double>(frames, 1);
            call.on_progress(share, share);
        }
        for (; warnings_given < runner.warnings().size(); ++warnings_given)
            call.on_warning(runner.warnings()[warnings_given]);
        return last;
    }

    scene::Scene scene;
    exports::MovingVolumes moving;
    std::unique_ptr<host::Device> device;
    host::Runner runner;
    std::optional<exports::FramePainter> painter;
    size_t warnings_given = 0;
};

Simulation& simulation_of(const Call& call) {
    return *reinterpret_cast<Simulation*>(call["simulation"].get<uintptr_t>());  // NOLINT(performance-no-int-to-ptr)
}

size_t choose_node(const scene::Scene& scene, const std::string& name) {
    std::vector<std::string> names;
    for (const size_t node : scene.gases()) {
        if (scene.nodes[node].name == name || (name.empty() && scene.gases().size() == 1)) return node;
        names.push_back(scene.nodes[node].name);
    }
    fail(BRASA_ERROR_ARGUMENT, "{}: {}; {}", scene.label,
         name.empty() ? "name one gas or liquid with node=" : "unknown gas or liquid " + scene::quote(name),
         scene::suggest(name, names, "gases and liquids"));
}

void check_grid(const scene::Node& node, const std::string& name, const std::vector<std::string>& known) {
    if (std::ranges::count(known, name) > 0) return;
    fail(BRASA_ERROR_ARGUMENT, "{}: unknown grid {}; {}", node.label(), scene::quote(name),
         scene::suggest(name, known, "grids"));
}

/// Every voxel that is simulated, and the band of a surface, which reaches beyond them.
voxels::Box box_of(const voxels::VoxelFrame& frame, const formats::BakedGrid& grid) {
    const auto detail = static_cast<int>(std::lround(frame.voxel_size / grid.voxel_size));
    voxels::Box box;
    constexpr int64_t widest_box = 1 << 20;  // a gas with none has a wider domain
    if (int64_t{frame.domain.end.x} - frame.domain.first.x < widest_box) box = frame.domain;
    for (const voxels::Block& block : frame.blocks) box.add({block.first, block.first + block.size});
    if (box.empty()) return {ivec3(0), ivec3(0)};
    const int margin = grid.name == "surface" ? formats::VdbLeaf::side / 2 : 0;
    return {box.first * detail - margin, box.end * detail + margin};
}

/// z changes fastest.
std::vector<float> dense_values(const formats::BakedGrid& grid, const voxels::Box& box) {
    using Leaf = formats::BakedGrid::Leaf;
    const glm::dvec3 sides = box.end - box.first;
    if (sides.x * sides.y * sides.z > std::numeric_limits<int32_t>::max())
        fail(BRASA_ERROR_LIMIT, "the grid spans {} x {} x {} voxels, too many for an array", sides.x, sides.y, sides.z);
    const ivec3 size = sides;
    std::vector<float> values(voxels::voxel_count(size) * grid.components, grid.background);
    for (const auto& leaf : grid.leaves) {
        const ivec3 end = glm::min(leaf->origin + formats::VdbLeaf::side, box.end);
        voxels::for_each_voxel(glm::max(leaf->origin, box.first), end, [&](const ivec3& voxel) {
            const ivec3 at = voxel - box.first;
            const size_t own = Leaf::index_of(voxel);
            float* into = &values[voxels::voxel_index({at.z, at.y, at.x}, {size.z, size.y, size.x}) * grid.components];
            if (Leaf::has(leaf->active, own)) std::copy_n(&leaf->values[own * grid.components], grid.components, into);
            if (Leaf::has(leaf->negative, own)) *into = -grid.background;
        });
    }
    return values;
}

struct DenseGrid {
    host::Patch place;  ///< without its values
    std::vector<float> values;
};

DenseGrid dense_grid(const voxels::VoxelFrame& gas, bool is_liquid, const std::string& name) {
    formats::VdbOptions options{.liquid = is_liquid, .grids = {name}};
    options.in_clear_air = !is_liquid;
    const std::vector<formats::BakedGrid> grids = formats::grids_of(gas, options);
    const formats::BakedGrid& grid = grids.front();
    const voxels::Box box = box_of(gas, grid);
    return {{grid.origin + glm::dvec3(box.first) * grid.voxel_size, grid.voxel_size, box.end - box.first},
            dense_values(grid, box)};
}

}  // namespace

void open_simulation(Call& call) {
    auto simulation = std::make_unique<Simulation>(call);
    const Json facts{{"device", simulation->device->info().name}, {"fps", simulation->scene.settings().fps}};
    call.answer({{"facts", facts}, {"simulation", reinterpret_cast<uintptr_t>(simulation.release())}});
}

void close_simulation(Call& call) {
    delete &simulation_of(call);
    call.answer({});
}

void step_simulation(Call& call) {
    call.answer(simulation_of(call).run_on(call, call["frames"]));
}

void read_grid(Call& call) {
    Simulation& simulation = simulation_of(call);
    const scene::Scene& scene = simulation.scene;
    const size_t node = choose_node(scene, call["node"]);
    const std::string name = call["name"];
    const bool is_liquid = scene.nodes[node].is<brasa_liquid_def>();
    check_grid(scene.nodes[node], name, formats::baked_grids(is_liquid));
    const int frame = simulation.run_on(call, 0);
    voxels::VoxelFrame gas = host::read_gas(simulation.runner, node);
    voxels::rescale(gas, scene.settings().scale, exports::pace_of(scene, frame));
    const auto [place, values] = dense_grid(gas, is_liquid, name);
    Json shape{place.size.x, place.size.y, place.size.z};
    if (name == "velocity" || name == "Cd") shape.push_back(3);
    const glm::dvec3& origin = place.origin;
    call.answer({{"shape", shape}, {"origin", {origin.x, origin.y, origin.z}}, {"voxel_size", place.voxel_size}},
                std::as_bytes(std::span(values)));
}

void write_grid(Call& call) {
    const std::vector<std::string> names{"temperature", "fuel", "density", "flame", "velocity"};  // by voxels::Channel
    Simulation& simulation = simulation_of(call);
    const scene::Scene& scene = simulation.scene;
    const size_t node = choose_node(scene, call["node"]);
    if (!scene.nodes[node].is<brasa_gas_def>())
        fail(BRASA_ERROR_ARGUMENT, "{}: only a gas's grids can be set", scene.nodes[node].label());
    const std::string name = call["name"];
    check_grid(scene.nodes[node], name, names);
    const int frame = simulation.run_on(call, 0);

    std::vector<float> values(call.bytes().size() / sizeof(float));
    std::memcpy(values.data(), call.bytes().data(), call.bytes().size());
    std::optional<voxels::Channel> channel;
    if (name != names.back()) channel = static_cast<voxels::Channel>(std::ranges::find(names, name) - names.begin());
    const double pace = channel ? 1 : exports::pace_of(scene, frame), scale = scene.settings().scale;
    if (pace == 0)
        fail(BRASA_ERROR_ARGUMENT, "{}: while scene.speed is 0, nothing can be given a velocity", scene.label);
    for (float& value : values) value = static_cast<float>(value / pace);
    DenseGrid present = channel ? DenseGrid{} : dense_grid(host::read_gas(simulation.runner, node), false, name);
    present.place.values = present.values;
    host::write_gas(simulation.runner, node, channel,
                    {.origin = glm::make_vec3(call["origin"].get<std::array<double, 3>>().data()) / scale,
                     .voxel_size = call["voxel_size"].get<double>() / scale,
                     .size = glm::make_vec3(call["size"].get<std::array<int, 3>>().data()),
                     .values = values},
                    present.place);
    call.answer({});
}

void render_frame(Call& call) {
    Simulation& simulation = simulation_of(call);
    const int frame = simulation.run_on(call, 0);
    exports::FramePainter& painter =
        simulation.painter ? *simulation.painter
                           : simulation.painter.emplace(simulation.runner, exports::picture_size_of(simulation.scene),
                                                        &simulation.moving);
    painter.draw(frame, [&] { call.on_progress(0, 0); });
    if (call["form"] == "linear") {
        const formats::ImageHalf picture = painter.stage().linear_image();
        return call.answer({picture.height, picture.width, 4}, std::as_bytes(std::span(picture.rgba)));
    }
    const formats::Image8 picture = painter.stage().display_image();
    if (call["form"] == "display")
        return call.answer({picture.height, picture.width, 4}, std::as_bytes(std::span(picture.rgba)));
    const std::string png = formats::encode_png(
        "the picture", {picture.width, picture.height, {picture.rgba.begin(), picture.rgba.end()}}, {.is_srgb = true});
    call.answer({}, std::as_bytes(std::span(png)));
}

}  // namespace brasa::python

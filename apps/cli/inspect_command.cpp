// `brasa inspect`: the grids of a VDB file, the bones and clips of a model, or the nodes of a scene.
#include <algorithm>

#include "commands.hpp"
#include "formats/frame_name.hpp"
#include "formats/vdb/vdb_choice.hpp"
#include "host/catalogue.hpp"
#include "json.hpp"
#include "param_reference.hpp"
#include "scene/names.hpp"
#include "scene/volume_node.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

template <typename Vector>
std::string triple(const Vector& v) {
    return fmt::format("({}, {}, {})", v.x, v.y, v.z);
}

std::string value_text(const glm::dvec3& value, size_t components) {
    if (components == 1) return fmt::format("{:.6g}", value.x);
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", value.x, value.y, value.z);
}

std::string grid_text(const formats::VdbGridFacts& grid) {
    const formats::VdbGridInfo& info = grid.info;
    const auto plain = [](const std::string& word) {
        const std::string quoted = scene::quote(word);
        return quoted.substr(1, quoted.size() - 2);
    };
    std::string text = fmt::format("{}: {}{}, class {}\n", scene::quote(info.name), plain(info.type),
                                   info.encoding.half ? " stored as half" : "", plain(info.grid_class));
    const bool cubic = info.voxel_size == glm::dvec3(info.voxel_size.x);
    text += fmt::format("  voxel size {}\n", value_text(info.voxel_size, cubic ? 1 : 3));
    if (const auto& all = grid.statistics) {
        text += all->active_voxels == 0 ? "  no active voxels\n"
                                        : fmt::format("  {} active voxels, from {} to {}\n", all->active_voxels,
                                                      triple(all->box_min), triple(all->box_max));
        if (all->has_values) {
            text += fmt::format("  values from {} to {}\n", value_text(all->min, info.encoding.components),
                                value_text(all->max, info.encoding.components));
        }
        if (all->non_finite_voxels > 0) text += fmt::format("  {} are not finite\n", all->non_finite_voxels);
    }
    if (!info.problem.empty()) text += fmt::format("  cannot be drawn: {}\n", info.problem);
    return text;
}

std::string vdb_text(const std::filesystem::path& path, const formats::VdbFacts& facts) {
    std::string text;
    for (const formats::VdbGridFacts& grid : facts.grids) text += grid_text(grid);
    formats::VdbReader reader(path);
    const std::vector<formats::VdbGridInfo>& grids = reader.grids();
    const formats::GridChoice choice = formats::choose_grids(reader, {});
    std::vector<std::string> parts;
    for (size_t role = 0; role < scene::role_names.size(); ++role) {
        std::string part = formats::describe_choice(grids, choice, static_cast<scene::Role>(role));
        if (!part.empty()) parts.push_back(std::move(part));
    }
    text += choice.why_empty.empty() ? fmt::format("\nBy default: {}\n", fmt::join(parts, "; "))
                                     : "\nIt has no density, heat or surface to draw.\n";
    const formats::VdbWriter writer = formats::find_writer(facts.metadata, grids);
    if (writer.up == scene::Up::automatic) return text;
    return text + fmt::format("Up is {}, {}\n", writer.up == scene::Up::z ? 'z' : 'y', writer.reason);
}

std::string model_text(const formats::Model& model) {
    std::string text = fmt::format("{} triangles, {} vertices\n", model.indices.size() / 3, model.positions.size());
    const auto [low, high] = formats::rest_box(model);
    text += fmt::format("{:.4g} wide, {:.4g} high and {:.4g} deep\nParts:\n", high.x - low.x, high.y - low.y,
                        high.z - low.z);
    for (const std::string& part : formats::part_names(model)) text += fmt::format("  {}\n", scene::quote(part));
    text += model.bones.empty() ? "No bones\n" : "Bones:\n";
    for (const uint32_t bone : model.bones) text += fmt::format("  {}\n", scene::quote(model.nodes[bone].name));
    text += model.clips.empty() ? "No clips\n" : "Clips:\n";
    for (size_t i = 0; i < model.clips.size(); ++i) {
        const formats::Clip& clip = model.clips[i];
        text += fmt::format("  {}, {:.4g} s", scene::quote(clip.name), clip.seconds);
        if (clip.start > 0 && clip.start < clip.seconds) text += fmt::format(", first key at {:.4g} s", clip.start);
        text += formats::is_cycle(model, i) ? "\n" : ", ends in another pose\n";
    }
    return text;
}

std::string chosen_text(const scene::Node& node) {
    constexpr std::array types{"a fire", "an explosion", "smoke"};
    std::string text;
    if (node.size) text = fmt::format("  chosen for {} {:.3g} m wide:\n", types.at(node.size->type), node.size->width);
    for (const brasa_param& param : node.chosen)
        text += fmt::format(
            "    {} = {}\n", param.name,
            param.type == BRASA_PARAM_RAMP ? fmt::format("{} stops", param.initial[0]) : default_text(param));
    return text;
}

std::string scene_text(const scene::Scene& scene) {
    std::string text = fmt::format("{} frame{} at {} a second\n", scene.settings().frames,
                                   scene.settings().frames == 1 ? "" : "s", scene.settings().fps);
    text += chosen_text(scene.nodes[scene::Scene::settings_node]);
    for (const scene::Node& node : scene.nodes) {
        if (!node.is_written()) continue;
        text += fmt::format("{} {}", scene::table_of(node.record).name, scene::quote(node.name));
        if (node.parent) text += ", follows " + scene::quote(scene.nodes[*node.parent].name);
        if (node.input) text += ", copies " + scene::quote(scene.nodes[*node.input].name);
        if (node.target) text += ", acts on " + scene::quote(scene.nodes[*node.target].name);
        for (const scene::Channel& channel : node.channels) text += fmt::format(", keyed {}", channel.param.name);
        text += node.in_scene ? "\n" : ", not in the scene\n";
        text += chosen_text(node);
        if (node.volume.voxels) text += describe_volume(node);
    }
    return text;
}

}  // namespace

std::string describe_volume(const scene::Node& node) {
    const auto& settings = std::get<scene::VolumeSettings>(node.record);
    const scene::VolumeFacts& facts = node.volume.voxels->facts();
    const brasa_volume_def def = scene::volume_def(node, settings);
    std::string text = fmt::format("  {} frame{} of {} x {} x {} voxels; {:.4g} m, centred at ({:.4g})\n", facts.frames,
                                   facts.frames == 1 ? "" : "s", facts.size.x, facts.size.y, facts.size.z,
                                   fmt::join(settings.size, " x "), fmt::join(def.position, ", "));
    if (!facts.notes.empty()) text += fmt::format("  {}\n", fmt::join(facts.notes, "; "));
    if (def.liquid != 0)
        return text + fmt::format("  a liquid of clarity {:.3g} m; liquid=false makes it a solid\n", def.clarity);
    if (def.solid != 0) return text + "  a solid; liquid=true makes it a liquid\n";
    return text + fmt::format("  extinction {:.3g}, brightness {:.3g}, temperature {:.0f}\n",
                              def.extinction / facts.density_unit, def.brightness, def.temperature);
}

void inspect(const Arguments& arguments) {
    const bool json = arguments.style == Style::json;
    const bool is_vdb = formats::is_vdb_file(arguments.scene);
    const bool is_model = formats::is_model_file(arguments.scene);
    if ((is_vdb || is_model) && !arguments.overrides.empty()) {
        fail(BRASA_ERROR_ARGUMENT, "--set changes a scene, and {} is inspected as it is", arguments.scene);
    }
    if (is_vdb) {
        const formats::VdbFacts facts = formats::inspect_vdb(arguments.scene);
        return print(json ? vdb_json(facts) : vdb_text(arguments.scene, facts));
    }
    if (is_model) {
        const formats::Model model = formats::load_model(arguments.scene, formats::ModelContent::shape_and_appearance);
        return print(json ? model_json(model) : model_text(model));
    }
    const scene::Scene scene =
        host::open_scene(host::find_scene(arguments.scene), arguments.overrides, host::Needs::nothing);
    for (const std::string& warning : host::volume_warnings(scene)) report("warning: " + warning);
    print(json ? scene_json(scene) : scene_text(scene));
}

}  // namespace brasa::cli

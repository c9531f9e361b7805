#include "json.hpp"

#include <nlohmann/json.hpp>

#include "param_reference.hpp"

namespace brasa::cli {
namespace {

using Json = nlohmann::ordered_json;

// A file's name need not be valid UTF-8.
std::string text_of(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json scene_list(std::span<const host::BuiltInScene> scenes) {
    Json list = Json::array();
    for (const host::BuiltInScene& entry : scenes)
        list.push_back({{"name", entry.name}, {"description", entry.description}});
    return list;
}

Json default_of(const brasa_param& param) {
    switch (param.type) {
        case BRASA_PARAM_FLOAT:
            return param.initial[0];
        case BRASA_PARAM_INT:
            return static_cast<int32_t>(param.initial[0]);
        case BRASA_PARAM_BOOL:
            return param.initial[0] != 0;
        case BRASA_PARAM_CHOICE:
            return default_choices(param).at(0);
        case BRASA_PARAM_FLAGS:
        case BRASA_PARAM_RAMP:
            return default_choices(param);
        default:
            return param.initial;
    }
}

Json key_of(const brasa_param& param) {
    constexpr std::array types{"number", "vector", "colour", "integer", "boolean", "choice", "flags", "ramp"};
    Json key{
        {"name", param.name}, {"type", types.at(param.type)}, {"default", default_of(param)}, {"unit", param.unit}};
    for (const brasa_choice& choice : std::span(param.choices, param.choice_count)) {
        key["choices"].push_back(param.type == BRASA_PARAM_INT ? Json(choice.value) : Json(choice.name));
    }
    if (param.choice_count == 0 && param.type != BRASA_PARAM_BOOL) {
        key["min"] = param.min;
        key["max"] = param.max;
    }
    key["keyframes"] = scene::can_be_keyed(param);
    key["help"] = param.help;
    return key;
}

template <typename Vector>
Json list_of(const Vector& v) {
    return {v.x, v.y, v.z};
}

Json grid_of(const formats::VdbGridFacts& grid) {
    const formats::VdbGridInfo& info = grid.info;
    const formats::VdbStatistics all = grid.statistics.value_or(formats::VdbStatistics{});
    const auto corner = [&](const glm::ivec3& index) { return all.active_voxels > 0 ? list_of(index) : Json(); };
    const auto value = [&](const glm::vec3& v) {
        if (!all.has_values) return Json();
        return info.encoding.components == 1 ? Json(v.x) : list_of(v);
    };
    return {{"name", info.name},
            {"type", info.type},
            {"class", info.grid_class},
            {"active_voxels", grid.statistics ? Json(all.active_voxels) : Json()},
            {"bbox_min", corner(all.box_min)},
            {"bbox_max", corner(all.box_max)},
            {"voxel_size", list_of(info.voxel_size)},
            {"min", value(all.min)},
            {"max", value(all.max)},
            {"problem", info.problem.empty() ? Json() : Json(info.problem)}};
}

Json chosen_of(const scene::Node& node) {
    Json chosen = Json::object();
    for (const brasa_param& param : node.chosen)
        chosen[param.name] = param.type == BRASA_PARAM_RAMP ? Json(param.initial[0]) : default_of(param);
    return chosen;
}

Json node_of(const scene::Scene& scene, const scene::Node& node) {
    const auto name_of = [&](std::optional<size_t> other) { return other ? Json(scene.nodes[*other].name) : Json(); };
    Json json{{"name", node.name},
              {"kind", scene::table_of(node.record).name},
              {"in_scene", node.in_scene},
              {"attach", name_of(node.parent)},
              {"target", name_of(node.target)},
              {"keyed", Json::array()},
              {"chosen", chosen_of(node)}};
    for (const scene::Channel& channel : node.channels) json["keyed"].push_back(channel.param.name);
    if (!node.volume.voxels) return json;
    const auto& settings = std::get<scene::VolumeSettings>(node.record);
    const scene::VolumeFacts& facts = node.volume.voxels->facts();
    json.update(Json{{"frames", facts.frames},
                     {"voxels", list_of(facts.size)},
                     {"size", settings.size},
                     {"position", settings.volume.position},
                     {"notes", facts.notes}});
    return json;
}

}  // namespace

std::string bench_json(const host::DeviceInfo& device, std::span<const bench::Result> results) {
    Json cases = Json::array();
    for (const bench::Result& result : results) {
        Json passes = Json::object();
        for (const host::PassTime& pass : result.passes) passes[pass.name] = pass.ms;
        cases.push_back({{"name", result.name},
                         {"ms", result.ms},
                         {"wall_ms", result.wall_ms},
                         {"record_ms", result.record_ms},
                         {"voxels", result.voxels},
                         {"bytes", result.bytes},
                         {"occupancy", result.occupancy},
                         {"substeps", result.substeps},
                         {"leak", result.leak ? Json(*result.leak) : Json()},
                         {"coverage", result.coverage ? Json(*result.coverage) : Json()},
                         {"psnr_after_cut", result.psnr_after_cut ? Json(*result.psnr_after_cut) : Json()},
                         {"psnr", result.psnr ? Json(*result.psnr) : Json()},
                         {"exact_ms", result.exact_ms ? Json(*result.exact_ms) : Json()},
                         {"passes", passes}});
    }
    return text_of({{"device", device.name}, {"cases", cases}});
}

std::string vdb_json(const formats::VdbFacts& facts) {
    Json grids = Json::array();
    for (const formats::VdbGridFacts& grid : facts.grids) grids.push_back(grid_of(grid));
    return text_of({{"grids", grids}});
}

std::string model_json(const formats::Model& model) {
    Json bones = Json::array(), clips = Json::array();
    for (const uint32_t bone : model.bones) bones.push_back(model.nodes[bone].name);
    for (const formats::Clip& clip : model.clips) clips.push_back({{"name", clip.name}, {"seconds", clip.seconds}});
    const auto [low, high] = formats::rest_box(model);
    return text_of({{"triangles", model.indices.size() / 3},
                    {"vertices", model.positions.size()},
                    {"size", list_of(high - low)},
                    {"parts", formats::part_names(model)},
                    {"bones", bones},
                    {"clips", clips}});
}

std::string scene_json(const scene::Scene& scene) {
    Json nodes = Json::array();
    for (const scene::Node& node : scene.nodes) {
        if (node.is_written()) nodes.push_back(node_of(scene, node));
    }
    return text_of({{"frames", scene.settings().frames},
                    {"fps", scene.settings().fps},
                    {"chosen", chosen_of(scene.nodes[scene::Scene::settings_node])},
                    {"nodes", nodes}});
}

std::string presets_json(std::span<const host::BuiltInScene> presets, std::span<const host::BuiltInScene> cases) {
    return text_of({{"presets", scene_list(presets)}, {"bench_cases", scene_list(cases)}});
}

std::string preset_json(const scene::SceneSource& preset) {
    return text_of({{"name", preset.label}, {"text", preset.text}});
}

std::string params_json(std::span<const scene::Table> tables) {
    Json kinds = Json::array();
    for (const scene::Table& table : tables) {
        Json keys = Json::array();
        for (const brasa_param& param : table.params) keys.push_back(key_of(param));
        for (const scene::LinkKey& link : table.links) {
            keys.push_back({{"name", link.name}, {"type", link.type}, {"keyframes", false}, {"help", link.help}});
        }
        kinds.push_back({{"name", table.name}, {"summary", table.summary}, {"params", keys}});
    }
    return text_of({{"kinds", kinds}});
}

std::string devices_json(std::span<const host::DeviceInfo> devices, host::Api api) {
    Json list = Json::array();
    for (const host::DeviceInfo& device : devices) {
        list.push_back(
            {{"index", device.index},
             {"name", device.name},
             {"type", device.type},
             {"driver", device.driver},
             {api == host::Api::vulkan ? "vulkan_version" : "opengl_version", device.api_version},
             {"memory_bytes", device.memory_bytes},
             {"default", device.best},
             {"unusable_because", device.unusable_because.empty() ? Json() : Json(device.unusable_because)}});
    }
    return text_of({{"devices", list}});
}

}  // namespace brasa::cli

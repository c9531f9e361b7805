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

Json scene_list(std::span<const bake::BuiltInScene> scenes) {
    Json list = Json::array();
    for (const bake::BuiltInScene& entry : scenes)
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

}  // namespace

std::string bench_json(const stage::DeviceInfo& device, std::span<const bench::Result> results) {
    Json cases = Json::array();
    for (const bench::Result& result : results) {
        Json passes = Json::object();
        for (const stage::PassTime& pass : result.passes) passes[pass.name] = pass.ms;
        cases.push_back({{"name", result.name},
                         {"ms", result.ms},
                         {"wall_ms", result.wall_ms},
                         {"record_ms", result.record_ms},
                         {"voxels", result.voxels},
                         {"bytes", result.bytes},
                         {"occupancy", result.occupancy},
                         {"leak", result.leak ? Json(*result.leak) : Json()},
                         {"passes", passes}});
    }
    return text_of({{"device", device.name}, {"cases", cases}});
}

std::string presets_json(std::span<const bake::BuiltInScene> presets, std::span<const bake::BuiltInScene> cases) {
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

std::string devices_json(std::span<const stage::DeviceInfo> devices) {
    Json list = Json::array();
    for (const stage::DeviceInfo& device : devices) {
        list.push_back(
            {{"index", device.index},
             {"name", device.name},
             {"type", device.type},
             {"driver", device.driver},
             {"vulkan_version", device.vulkan_version},
             {"memory_bytes", device.memory_bytes},
             {"default", device.best},
             {"unusable_because", device.unusable_because.empty() ? Json() : Json(device.unusable_because)}});
    }
    return text_of({{"devices", list}});
}

}  // namespace brasa::cli

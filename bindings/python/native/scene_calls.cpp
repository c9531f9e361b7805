// What brasa.Scene asks. Python holds a scene as its source and a list of overrides.
#include "base/param.hpp"
#include "call.hpp"
#include "export/source_json.hpp"
#include "host/catalogue.hpp"
#include "os/atomic_file.hpp"
#include "os/paths.hpp"
#include "scene/links.hpp"
#include "scene/names.hpp"
#include "scene/scene_editor.hpp"

namespace brasa::python {
namespace {

namespace fs = std::filesystem;
using scene::Value;

scene::SceneSource source_of(const Call& call) {
    return exports::source_from(call["source"]);
}

scene::Scene scene_of(const Call& call) {
    return host::open_scene(source_of(call), call.overrides(), host::Needs::nothing);
}

std::string text_of(const Call& call) {
    scene::SceneSource source = source_of(call);
    if (!source.lone_volume.empty())
        fail(BRASA_ERROR_ARGUMENT, "{}: a VDB file has no scene text; add it to an empty scene as a volume",
             source.label);
    for (const std::string& assignment : call.overrides()) source.text = scene::with_override(source.text, assignment);
    return source.text;
}

Json json_of(const Value& value) {
    if (value.type == Value::Type::boolean) return value.number != 0;
    if (value.type == Value::Type::number) return value.number;
    if (value.type != Value::Type::list && value.type != Value::Type::table) return value.text;
    Json json = value.type == Value::Type::list ? Json::array() : Json::object();
    for (const Value& item : value.items) (json.is_array() ? json.emplace_back() : json[item.key]) = json_of(item);
    return json;
}

/// The value that the node has, whether it was given, chosen for the effect's size, or is the default.
Json value_of(const scene::Node& node, const brasa_param& param) {
    const auto number = [&](size_t i) {  // with a float's digits, so that 0.1 stays 0.1
        return Json::parse(fmt::format("{}", static_cast<float>(param::read(param, fields_of(node.record), i))))
            .get<double>();
    };
    if (param::components(param) == 3) return {number(0), number(1), number(2)};
    if (param.type == BRASA_PARAM_FLOAT) return number(0);
    const auto whole = static_cast<int32_t>(param::read(param, fields_of(node.record)));
    if (param.type == BRASA_PARAM_INT) return whole;
    if (param.type == BRASA_PARAM_BOOL) return whole != 0;
    Json list = Json::array();
    for (const brasa_choice& choice : std::span(param.choices, param.choice_count)) {
        if (param.type == BRASA_PARAM_CHOICE && choice.value == whole) return choice.name;
        if (param.type == BRASA_PARAM_FLAGS && (choice.value & whole) != 0) list.push_back(choice.name);
    }
    if (param.type != BRASA_PARAM_RAMP) return list;
    brasa_ramp ramp{};
    std::memcpy(&ramp, static_cast<const std::byte*>(fields_of(node.record)) + param.offset, sizeof ramp);
    for (const auto& [place, colour] : std::span(ramp.stops).first(ramp.count)) list.push_back({place, colour});
    return list;
}

/// A node's name may hold dots, so the longest that fits wins.
const scene::Node& node_in(const scene::Scene& scene, const std::string& path) {
    const scene::Node* found = nullptr;
    std::vector<std::string> names;
    for (const scene::Node& node : scene.nodes) {
        if (!node.is_written() && !table_of(node.record).stands_alone) continue;
        names.push_back(node.name);
        if (path.starts_with(node.name + '.') && (found == nullptr || node.name.size() > found->name.size()))
            found = &node;
    }
    if (found != nullptr) return *found;
    const std::string name = path.substr(0, path.rfind('.'));
    fail(BRASA_ERROR_ARGUMENT, "{}: {} is no NODE.KEY; {}", scene.label, scene::quote(path),
         scene::suggest(name, names, "nodes"));
}

}  // namespace

void find_scene(Call& call) {
    call.answer(exports::json_of(host::find_scene(call["name"])));
}

void describe_scene(Call& call) {
    Json nodes = Json::array();
    for (const scene::Node& node : scene_of(call).nodes) {
        if (node.is_written()) nodes.push_back({node.name, table_of(node.record).name});
    }
    call.answer(nodes);
}

void read_key(Call& call) {
    const scene::Scene scene = scene_of(call);
    const std::string path = call["key"];
    const scene::Node& node = node_in(scene, path);
    const std::string key = path.substr(node.name.size() + 1);
    const scene::Table& table = table_of(node.record);
    const Value* written = node.written.find(key);
    const brasa_param* param = table.find_param(key);
    const bool is_keyed = written != nullptr && written->type == Value::Type::table;
    const bool is_hex =
        written != nullptr && written->text.starts_with('#') && written->text.find(',') == std::string::npos;
    if (param != nullptr && !is_keyed && !is_hex) return call.answer(value_of(node, *param));
    if (written != nullptr) return call.answer(json_of(*written));
    if (std::ranges::count(table.key_names(), key) > 0) return call.answer({});
    fail(BRASA_ERROR_ARGUMENT, "{}: unknown key {}; {}", node.label(), scene::quote(key),
         scene::suggest(key, table.key_names(), "keys"));
}

void scene_text(Call& call) {
    call.answer(text_of(call));
}

void save_scene(Call& call) {
    const fs::path file = call["file"].get<std::string>();
    const scene::Scene scene = scene_of(call);
    std::string text = text_of(call);
    os::check_writable(file);  // makes the folder, whose real place the paths depend on
    const fs::path folder = os::real_path(file).parent_path();
    const bool has_moved = folder != os::real_path(scene.folder / ".");
    for (const scene::Node& node : scene.nodes) {
        for (const char* key : {"source", "palette"}) {
            const Value* written = node.copy_of || !has_moved ? nullptr : node.written.find(key);
            // With no dot or slash, it names a built-in.
            if (written == nullptr || written->text.find_first_of("./\\") == std::string::npos) continue;
            if (scene::path_named_by(*written, {}).has_root_directory()) continue;
            const fs::path whole = os::real_path(scene::path_named_by(*written, scene.folder));
            const fs::path relative = whole.lexically_relative(folder);
            const fs::path named = relative.empty() ? whole : relative.has_parent_path() ? relative : "." / relative;
            text = scene::with_override(text, fmt::format("{}.{}={}", node.name, key, named.generic_string()));
        }
    }
    os::write_file(file, text);
    call.answer({});
}

}  // namespace brasa::python

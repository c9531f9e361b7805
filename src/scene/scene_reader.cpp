#include <algorithm>
#include <map>

#include "scene/evaluate.hpp"
#include "scene/fitting.hpp"
#include "scene/framing.hpp"
#include "scene/links.hpp"
#include "scene/names.hpp"
#include "scene/overrides.hpp"
#include "scene/param_reader.hpp"
#include "scene/scene.hpp"
#include "scene/text.hpp"
#include "scene/toml_reader.hpp"
#include "scene/volume_node.hpp"

namespace brasa::scene {
namespace {

int read_format(const Value& document, const Place& top) {
    const Value* format = document.find("format");
    if (format == nullptr) refuse(top, "format is missing: a scene file starts with format = {}", newest_format);
    const double version = to_whole_number(*format, "format");
    if (version > newest_format) {
        refuse(format->place, "format {} is newer than this Brasa, which reads format {}; update Brasa", version,
               newest_format);
    }
    if (version < 1) refuse(format->place, "format {} does not exist; the first is 1", version);
    return static_cast<int>(version);
}

const Table& table_for(const Value& written) {
    const Table* table = find_table(written.key);
    if (table == nullptr && written.type != Value::Type::table) {
        for (const Table& owner : tables()) {
            if (!owner.stands_alone || owner.find_param(written.key) == nullptr) continue;
            refuse(written.place, "{} belongs under [{}]", written.key, owner.name);
        }
    }
    if (table == nullptr) {
        refuse(written.place, "unknown key {}; {}", quote(written.key), suggest(written.key, table_names(), "tables"));
    }
    if (written.type != Value::Type::table) {
        refuse_type(written, table->name,
                    fmt::format("a table, [{}{}]", table->name, table->stands_alone ? "" : ".NAME"));
    }
    return *table;
}

// After this, every entry but `format` is a known table, and every node is a table with a name of its own.
void check_structure(const Value& document) {
    std::map<std::string, const Value*> seen;
    for (const Value& kind : document.items) {
        if (kind.key == "format") continue;
        const Table& table = table_for(kind);
        if (table.stands_alone) continue;
        if (kind.items.empty()) refuse(kind.place, "a node needs a name: write [{}.NAME]", table.name);
        if (table.most_nodes && kind.items.size() > *table.most_nodes) {
            refuse(kind.items[*table.most_nodes].place, "more {} nodes than the limit of {}", table.name,
                   *table.most_nodes);
        }
        for (const Value& node : kind.items) {
            if (node.type != Value::Type::table || node.key.empty()) {
                refuse(node.place, "a node needs a name: write [{}.NAME] above its keys", table.name);
            }
            if (is_reserved_name(node.key)) refuse(node.place, "the name {} is reserved", quote(node.key));
            const auto [other, fresh] = seen.emplace(node.key, &node);
            if (!fresh) {
                refuse(node.place, "the name {} is also used on line {}", quote(node.key), other->second->place.line);
            }
            if (seen.size() > most_nodes) refuse(node.place, "more nodes than the limit of {}", most_nodes);
        }
    }
}

bool means_transparent(const Value& value) {
    const bool textual = value.type == Value::Type::text || value.type == Value::Type::untyped;
    return textual && value.key == "background" && lower_case(trim(to_text(value, value.key))) == "transparent";
}

bool is_one_number(const Value& value) {
    const bool typed_alone = value.type == Value::Type::untyped && value.text.find(',') == std::string::npos;
    return typed_alone || value.type == Value::Type::number;
}

float read_longest_side(const Value& value, const brasa_param& size) {
    const double side = to_number(value, value.key);
    if (side < 0 || side > size.max) refuse(value.place, "size is {}, outside its range of 0 to {} m", side, size.max);
    return static_cast<float>(side);
}

Node read_node(const Table& table, const Value& written) {
    Node node{.name = written.key, .place = written.place, .record = table.initial, .written = written};
    check_keys(
        written, table.key_names(),
        table.stands_alone ? fmt::format("[{}]", table.name) : fmt::format("{} {}", table.name, quote(node.name)));
    for (const Value& value : written.items) {
        auto* render = std::get_if<RenderSettings>(&node.record);
        auto* volume = std::get_if<VolumeSettings>(&node.record);
        if (volume != nullptr && value.key == "size" && is_one_number(value)) {
            volume->longest_side = read_longest_side(value, *table.find_param(value.key));
        } else if (node.is<RowSettings>() && value.key == "spacing" && is_one_number(value)) {
            const Value zero{.type = Value::Type::number};
            read_param(*table.find_param(value.key),
                       {.type = Value::Type::list, .key = value.key, .items = {value, zero, zero}}, node);
        } else if (render != nullptr && means_transparent(value)) {
            render->transparent = 1;
            render->background = {};
        } else if (const brasa_param* param = table.find_param(value.key)) {
            read_param(*param, value, node);
        }
    }
    auto* emitter = std::get_if<brasa_emitter_def>(&node.record);
    if (emitter != nullptr && !node.gives("own_smoke_colour"))
        emitter->own_smoke_colour = node.gives("smoke_colour") ? 1 : 0;
    auto* light = std::get_if<brasa_light_def>(&node.record);
    if (light != nullptr && node.gives("source") && !node.gives("type")) light->type = BRASA_LIGHT_ENVIRONMENT;
    auto* picture = std::get_if<RenderSettings>(&node.record);
    if (picture != nullptr && node.gives("background") && !node.gives("backdrop")) picture->backdrop = 0;
    const auto* force = std::get_if<brasa_force_def>(&node.record);
    const bool is_rate = force != nullptr && (force->type == BRASA_FORCE_WIND || force->type == BRASA_FORCE_DRAG);
    for (auto& [param, track] : node.channels) {
        if (is_rate && param.offset == offsetof(brasa_force_def, strength)) track.least = 0;
    }
    return node;
}

/// The node at that time, and as its wobbles could make it. Each in turn is at one end, and all the rest at one end.
std::vector<Record> possible_records(const Node& node, double time) {
    std::vector records{local_record(node, time)};
    for (const Channel& chosen : node.channels) {
        for (size_t ends = 0; ends < 4 && chosen.track.wobbles.any(); ++ends) {
            Record record = records.front();
            for (const Channel& channel : node.channels) {
                const auto value = channel.track.extent_at(time)[&channel == &chosen ? ends / 2 : ends % 2];
                for (size_t i = 0; i < param::components(channel.param) && channel.track.wobbles.any(); ++i)
                    param::write(channel.param, fields_of(record), i, value[i]);
            }
            records.push_back(record);
        }
    }
    return records;
}

// The rules between parameters are the library's. Its message starts with the key at fault.
void check_relations(const Node& node, const Value& written) {
    const std::optional<brasa_kind> kind = table_of(node.record).def_kind;
    if (!kind) return;
    std::vector<double> times{0};
    for (const Channel& channel : node.channels) {
        for (const Keyframe& key : channel.track.keys) times.push_back(key.time);
    }
    for (const double time : times) {
        const auto is_sound = [&](const Record& one) { return brasa_check_def(*kind, fields_of(one)) == BRASA_OK; };
        if (std::ranges::all_of(possible_records(node, time), is_sound)) continue;
        const std::string cause = brasa_last_error();
        const Value* key = written.find(cause.substr(0, cause.find(' ')));
        refuse(key != nullptr ? key->place : node.place, "{}{}", cause,
               time == 0 ? "" : fmt::format(", at {} s", time));
    }
}

void add_default_lights(Scene& scene, const Place& place) {
    if (std::ranges::any_of(scene.nodes, &Node::is<brasa_light_def>)) return;
    for (const brasa_light_def& light : default_lights()) {
        scene.parents_first.push_back(scene.nodes.size());
        scene.nodes.push_back({.name = "default", .place = place, .record = light, .is_default = true});
    }
}

// Built as values, because a file's name need not be text that TOML can hold.
Value lone_volume_document(const std::string& file, const Place& place) {
    std::string name = std::filesystem::path(file).stem().string();
    name.erase(name.find_last_not_of('#') + 1);
    if (name.empty() || is_reserved_name(name)) name += '2';
    const Value source{.type = Value::Type::text, .place = place, .key = "source", .text = file};
    const Value node{.place = place, .key = name, .items = {source}};
    return {.place = place,
            .items = {{.type = Value::Type::number, .place = place, .key = "format", .number = newest_format},
                      {.place = place, .key = "volume", .items = {node}}}};
}

template <typename... Fields>
std::vector<size_t> nodes_in_scene(const Scene& scene) {
    std::vector<size_t> found;
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        if ((scene.nodes[i].is<Fields>() || ...) && scene.nodes[i].in_scene) found.push_back(i);
    }
    return found;
}

}  // namespace

std::string Node::label() const {
    const Table& table = table_of(record);
    if (table.stands_alone) return fmt::format("{}: [{}]", place.text(), table.name);
    return fmt::format("{}: {} {}", place.text(), table.name, quote(name));
}

std::vector<size_t> Scene::gases() const {
    return nodes_in_scene<brasa_gas_def, brasa_liquid_def>(*this);
}

std::vector<size_t> Scene::volumes() const {
    return nodes_in_scene<VolumeSettings>(*this);
}

std::vector<size_t> Scene::particles() const {
    return nodes_in_scene<brasa_particles_def>(*this);
}

bool Scene::is_coloured(size_t gas) const {
    const auto switches_colour = [](const Channel& keyed) {
        return keyed.param.offset == offsetof(brasa_emitter_def, own_smoke_colour);
    };
    return nodes[gas].is<brasa_gas_def>() && std::ranges::any_of(nodes, [&](const Node& node) {
               if (const auto* liquid = std::get_if<brasa_liquid_def>(&node.record))
                   return node.in_scene && makes_steam(*liquid);
               const auto* emitter = std::get_if<brasa_emitter_def>(&node.record);
               return emitter != nullptr && node.in_scene && node.target.value_or(gas) == gas &&
                      (emitter->own_smoke_colour != 0 || std::ranges::any_of(node.channels, switches_colour));
           });
}

SceneSource SceneSource::from_file(const std::filesystem::path& path) {
    return {.label = path.string(), .text = read_text_file(path), .folder = path.parent_path()};
}

SceneSource SceneSource::from_volume(const std::filesystem::path& path) {
    return {.label = path.string(), .folder = path.parent_path(), .lone_volume = path.filename().string()};
}

Scene read_scene(const SceneSource& source, std::span<const std::string> overrides, Loader& loader) {
    const Place whole_file = Place::in(source.label);
    const Place top{.source = whole_file.source, .line = 1};
    Value document = source.lone_volume.empty() ? parse_toml(source.text, top)
                                                : lone_volume_document(source.lone_volume, whole_file);
    const int format = read_format(document, top);
    std::erase_if(document.items,
                  [](const Value& table) { return is_export_table(table.key) && table.type == Value::Type::table; });
    check_structure(document);
    if (source.amend) source.amend(document);
    for (const std::string& assignment : overrides) apply_override(document, assignment);
    check_structure(document);  // a flag can add a table
    for (const Table& table : tables()) {
        const bool missing = table.stands_alone && document.find(table.name) == nullptr;
        if (missing) document.items.push_back({.place = whole_file, .key = table.name});
    }

    Scene scene{.label = source.label, .folder = source.folder, .format = format};
    std::vector<const Value*> written;
    for (const Table& table : tables()) {
        const Value* kind = document.find(table.name);
        if (kind == nullptr) continue;
        for (const Value& node : table.stands_alone ? std::span(kind, 1) : std::span(kind->items)) {
            scene.nodes.push_back(read_node(table, node));
            written.push_back(&node);
        }
    }
    scene.sprite_index = scene.nodes.size() - 1;
    scene.has_brick_budget = written[Scene::settings_node]->find("brick_budget") != nullptr;
    link_nodes(scene, written, source.folder, loader);
    choose(scene.nodes[Scene::render_node], "quality", {BRASA_QUALITY_EXACT});
    if (format >= 2) fit_to_emitters(scene);
    fit_scene_to_volumes(scene, *written[Scene::settings_node], *written[Scene::render_node]);

    const Value& camera = *written[Scene::camera_node];
    frame_camera(scene, {.position = camera.find("position") == nullptr,
                         .target = camera.find("target") == nullptr,
                         .height = camera.find("height") == nullptr});
    for (size_t i = 0; i < written.size(); ++i) check_relations(scene.nodes[i], *written[i]);
    add_default_lights(scene, whole_file);
    return scene;
}

}  // namespace brasa::scene

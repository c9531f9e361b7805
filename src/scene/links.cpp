#include "scene/links.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "scene/names.hpp"
#include "scene/param_reader.hpp"
#include "scene/particles_node.hpp"
#include "scene/rows.hpp"
#include "scene/text.hpp"
#include "scene/volume_node.hpp"

namespace brasa::scene {
namespace {

std::optional<int32_t> shape_of(const Node& node) {
    if (const auto* emitter = std::get_if<brasa_emitter_def>(&node.record)) return emitter->shape;
    if (const auto* collider = std::get_if<ColliderSettings>(&node.record)) return collider->collider.shape;
    return std::nullopt;
}

bool can_be_listed(const Node& node) {
    return !node.is<SceneSettings>() && !node.is<RenderSettings>() && !node.is<SpriteSettings>();
}

bool can_be_parent(const Node& node) {
    return can_be_listed(node) && !node.is<RowSettings>();
}

bool can_be_copied(const Node& node) {
    return node.is<VolumeSettings>() || node.is<ModelSettings>() || node.is<RowSettings>();
}

bool is_gas(const Node& node) {
    return node.is<brasa_gas_def>() || node.is<brasa_liquid_def>();
}

bool is_model(const Node& node) {
    return node.is<ModelSettings>();
}

size_t index_of(const Value& value, std::span<const std::string> names, std::string_view what,
                std::string_view plural) {
    const std::string name = to_text(value, value.key.empty() ? what : value.key);
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) refuse(value.place, "unknown {} {}; {}", what, quote(name), suggest(name, names, plural));
    return static_cast<size_t>(found - names.begin());
}

// Puts the key that asked for a file in front of the loader's own message.
template <typename Load>
auto load_for(const Value& source, Load load) {
    try {
        return load();
    } catch (const std::exception& error) {
        const bool says_it =
            source.place.line == 0 && std::strstr(error.what(), source.place.text().c_str()) != nullptr;
        if (says_it) throw;  // the file is the whole scene
        refuse_because(source.place, error.what());
    }
}

class Linker {
public:
    Linker(Scene& scene, std::span<const Value* const> written, std::filesystem::path folder, Loader& loader)
        : scene_(scene), written_(written), folder_(std::move(folder)), loader_(loader) {}

    void run() {
        for (size_t i = 0; i < scene_.nodes.size(); ++i) {
            if (is_model(scene_.nodes[i])) load_geometry(i);
        }
        apply_node_list();
        for (size_t i = 0; i < scene_.nodes.size(); ++i) {
            link_target(i);
            link_parent(i);
            link_shape(i);
            link_input(i);
            load_environment(i);
        }
        for (const size_t node : scene_.particles()) settle_particles(scene_, node);
        sort_parents_first();
        disconnect_row_inputs(scene_, key(Scene::settings_node, "nodes") != nullptr);
        for (size_t i = 0; i < scene_.nodes.size(); ++i) {
            if (scene_.nodes[i].is<VolumeSettings>() && is_drawn_or_copied(scene_, i)) load_volume(i);
        }
        lay_out_rows(scene_);
    }

private:
    [[nodiscard]] const Value* key(size_t node, std::string_view name) const { return written_[node]->find(name); }

    size_t find_node(const Value& value, bool (*fits)(const Node&), std::string_view what,
                     std::string_view plural) const {
        std::vector<std::string> names;
        std::vector<size_t> indices;
        for (size_t i = 0; i < scene_.nodes.size(); ++i) {
            if (!fits(scene_.nodes[i])) continue;
            names.push_back(scene_.nodes[i].name);
            indices.push_back(i);
        }
        return indices[index_of(value, names, what, plural)];
    }

    [[nodiscard]] const Value& required_source(size_t index, std::string_view example) const {
        const Value* source = key(index, "source");
        if (source == nullptr) fail(BRASA_ERROR_ARGUMENT, "{} needs {}", scene_.nodes[index].label(), example);
        return *source;
    }

    void load_geometry(size_t index) {
        Node& node = scene_.nodes[index];
        const Value& source =
            required_source(index, is_model(node) ? R"(source = "FILE")" : R"(source = "FILE" or model = "NAME")");
        const std::filesystem::path path = path_named_by(source, folder_);
        auto& model = models_[path];
        if (!model) model = load_for(source, [&] { return loader_.load_model(path); });
        node.geometry.model = model;
        if (const Value* clip = key(index, "clip")) {
            const std::vector<Clip> clips = model->clips();
            std::vector<std::string> names(clips.size());
            std::ranges::transform(clips, names.begin(), &Clip::name);
            const size_t chosen = index_of(*clip, names, "clip", "clips in that file");
            node.geometry.clip = chosen;
            node.geometry.clip_duration = clips[chosen].duration;
        }
    }

    void load_volume(size_t index) {
        const Value& source = required_source(index, R"(source = "FILE.vdb", or a built-in's name)");
        VolumeRequest request = volume_request(scene_.nodes[index], *written_[index]);
        request.path = path_named_by(source, folder_);
        const std::string text = to_text(source, "source");
        if (text.find_first_of("./\\") == std::string::npos) {
            const std::vector<std::string> names(built_in_volumes.begin(), built_in_volumes.end());
            request.built_in = names[index_of(source, names, "volume", "built-in volumes")];
        }
        if (key(index, "smoke_colour") != nullptr) request.grids[static_cast<size_t>(Role::colour)] = "";
        for (size_t role = 0; role < role_names.size(); ++role) {
            const Value* grid = key(index, fmt::format("{}_grid", role_names[role]));
            if (grid == nullptr) continue;
            if (!request.built_in.empty()) refuse(grid->place, "{} needs a VDB file as the source", grid->key);
            const std::string name = to_text(*grid, grid->key);
            request.grids[role] = lower_case(name) == "none" ? "" : name;
        }
        adopt_volume(scene_.nodes[index], *written_[index],
                     load_for(source, [&] { return loader_.load_volume(request); }));
    }

    void load_environment(size_t index) {
        Node& node = scene_.nodes[index];
        const auto* light = std::get_if<brasa_light_def>(&node.record);
        const Value* source = key(index, "source");
        if (light == nullptr || light->type != BRASA_LIGHT_ENVIRONMENT || source == nullptr) return;
        const std::filesystem::path path = path_named_by(*source, folder_);
        node.environment = load_for(*source, [&] { return loader_.load_environment(path); });
    }

    void apply_node_list() {
        const Value* list = key(Scene::settings_node, "nodes");
        if (list == nullptr) return;
        for (Node& node : scene_.nodes)
            node.in_scene = !is_gas(node) && !can_be_copied(node) && !node.is<EffectSettings>();
        for (const Value& name : to_list(*list, "nodes", "a list of names")) {
            scene_.nodes[find_node(name, can_be_listed, "node", "nodes")].in_scene = true;
        }
    }

    void link_input(size_t index) {
        Node& node = scene_.nodes[index];
        if (!node.is<RowSettings>()) return;
        if (!node.gives("input")) fail(BRASA_ERROR_ARGUMENT, R"({} needs input = "NAME")", node.label());
        node.input = find_node(*key(index, "input"), can_be_copied, "input", "volumes, models and rows");
    }

    void link_target(size_t index) {
        const Value* target = key(index, "target");
        if (const Value* from = key(index, "from")) {
            if (target != nullptr && to_text(*target, "target") != to_text(*from, "from"))
                refuse(target->place, "target cannot name another gas than from, which decides that itself");
            target = from;
        }
        if (target == nullptr || index == Scene::camera_node) return;  // the camera's target is a point
        const size_t gas = find_node(*target, is_gas, "gas", "gases");
        scene_.nodes[index].target = gas;
        scene_.nodes[index].in_scene = scene_.nodes[gas].in_scene;
    }

    void link_parent(size_t index) {
        const Value* attach = key(index, "attach");
        const Value* bone = key(index, "bone");
        if (attach == nullptr) {
            if (bone != nullptr) refuse(bone->place, "bone needs attach = \"NAME\", to name its model");
            return;
        }
        const size_t parent = find_node(*attach, can_be_parent, "node", "nodes");
        scene_.nodes[index].parent = parent;
        if (parent == Scene::camera_node && (key(parent, "position") == nullptr || key(parent, "target") == nullptr)) {
            refuse(attach->place, "a node can follow the camera only if [camera] gives its position and target");
        }
        if (bone == nullptr) return;
        const Node& owner = scene_.nodes[parent];
        if (!is_model(owner)) refuse(bone->place, "{} is not a model, so it has no bones", quote(owner.name));
        scene_.nodes[index].bone =
            index_of(*bone, owner.geometry.model->bones(), "bone", "bones of " + quote(owner.name));
    }

    void link_shape(size_t index) {
        const std::optional<int32_t> shape = shape_of(scene_.nodes[index]);
        if (!shape) return;
        if (*shape == BRASA_SHAPE_MESH) return link_mesh(index);
        if (*shape == BRASA_SHAPE_SHADER) return link_shader(index);
        // A shape that was chosen may leave these unused, as a box does its radius. One that was forgotten may not.
        if (key(index, "shape") != nullptr) return;
        for (const char* name : {"source", "model", "clip", "parameters"}) {
            const Value* unused = key(index, name);
            if (unused != nullptr) refuse(unused->place, R"({} needs shape = "mesh" or "shader")", name);
        }
    }

    void link_mesh(size_t index) {
        Node& node = scene_.nodes[index];
        const Value* model = key(index, "model");
        if (model == nullptr) {
            load_geometry(index);
            node.mesh_node = index;
            return;
        }
        for (const char* name : {"source", "clip", "attach"}) {
            const Value* clash = key(index, name);
            if (clash != nullptr) refuse(clash->place, "{} cannot go with model, which decides that itself", name);
        }
        node.mesh_node = node.parent = find_node(*model, is_model, "model", "models");
    }

    void link_shader(size_t index) {
        Node& node = scene_.nodes[index];
        const Value& source = required_source(index, R"(source = "FILE.glsl")");
        const std::filesystem::path path = path_named_by(source, folder_);
        std::vector<ShaderParameter> parameters;
        if (const Value* table = key(index, "parameters")) parameters = read_shader_parameters(*table, node);
        node.spirv = load_for(source, [&] { return loader_.load_shader(path, parameters); });
    }

    [[noreturn]] void refuse_cycle(std::span<const size_t> cycle) const {
        std::string path;
        Place place = scene_.nodes[cycle.front()].place;
        for (const size_t node : cycle) {
            path += quote(scene_.nodes[node].name) + " -> ";
            if (const Value* attach = key(node, "attach")) place = attach->place;
        }
        refuse(place, "the attachments form a cycle: {}{}", path, quote(scene_.nodes[cycle.front()].name));
    }

    void sort_parents_first() {
        std::vector<bool> sorted(scene_.nodes.size());
        for (size_t start = 0; start < scene_.nodes.size(); ++start) {
            std::vector<size_t> chain;
            for (std::optional<size_t> node = start; node && !sorted[*node]; node = scene_.nodes[*node].parent) {
                const auto again = std::ranges::find(chain, *node);
                if (again != chain.end()) refuse_cycle({again, chain.end()});
                chain.push_back(*node);
            }
            for (const size_t node : chain) sorted[node] = true;
            scene_.parents_first.insert(scene_.parents_first.end(), chain.rbegin(), chain.rend());
        }
    }

    Scene& scene_;
    std::span<const Value* const> written_;
    std::filesystem::path folder_;
    Loader& loader_;
    std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
};

}  // namespace

std::filesystem::path path_named_by(const Value& key, const std::filesystem::path& folder) {
    std::string text = to_text(key, key.key);
    if (text.empty() || text.find('\0') != std::string::npos) refuse_type(key, key.key, "a file's name");
    std::ranges::replace(text, '\\', '/');  // as written on Windows
    const std::filesystem::path path = std::u8string(text.begin(), text.end());
    return text.starts_with("//") ? path : folder / path;  // MinGW would put the folder's drive before a server
}

void link_nodes(Scene& scene, std::span<const Value* const> written, const std::filesystem::path& folder,
                Loader& loader) {
    Linker(scene, written, folder, loader).run();
}

}  // namespace brasa::scene

// libFuzzer targets for the parsers behind `brasa sprite` and `brasa project`. BRASA_FUZZ names the one to run.
// Each may refuse its input with an Error. Anything else that it throws, or a broken promise, is a fault.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>

#include "export/sheet/volume_spec.hpp"
#include "formats/image/palette.hpp"
#include "formats/model/model_readers.hpp"
#include "scene/text.hpp"
#include "scene/toml_editor.hpp"
#include "scene/toml_reader.hpp"

namespace brasa::fuzz {
namespace {

void require(bool promise) {
    if (!promise) std::abort();
}

void palette(std::string_view bytes) {
    const size_t count = formats::decode_palette("a", bytes).size();
    require(count >= 1 && count <= formats::max_palette_colours);
}

void volume_spec(std::string_view text) {
    const sheet::VolumeSpec spec = sheet::parse_volume_spec(text);
    require(!spec.source.empty() && text.starts_with(spec.source) && text.ends_with(spec.bone));
    require(spec.size.size() != 2 && spec.size.size() <= 3 && spec.position.size() % 3 == 0);
    require(std::ranges::all_of(spec.size, [](double side) { return side > 0 && std::isfinite(side); }));
}

using Leaves = std::map<scene::KeyPath, std::string>;

std::string text_of(const scene::Value& value) {
    std::string text = fmt::format("{} {} {} {}", static_cast<int>(value.type), value.key, value.number, value.text);
    for (const scene::Value& item : value.items) text += '(' + text_of(item) + ')';
    return text;
}

/// `paths` gets those of tables too.
void gather(const scene::Value& table, scene::KeyPath path, Leaves& leaves, std::vector<scene::KeyPath>& paths) {
    path.emplace_back();
    for (const scene::Value& item : table.items) {
        path.back() = item.key;
        // A scene has no lists of tables, and the editor does not write into one.
        const bool lists_tables = item.type == scene::Value::Type::list && !item.items.empty() &&
                                  item.items[0].type == scene::Value::Type::table;
        if (!lists_tables) paths.push_back(path);
        if (item.type != scene::Value::Type::table) {
            leaves[path] = text_of(item);
            continue;
        }
        paths.push_back(path);
        paths.back().emplace_back("fresh");
        gather(item, path, leaves, paths);
    }
}

/// Setting any key, old or new, changes that value and no other.
void toml_editor(std::string_view bytes) {
    const scene::Place place = scene::Place::in("a");
    const std::string text = scene::decode_text(bytes, "a");
    Leaves wanted;
    std::vector<scene::KeyPath> paths;
    gather(scene::parse_toml(text, place), {}, wanted, paths);
    if (paths.empty()) return;
    const scene::KeyPath path = paths[std::hash<std::string>()(text) % paths.size()];
    if (path.size() > 4) return;
    std::erase_if(wanted, [&](const auto& leaf) {
        return leaf.first.size() >= path.size() && std::equal(path.begin(), path.end(), leaf.first.begin());
    });
    wanted[path] = text_of({.type = scene::Value::Type::number, .key = path.back(), .number = 7});
    Leaves found;
    try {
        gather(scene::parse_toml(scene::set_toml_value(text, path, "7"), place), {}, found, paths);
    } catch (const Error&) {
        std::abort();
    }
    require(found == wanted);
}

void check_appearance(const formats::Model& model) {
    const formats::Appearance& look = model.appearance;
    require(look.uvs.size() == model.indices.size() &&
            (look.colours.empty() || look.colours.size() == look.uvs.size()));
    require(look.normals.size() == look.uvs.size() &&
            (look.emission_uvs.empty() || look.emission_uvs.size() == look.uvs.size()));
    uint32_t triangles = 0;
    for (const formats::Surface& surface : look.surfaces) {
        require(surface.first_triangle == triangles && surface.material < std::ssize(look.materials));
        triangles += surface.triangle_count;
    }
    require(3 * size_t{triangles} == model.indices.size());
    for (const formats::Material& material : look.materials) {
        for (const formats::TextureMap& map : {material.colour_map, material.alpha_map, material.emission_map}) {
            require(map.texture < std::ssize(look.textures));
        }
    }
}

/// The input is its own material library too.
void obj(std::string_view text) {
    std::ofstream("a.mtl", std::ios::binary) << text;
    check_appearance(formats::read_obj("a.obj", text, formats::ModelContent::shape_and_appearance));
}

void gltf(std::string_view bytes) {
    check_appearance(formats::read_gltf("a.gltf", std::string(bytes), formats::ModelContent::shape_and_appearance));
}

auto chosen_target() {
    const std::map<std::string, void (*)(std::string_view)> targets{
        {"palette", palette}, {"volume_spec", volume_spec}, {"toml_editor", toml_editor}, {"obj", obj}, {"gltf", gltf}};
    const char* name = std::getenv("BRASA_FUZZ");
    return targets.at(name != nullptr ? name : "");
}

}  // namespace
}  // namespace brasa::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    static const auto target = brasa::fuzz::chosen_target();
    try {
        target({reinterpret_cast<const char*>(bytes), size});
    } catch (const brasa::Error&) {
        return 0;
    }
    return 0;
}

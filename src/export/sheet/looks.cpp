#include "export/sheet/looks.hpp"

#include <algorithm>
#include <cmath>

#include "formats/image/palette.hpp"
#include "scene/colour.hpp"
#include "scene/evaluate.hpp"
#include "scene/links.hpp"
#include "scene/text.hpp"

namespace brasa::sheet {
namespace {

/// An orthographic camera sets the pitch and the view. A perspective one is ignored.
void follow_camera(const scene::Scene& scene, sprite::Style& style) {
    const scene::Node& node = scene.nodes[scene::Scene::camera_node];
    const auto camera = std::get<brasa_camera_def>(scene::evaluate(scene, 0)[scene::Scene::camera_node].record);
    if (camera.projection != BRASA_PROJECTION_ORTHOGRAPHIC) return;
    const glm::dvec3 back = scene::load_vector(camera.position) - scene::load_vector(camera.target);
    if (!scene.sprite_node().gives("pitch")) {
        style.pitch = static_cast<float>(glm::degrees(std::atan2(back.y, std::hypot(back.x, back.z))));
    }
    if (node.gives("height")) style.view = {scene::load_vector(camera.target), camera.height};
}

/// The mist gets a soft edge and a pale blue by default. Solid and white, it would look like a cloud.
bool is_built_in_mist(const scene::Node& node) {
    return node.is<scene::VolumeSettings>() && scene::to_text(*node.written.find("source"), "source") == "mist";
}

std::vector<sprite::Rgb> ramp_under(const scene::Node& node, const char* key) {
    constexpr const char* wanted = R"(a list of two or more colours, each "#rrggbb")";
    const scene::Value* given = node.written.find(key);
    std::vector<sprite::Rgb> ramp;
    if (given == nullptr) return ramp;
    for (const scene::Value& item : scene::to_list(*given, key, wanted)) {
        const auto colour = scene::parse_colour(scene::trim(scene::to_text(item, key)));
        if (!colour) scene::refuse_type(item, key, wanted);
        const std::array<float, 3> linear{static_cast<float>((*colour)[0]), static_cast<float>((*colour)[1]),
                                          static_cast<float>((*colour)[2])};
        ramp.push_back(paint_of(linear));
    }
    if (ramp.size() < 2) scene::refuse_type(*given, key, wanted);
    return ramp;
}

}  // namespace

sprite::Style style_of(const scene::Scene& scene) {
    const scene::Node& node = scene.sprite_node();
    const auto& keys = std::get<scene::SpriteSettings>(node.record);
    sprite::Style style{.size = {keys.width > 0 ? keys.width : keys.size, keys.size},
                        .directions = keys.directions,
                        .pitch = keys.pitch,
                        .pixels_per_metre = keys.pixels_per_metre,
                        .light = scene::load_vector(keys.light.data()),
                        .bands = keys.bands,
                        .outline = keys.outline != 0,
                        .inner_lines = keys.inner_lines != 0,
                        .clean_up = keys.clean_up != 0};
    follow_camera(scene, style);
    if (const scene::Value* palette = node.written.find("palette")) {
        const std::filesystem::path path = scene::path_named_by(*palette, scene.folder);
        try {
            style.palette = formats::read_palette(path);
        } catch (const Error& error) {
            scene::refuse_because(palette->place, error.what());
        }
    }
    return style;
}

sprite::VolumeLook look_of(const scene::Node& node, const scene::SpriteLook& keys, const sprite::Style& style) {
    sprite::VolumeLook look{keys.thickness, keys.soft_edge,         keys.self_shadow,   keys.glow_at,
                            keys.samples,   keys.anti_flicker != 0, keys.in_front != 0, keys.licks};
    const scene::Value* bone = node.written.find("bone");
    look.peeks =
        bone != nullptr && scene::lower_case(bone->text).find("hand") != std::string::npos && !node.gives("in_front");
    const bool is_drawn = node.volume.voxels && node.volume.voxels->facts().loops.has_value();
    // The built-ins are drawn frame by frame, and an average would blur their flashes.
    if (is_drawn && !node.gives("anti_flicker")) look.anti_flicker = false;
    if (node.volume.voxels && !is_drawn && !node.gives("licks")) look.licks = 0.35F;
    if (is_built_in_mist(node) && !node.gives("soft_edge")) {
        look.soft_edge = std::clamp(static_cast<float>(style.size.y) / 14, 2.F, 8.F);
    }
    return look;
}

sprite::Rgb smoke_paint(std::span<const float, 3> albedo) {
    constexpr glm::vec3 cool_tint{0, 0.002F, -0.016F};  // a neutral grey looks dead beside fire
    glm::vec3 lab = sprite::to_oklab(paint_of(albedo));
    lab.x = std::lerp(0.26F, 0.86F, std::max(lab.x, 0.35F));
    return sprite::from_oklab(lab + cool_tint);
}

std::optional<sprite::Rgb> flame_paint(const brasa_ramp& ramp) {
    std::optional<glm::vec3> best;
    const auto vividness = [](const glm::vec3& lab) { return lab.x * lab.x * std::hypot(lab.y, lab.z); };
    for (const brasa_ramp_stop& stop : std::span(ramp.stops).first(static_cast<size_t>(ramp.count))) {
        const glm::vec3 lab = sprite::to_oklab(paint_of(stop.colour));
        if (!best || vividness(lab) > vividness(*best)) best = lab;
    }
    if (!best) return std::nullopt;
    best->x = std::clamp(best->x, 0.66F, 0.78F);
    return sprite::from_oklab(*best);
}

void apply_written_colours(const scene::Node& node, const scene::SpriteLook& look, sprite::Volume& volume) {
    if (is_built_in_mist(node) && !node.gives("smoke_colour")) volume.colour = {184, 198, 220};
    if (node.gives("colour")) volume.colour = paint_of(look.colour);
    if (node.gives("hot_colour")) volume.hot_colour = paint_of(look.hot_colour);
    volume.ramp = ramp_under(node, "ramp");
    volume.hot_ramp = ramp_under(node, "hot_ramp");
}

}  // namespace brasa::sheet

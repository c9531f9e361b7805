#include "export/flipbook/packing.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "formats/words.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::flipbook {
namespace {

std::vector<Channel> known_channels(Engine engine) {
    return {{"colour.r", colour_layer, 0},
            {"colour.g", colour_layer, 1},
            {"colour.b", colour_layer, 2},
            {"alpha", colour_layer, 3},
            {"emission.r", emission_layer, 0},
            {"emission.g", emission_layer, 1},
            {"emission.b", emission_layer, 2},
            {"emission", emission_layer, 3},
            {"right", six_way_a_layer, 0},
            {"top", six_way_a_layer, 1},
            {"back", six_way_a_layer, 2},
            {"opacity", six_way_a_layer, 3},
            {"left", six_way_b_layer, 0},
            {"bottom", six_way_b_layer, 1},
            {"front", six_way_b_layer, 2},
            {"normal.x", surface_layer, 0, 0.5F, 0.5F},
            {"normal.y", surface_layer, 1, normals_point_up(engine) ? 0.5F : -0.5F, 0.5F},
            {"normal.z", surface_layer, 2, 0.5F, 0.5F},
            {"depth", surface_layer, 3},
            {"thickness", thickness_layer, 0},
            {"motion.x", motion_layer, 0, 0.5F, 0.5F},
            {"motion.y", motion_layer, 1, motion_points_up(engine) ? 0.5F : -0.5F, 0.5F},
            {"0", colour_layer, 3, 0, 0},
            {"1", colour_layer, 3, 0, 1}};
}

template <typename... Args>
[[noreturn]] void refuse(std::string_view pack, fmt::format_string<Args...> cause, Args&&... args) {
    fail(BRASA_ERROR_ARGUMENT, "--pack {}: {}", scene::quote(pack), fmt::format(cause, std::forward<Args>(args)...));
}

Channel find_channel(std::string_view pack, std::string_view text, Engine engine) {
    const std::string written = scene::lower_case(text);
    const bool inverts = written.starts_with("1-");
    std::string name(scene::trim(std::string_view(written).substr(inverts ? 2 : 0)));
    if (name.starts_with("color.")) name = fmt::format("colour{}", name.substr(5));
    std::vector<std::string> names;
    for (const Channel& known : known_channels(engine)) {
        if (known.name == name && !inverts) return known;
        if (known.name == name) return {"1-" + name, known.layer, known.component, -known.scale, 1 - known.bias};
        names.push_back(known.name);
    }
    refuse(pack, "unknown channel {}; {}", scene::quote(name), scene::suggest(name, names, "channels"));
}

Encoding encoding_for(const Packing& packing, const Options& options) {
    if (options.format == Format::exr) return Encoding::half;
    const bool is_light = std::ranges::any_of(std::span(packing.channels).first(3), [](const Channel& channel) {
        return channel.layer <= emission_layer && channel.component < 3;
    });
    // Eight bits cannot hold the 0.5 that stands for no motion, and would make steps of a smooth depth.
    const bool is_fine = packing.name == "depth" || packing.name == "thickness" ||
                         std::ranges::count(packing.channels, motion_layer, &Channel::layer) > 0;
    // Godot keeps only 8 bits of any PNG.
    if (is_fine && options.engine == Engine::godot) return Encoding::half;
    if (!is_fine && options.format != Format::png16) return is_light ? Encoding::srgb8 : Encoding::linear8;
    // Unreal reads every 16-bit PNG as linear.
    return is_light && options.engine != Engine::unreal ? Encoding::srgb16 : Encoding::linear16;
}

bool is_name_letter(char letter) {
    return static_cast<unsigned char>(letter) >= 0x80 || letter == '_' || letter == '-' ||
           std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

Packing parse_packing(std::string_view pack, const Options& options) {
    const size_t equals = pack.find('=');
    const auto commas = std::ranges::count(pack, ',');
    if (equals == std::string_view::npos || commas < 2 || commas > 3) {
        refuse(pack, "expected NAME=R,G,B or NAME=R,G,B,A, such as mask=alpha,emission,depth");
    }
    Packing packing{.name = std::string(scene::trim(pack.substr(0, equals)))};
    if (packing.name.empty() || !std::ranges::all_of(packing.name, is_name_letter)) {
        refuse(pack, "its name goes into a file's, so it takes only letters, digits, _ and -");
    }
    std::vector<std::string_view> names = formats::split(pack.substr(equals + 1), ',');
    names.resize(packing.channels.size(), "1");
    for (size_t i = 0; i < names.size(); ++i) packing.channels[i] = find_channel(pack, names[i], options.engine);
    packing.encoding = encoding_for(packing, options);
    return packing;
}

}  // namespace

std::vector<Packing> packings_for(const Options& options) {
    const std::array<std::pair<bool, const char*>, 8> usual{
        {{true, "colour=colour.r,colour.g,colour.b,alpha"},
         {options.emission || options.six_way, "emission=emission.r,emission.g,emission.b"},
         {options.normals, "normals=normal.x,normal.y,normal.z"},
         {options.depth, "depth=depth,depth,depth"},
         {options.thickness, "thickness=thickness,thickness,thickness"},
         {options.motion, "motion=motion.x,motion.y,0"},
         {options.six_way, "sixway_a=right,top,back,opacity"},
         {options.six_way, "sixway_b=left,bottom,front,emission"}}};
    std::vector<Packing> packings;
    std::vector<std::string> taken{"contact"};
    for (const auto& [wanted, pack] : usual) {
        Packing packing = parse_packing(pack, options);
        // A pack may take the name of a map that came later, unless that is asked for.
        if (wanted || packing.name != "thickness") taken.push_back(packing.name);
        if (wanted) packings.push_back(std::move(packing));
    }
    for (const std::string& pack : options.packs) {
        packings.push_back(parse_packing(pack, options));
        // Some file systems take no heed of case.
        const std::string name = scene::lower_case(packings.back().name);
        if (std::ranges::count(taken, name) > 0) refuse(pack, "the name {} is taken", scene::quote(name));
        taken.push_back(name);
    }
    return packings;
}

Layers layers_of(std::span<const Packing> packings) {
    Layers layers;
    for (const Packing& packing : packings) {
        for (const Channel& channel : packing.channels) layers.set(channel.layer);
    }
    // The six share a scale, which should not depend on how they are packed.
    if (layers[six_way_a_layer] || layers[six_way_b_layer]) layers.set(six_way_a_layer).set(six_way_b_layer);
    return layers;
}

}  // namespace brasa::flipbook

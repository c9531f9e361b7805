#include "formats/vdb/vdb_look.hpp"

#include <algorithm>
#include <cmath>

#include "base/param.hpp"
#include "formats/vdb/voxel_filter.hpp"
#include "formats/words.hpp"

namespace brasa::formats {
namespace {

using scene::Role;
using Derived = VdbLook::Derived;

constexpr double room_temperature = 293;
constexpr double usual_temperature = 2000;

// Along a typical ray through the fullest frame.
constexpr double depth_of_smoke = 4, depth_of_smoke_in_fire = 1.5;
constexpr double light_of_fire = 2.2;

/// The renderer's light per metre from a full flame at 1500 K.
constexpr double flame_light = 30;

/// The range of one kind of grid, over the whole sequence.
struct Extent {
    bool has_grid = false;
    double floor = 0;
    double peak = 0;    ///< above the floor; 0 if it is empty
    double mean = 0;    ///< the typical value, as a share of the peak
    double column = 0;  ///< its integral along a typical ray, over the peak
    double voxel = 0;   ///< a voxel's length along that ray
};

Extent extent_of(std::span<const FileSurvey> files, Role role) {
    Extent extent;
    double top = std::numeric_limits<double>::lowest();
    const GridSurvey* fullest = nullptr;
    for (const FileSurvey& file : files) {
        for (const GridSurvey& grid : file.grids) {
            if (grid.role != role) continue;
            extent.has_grid = true;
            if (grid.peak == 0) continue;
            extent.floor = fullest == nullptr ? grid.background : std::max(extent.floor, grid.background);
            top = std::max(top, grid.background + grid.peak);
            if (fullest == nullptr || grid.sum > fullest->sum) fullest = &grid;
        }
    }
    if (fullest == nullptr || top <= extent.floor || fullest->column == 0) return extent;
    extent.peak = top - extent.floor;
    extent.mean = fullest->mean / extent.peak;
    extent.column = fullest->column / extent.peak;
    extent.voxel = glm::length(fullest->index_to_world[0]);
    return extent;
}

ValueScale scale_of(const Extent& extent, float ceiling) {
    const double gain = extent.peak > 0 ? std::min(1 / extent.peak, 1e37) : 0;
    return {static_cast<float>(extent.floor), static_cast<float>(gain), ceiling};
}

/// The heat of flames that have no temperature of their own.
float heat_of_flame(float flame) {
    return 0.45F + 0.55F * std::sqrt(std::min(flame, 1.0F));
}

float flame_of_heat(float heat) {
    return heat * glm::smoothstep(0.1F, 0.5F, heat);
}

const brasa_param* find_param(brasa_kind kind, std::string_view name) {
    for (uint32_t i = 0; const brasa_param* param = brasa_get_param(kind, i); ++i) {
        if (name == param->name) return param;
    }
    return nullptr;
}

/// Calls `visit(gas's, volume's)` for each parameter of a look.
template <typename Visit>
void for_each_look_param(const Visit& visit) {
    for (uint32_t i = 0; const brasa_param* own = brasa_get_param(BRASA_KIND_VOLUME, i); ++i) {
        const brasa_param* of_gas = find_param(BRASA_KIND_GAS, own->name);
        if (of_gas != nullptr && own->offset >= offsetof(brasa_volume_def, brightness)) visit(*of_gas, *own);
    }
}

std::vector<float> numbers_under(const VdbMetadata& metadata, std::string_view key) {
    const auto entry = metadata.find(fmt::format("brasa/{}", key));
    std::vector<float> numbers;
    if (entry == metadata.end()) return numbers;
    for (const std::string_view word : split(entry->second, ' ')) {
        if (!parse_number(word, numbers.emplace_back()) || !(std::abs(numbers.back()) < 1e9)) return {};
    }
    return numbers;
}

void store_param(const brasa_param& param, std::span<const float> numbers, brasa_volume_def& def) {
    if (param.type != BRASA_PARAM_RAMP) {
        if (numbers.size() != param::components(param)) return;
        for (size_t i = 0; i < numbers.size(); ++i) param::write(param, &def, i, numbers[i]);
        return;
    }
    brasa_ramp ramp{};
    for (; numbers.size() >= 4 && ramp.count < BRASA_MAX_RAMP_STOPS; numbers = numbers.subspan(4)) {
        ramp.stops[ramp.count++] = {numbers[0], {numbers[1], numbers[2], numbers[3]}};
    }
    std::memcpy(reinterpret_cast<std::byte*>(&def) + param.offset, &ramp, sizeof ramp);
}

void take_if_valid(const brasa_param& param, const VdbMetadata& metadata, brasa_volume_def& def) {
    brasa_volume_def changed = def;
    store_param(param, numbers_under(metadata, param.name), changed);
    if (brasa_check_def(BRASA_KIND_VOLUME, &changed) == BRASA_OK) def = changed;
}

/// A level set that flows is a liquid, and any other a solid.
void choose_surface(std::span<const FileSurvey> files, const Extent& inside, VdbLook& look) {
    const FileSurvey& first = files.front();
    const bool is_bake = first.writer.program == VdbWriter::Program::brasa;
    look.def.solid = 1;
    look.def.liquid = is_bake || std::ranges::any_of(files, &FileSurvey::flows) ? 1 : 0;
    std::ranges::fill(look.def.smoke_colour, 0.6F);
    if (!is_bake && inside.column > 0) look.def.clarity = static_cast<float>(inside.column);
    for (const char* key : {"liquid_colour", "clarity", "cloudiness"}) {
        take_if_valid(*find_param(BRASA_KIND_VOLUME, key), first.look, look.def);
    }
    if (look.def.liquid != 0 && is_bake) look.scales[static_cast<size_t>(Role::flame)] = {0, 1, 4};
}

/// The gas's look, and where that is absent or out of range, a default gas's.
void take_baked_look(const VdbMetadata& metadata, const Extent& smoke, const Extent& heat, VdbLook& look) {
    const brasa_gas_def gas = brasa_default_gas_def();
    for_each_look_param([&](const brasa_param& of_gas, const brasa_param& own) {
        for (size_t i = 0; i < param::components(own); ++i)
            param::write(own, &look.def, i, param::read(of_gas, &gas, i));
        take_if_valid(own, metadata, look.def);
    });
    const std::vector<float> ambient = numbers_under(metadata, "ambient_temperature");
    const double hottest = (ambient.empty() ? room_temperature : ambient[0]) + 1000 * heat.peak;
    look.def.temperature = static_cast<float>(std::clamp(hottest, 0.0, 20000.0));
    look.def.extinction *= static_cast<float>(smoke.peak > 0 ? smoke.peak : 1);
    look.scales[static_cast<size_t>(Role::flame)] = {0, 1, 100};  // flame_edge is in the gas's own units
}

void choose_fire(const Extent& smoke, const Extent& heat, const Extent& flame, VdbLook& look) {
    // A heat grid in kelvin keeps its temperatures, unless they are too low to glow and it is meant to be seen as fire.
    const double hottest = heat.floor + heat.peak;
    const bool kelvin = heat.floor > 200 && hottest < 10000;
    const bool true_heat = kelvin && (hottest > 1000 || (smoke.peak > 0 && flame.peak == 0));
    const double temperature = true_heat ? hottest : usual_temperature;
    look.def.temperature = static_cast<float>(temperature);
    look.def.smoke_glow = 0;  // a file's smoke and heat are in no known proportion

    double column = flame.column, typical_heat = heat.mean;
    if (flame.peak > 0) {
        look.derived = heat.peak > 0 ? Derived::heat_under_flame : Derived::heat_from_flame;
        if (heat.peak == 0) typical_heat = heat_of_flame(static_cast<float>(flame.mean));
        const double thickness = flame.column / flame.mean;
        if (heat.peak > 0 && thickness < 8 * flame.voxel && heat.column / heat.mean > 3 * thickness) {
            look.glow_in_shell = static_cast<float>(0.3 * flame.column / heat.column);
        }
    } else if (heat.peak > 0 && (!flame.has_grid || smoke.peak == 0)) {  // else it is warm smoke
        look.derived = Derived::flame_from_heat;
        column = heat.column;
    } else {
        return;
    }
    const double typical = room_temperature + std::max(typical_heat, 0.6) * (temperature - room_temperature);
    const double glow = std::pow(std::max(typical, 1100.0) / 1500, 4);
    look.def.brightness = static_cast<float>(std::min(light_of_fire / (flame_light * glow * column), 1e30));
}

}  // namespace

void VdbLook::derive_fields(VoxelCanvas& canvas) const {
    const bool from_heat = derived == Derived::flame_from_heat;
    if (derived == Derived::nothing || !canvas.has(from_heat ? voxels::heat : voxels::flame)) return;
    for (size_t tile = 0; tile < canvas.tile_count(); ++tile) {
        const std::span<float> heat = canvas.values(tile, voxels::heat), flame = canvas.values(tile, voxels::flame);
        if (from_heat) {
            std::ranges::transform(heat, flame.begin(), flame_of_heat);
            continue;
        }
        // Flames must glow, however cool the heat grid is where they are.
        const float share = derived == Derived::heat_from_flame ? 1 : 0.8F;
        for (size_t i = 0; i < heat.size(); ++i) {
            const float own = flame[i];
            flame[i] += glow_in_shell * flame_of_heat(heat[i]);
            heat[i] = std::max(heat[i], share * heat_of_flame(own) * std::min(20 * own, 1.0F));
        }
    }
}

VdbLook choose_look(std::span<const FileSurvey> files) {
    const Extent smoke = extent_of(files, Role::density);
    const Extent heat = extent_of(files, Role::heat);
    const Extent flame = extent_of(files, Role::flame);
    VdbLook look{.scales = {scale_of(smoke, 100), scale_of(heat, 1.5), scale_of(flame, 4)},
                 .def = brasa_default_volume_def(),
                 .density_unit = smoke.peak > 0 ? smoke.peak : 1};
    const bool is_level_set = std::ranges::any_of(files, &FileSurvey::solid);
    if (is_level_set) choose_surface(files, smoke, look);
    if (look.def.liquid != 0) return look;
    if (files.front().writer.program == VdbWriter::Program::brasa) {
        take_baked_look(files.front().look, smoke, heat, look);
        return look;
    }
    choose_fire(smoke, heat, flame, look);
    const bool burns = look.derived != Derived::nothing;
    if (is_level_set) return look;
    if (!burns) std::ranges::fill(look.def.smoke_colour, 0.8F);
    if (smoke.peak > 0) {
        const double depth = burns ? depth_of_smoke_in_fire : depth_of_smoke;
        look.def.extinction = static_cast<float>(std::min(depth / smoke.column, 1e30));
    }
    return look;
}

VdbMetadata look_metadata(const brasa_gas_def& gas, float ambient_temperature) {
    VdbMetadata metadata{{"brasa/ambient_temperature", fmt::format("{}", ambient_temperature)}};
    for_each_look_param([&](const brasa_param& param, const brasa_param& /*own*/) {
        std::vector<float> numbers;
        if (param.type == BRASA_PARAM_RAMP) {
            brasa_ramp ramp;
            std::memcpy(&ramp, reinterpret_cast<const std::byte*>(&gas) + param.offset, sizeof ramp);
            for (const brasa_ramp_stop& stop : std::span(ramp.stops).first(static_cast<size_t>(ramp.count))) {
                numbers.insert(numbers.end(), {stop.place, stop.colour[0], stop.colour[1], stop.colour[2]});
            }
        } else {
            for (size_t i = 0; i < param::components(param); ++i) {
                numbers.push_back(static_cast<float>(param::read(param, &gas, i)));
            }
        }
        if (!numbers.empty())
            metadata[fmt::format("brasa/{}", param.name)] = fmt::format("{}", fmt::join(numbers, " "));
    });
    return metadata;
}

VdbMetadata look_metadata(const brasa_liquid_def& liquid) {
    return {{"brasa/liquid_colour", fmt::format("{}", fmt::join(liquid.colour, " "))},
            {"brasa/clarity", fmt::format("{}", liquid.clarity)},
            {"brasa/cloudiness", fmt::format("{}", liquid.cloudiness)}};
}

double units_per_metre(const FileSurvey& file) {
    const std::vector<float> scale = numbers_under(file.look, "units_per_metre");
    return scale.size() == 1 && scale[0] > 1e-6F ? scale[0] : 1;
}

}  // namespace brasa::formats

#include "formats/vdb/vdb_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/words.hpp"
#include "scene/names.hpp"

namespace brasa::formats {
namespace {

using scene::Role;
using Names = std::initializer_list<std::string_view>;

bool holds_any(std::string_view text, Names parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string::npos; });
}

bool holds_vectors(Role role) {
    return role == Role::velocity || role == Role::colour;
}

bool is_level_set(const VdbGridInfo& grid) {
    return grid.grid_class == "level set";
}

/// A solver's working grids, which no guess should draw.
bool is_working_grid(std::string_view name) {
    return holds_any(name, {"shadow", "pressure", "divergence", "fuel", "react", "color", "colour", "emission", "vel",
                            "flag", "mask", "rest", "obstacle", "collision", "inflow", "phi_out", "previous"}) ||
           (name.size() == 3 && name.starts_with('v') && (name[1] == '.' || name[1] == '_'));
}

/// Whether a grid with no class is a signed distance. Unless its name says so, its values must change across zero by
/// one voxel for each voxel, in the file's units or in voxels.
bool is_distance_field(VdbReader& reader, size_t index) {
    const VdbGridInfo& grid = reader.grids()[index];
    if (grid.grid_class == "fog volume" || !grid.problem.empty()) return false;
    const std::string name = lower_case(grid.name);
    const bool has_band = grid.background.x > 0;
    const bool is_named = holds_any(name, {"surface", "sdf", "phi", "distance", "levelset", "level_set"});
    if (is_named && has_band) return true;
    if (!is_named && !has_band && holds_any(name, {"dens", "smoke", "fog"})) return false;

    size_t crossings = 0, in_units = 0, in_voxels = 0;
    const auto is_one = [](double slope) { return slope > 0.7 && slope < 1.3; };
    const auto measure = [&](const VdbLeaf& leaf) {
        leaf.for_each_crossing([&](const glm::dvec3& change) {
            ++crossings;
            in_units += is_one(glm::length(change / grid.voxel_size)) ? 1 : 0;
            in_voxels += is_one(glm::length(change)) ? 1 : 0;
        });
    };
    reader.read(index, {measure, [](const VdbTile& /*tile*/) {}});
    return crossings > 0 && (is_named || 4 * std::max(in_units, in_voxels) >= 3 * crossings);
}

class Chooser {
public:
    Chooser(const std::vector<VdbGridInfo>& grids, const scene::VolumeRequest& request)
        : grids_(grids), request_(request), taken_(grids.size()) {
        for (const VdbGridInfo& grid : grids) names_.push_back(lower_case(grid.name));
    }

    GridChoice run() {
        for (const Role role : {Role::density, Role::heat, Role::flame, Role::velocity, Role::colour})
            follow_request(role);
        by_name(Role::density, {"density", "smoke", "fog", "d"});
        by_name(Role::heat, {"temperature", "heat", "temp"});
        by_name(Role::flame, {"flame", "flames", "fire"});
        for (const char* name : {"velocity", "vel", "v"}) {
            if (is_open(Role::velocity)) take(Role::velocity, find_vectors(name));
        }
        if (is_open(Role::colour)) take(Role::colour, find_vectors("cd"));
        by_part(Role::density, {"dens", "smoke", "fog", "cloud", "soot"});
        by_part(Role::heat, {"temperature", "heat"});
        by_part(Role::flame, {"flame", "fire", "burn"});
        guess_density();

        std::vector<size_t>& density = choice_.grids[static_cast<size_t>(Role::density)];
        choice_.solid = !density.empty() && is_level_set(grids_[density.front()]);
        if (choice_.solid) density.resize(1);  // distances do not add up
        if (choice_.solid && !has_fire()) by_name(Role::flame, {"foam", "whitewater"});
        const std::vector<size_t>& flame = choice_.of(Role::flame);
        choice_.foams = choice_.solid && !flame.empty() && holds_any(names_[flame.front()], {"foam", "whitewater"});
        if (choice_.why_empty.empty() && density.empty() && !has_fire()) {
            choice_.why_empty = "it has no density, heat or surface to draw; " + listing();
        }
        return std::move(choice_);
    }

private:
    [[nodiscard]] bool has_fire() const { return !choice_.of(Role::heat).empty() || !choice_.of(Role::flame).empty(); }

    [[nodiscard]] bool is_open(Role role) const {
        return !request_.grids[static_cast<size_t>(role)] && choice_.of(role).empty();
    }

    [[nodiscard]] bool is_scalar(size_t grid) const {
        return grids_[grid].encoding.components == 1 && grids_[grid].encoding.number != VdbEncoding::Number::points;
    }

    [[nodiscard]] bool may_guess(size_t grid) const {
        return !taken_[grid] && is_scalar(grid) && grids_[grid].problem.empty() && !is_working_grid(names_[grid]);
    }

    template <typename Fits>
    [[nodiscard]] std::vector<size_t> find(const Fits& fits) const {
        std::vector<size_t> found;
        for (size_t i = 0; i < grids_.size(); ++i) {
            if (fits(i)) found.push_back(i);
        }
        return found;
    }

    void take(Role role, const std::vector<size_t>& grids) {
        choice_.grids[static_cast<size_t>(role)] = grids;
        for (const size_t grid : grids) taken_[grid] = true;
    }

    /// The first grid that fits, and any others of the same name.
    template <typename Fits>
    void take_first(Role role, const Fits& fits) {
        if (!is_open(role)) return;
        std::vector<size_t> found = find(fits);
        if (found.empty()) return;
        const std::string& name = grids_[found.front()].name;
        std::erase_if(found, [&](size_t grid) { return grids_[grid].name != name; });
        take(role, found);
    }

    void by_name(Role role, Names names) {
        for (const std::string_view name : names) {
            take_first(role, [&](size_t grid) { return !taken_[grid] && is_scalar(grid) && names_[grid] == name; });
        }
    }

    void by_part(Role role, Names parts) {
        take_first(role, [&](size_t grid) {
            return may_guess(grid) && !is_level_set(grids_[grid]) && holds_any(names_[grid], parts);
        });
    }

    void guess_density() {
        // Beside a fire, a level set is a collider or a source.
        if (has_fire()) {
            return take_first(Role::density, [&](size_t grid) {
                return may_guess(grid) && grids_[grid].grid_class == "fog volume" &&
                       !holds_any(names_[grid], {"temp", "heat", "flame", "fire", "burn"});
            });
        }
        const auto is_fog = [&](size_t grid) { return may_guess(grid) && grids_[grid].grid_class == "fog volume"; };
        const auto is_surface = [&](size_t grid) { return may_guess(grid) && is_level_set(grids_[grid]); };
        by_name(Role::density, {"surface", "phi", "sdf"});
        take_first(Role::density, is_fog);
        take_first(Role::density, is_surface);
        take_first(Role::density, [&](size_t grid) { return may_guess(grid); });
        take_first(Role::density, [&](size_t grid) { return is_level_set(grids_[grid]); });
    }

    [[nodiscard]] std::vector<size_t> find_vectors(const std::string& name) const {
        const std::vector<size_t> vectors =
            find([&](size_t grid) { return grids_[grid].encoding.components == 3 && names_[grid] == name; });
        if (!vectors.empty()) return {vectors.front()};
        for (const char* separator : {".", "_", ""}) {
            std::vector<size_t> parts;
            for (const char axis : {'x', 'y', 'z'}) {
                const std::string wanted = name + separator + axis;
                const auto part = find([&](size_t grid) { return is_scalar(grid) && names_[grid] == wanted; });
                if (!part.empty()) parts.push_back(part.front());
            }
            if (parts.size() == 3) return parts;
        }
        return {};
    }

    /// Its own letter case is tried first, and NAME[N] is the Nth grid of that name, from 0.
    [[nodiscard]] std::vector<size_t> find_scalars(const std::string& name) const {
        std::vector<size_t> found = find([&](size_t grid) { return grids_[grid].name == name; });
        const std::string lower = lower_case(name);
        if (found.empty()) found = find([&](size_t grid) { return names_[grid] == lower; });
        std::map<std::string, int> seen;
        if (found.empty()) {
            found = find([&](size_t i) { return fmt::format("{}[{}]", names_[i], seen[names_[i]]++) == lower; });
        }
        std::erase_if(found, [&](size_t grid) { return grids_[grid].encoding.components != 1; });
        return found;
    }

    void follow_request(Role role) {
        const std::optional<std::string>& name = request_.grids[static_cast<size_t>(role)];
        if (!name || name->empty()) return;
        take(role, holds_vectors(role) ? find_vectors(lower_case(*name)) : find_scalars(*name));
        if (!choice_.of(role).empty()) return;
        choice_.why_empty =
            fmt::format("it has no {} grid {} for its {}; {}", holds_vectors(role) ? "vector" : "scalar",
                        scene::quote(*name), scene::role_names[static_cast<size_t>(role)], listing());
    }

    [[nodiscard]] std::string listing() const {
        constexpr size_t most_listed = 12;
        std::string text = grids_.size() == 1 ? "its only grid is " : "its grids are ";
        for (size_t i = 0; i < std::min(grids_.size(), most_listed); ++i) {
            const VdbGridInfo& grid = grids_[i];
            const std::string remark = !grid.problem.empty() ? grid.problem : is_scalar(i) ? "" : "vectors";
            text += (i == 0 ? "" : ", ") + scene::quote(grid.name) + (remark.empty() ? "" : " (" + remark + ')');
        }
        return grids_.size() > most_listed ? text + " and more" : text;
    }

    const std::vector<VdbGridInfo>& grids_;
    const scene::VolumeRequest& request_;
    std::vector<std::string> names_;  ///< in lower case
    std::vector<bool> taken_;
    GridChoice choice_;
};

std::string entry(const VdbMetadata& metadata, const std::string& name) {
    const auto found = metadata.find(name);
    return found == metadata.end() ? "" : lower_case(found->second);
}

VdbWriter guess_writer(const VdbMetadata& metadata, const std::vector<VdbGridInfo>& grids) {
    using Program = VdbWriter::Program;
    const std::string creator = entry(metadata, "creator");
    const auto grids_have = [&](const char* name) {
        return std::ranges::any_of(grids, [&](const VdbGridInfo& grid) { return grid.metadata.contains(name); });
    };
    if (creator == "brasa") return {Program::brasa, scene::Up::y, "guessed, as Brasa wrote it"};
    if (holds_any(creator, {"houdini"})) return {Program::houdini, scene::Up::y, "guessed, as Houdini wrote it"};
    if (holds_any(creator, {"blender"})) return {Program::blender, scene::Up::z, "guessed, as Blender wrote it"};
    if (grids_have("file_base_resolution")) {
        return {Program::mantaflow, scene::Up::z, "guessed, as its metadata is like Blender's"};
    }
    if (holds_any(creator, {"embergen"}) || (grids_have("simulation_time") && grids_have("timestep"))) {
        return {Program::embergen, scene::Up::z, "guessed, as its metadata is like EmberGen's"};
    }
    if (grids_have("_bifrost_volume_index")) {
        return {Program::bifrost, scene::Up::y, "guessed, as its metadata is like Bifrost's"};
    }
    return {};
}

}  // namespace

GridChoice choose_grids(VdbReader& reader, const scene::VolumeRequest& request) {
    GridChoice choice = Chooser(reader.grids(), request).run();
    const std::vector<size_t>& density = choice.of(Role::density);
    if (choice.solid || density.empty() || !is_distance_field(reader, density.front())) return choice;
    std::vector<VdbGridInfo> grids = reader.grids();
    grids[density.front()].grid_class = "level set";
    return Chooser(grids, request).run();
}

std::string describe_choice(const std::vector<VdbGridInfo>& grids, const GridChoice& choice, Role role) {
    const std::vector<size_t>& chosen = choice.of(role);
    if (chosen.empty()) return {};
    const char* what = scene::role_names[static_cast<size_t>(role)];
    if (role == Role::density && choice.solid) what = "a surface";
    if (role == Role::flame && choice.foams) what = "foam";
    std::string text = fmt::format("{} from {}", what, scene::quote(grids[chosen.front()].name));
    if (chosen.size() == 1) return text;
    if (!holds_vectors(role)) return fmt::format("{} ({} grids added up)", text, chosen.size());
    return fmt::format("{}, {} and {}", text, scene::quote(grids[chosen[1]].name), scene::quote(grids[chosen[2]].name));
}

VdbWriter find_writer(const VdbMetadata& metadata, const std::vector<VdbGridInfo>& grids) {
    VdbWriter writer = guess_writer(metadata, grids);
    std::string axis = entry(metadata, "up_axis");
    for (const VdbGridInfo& grid : grids) {
        if (axis.empty()) axis = entry(grid.metadata, "up_axis");
    }
    if (axis != "y" && axis != "z") return writer;
    return {writer.program, axis == "y" ? scene::Up::y : scene::Up::z, "as its up_axis metadata says"};
}

}  // namespace brasa::formats

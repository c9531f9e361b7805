// A volume from a file or a built-in shape, as a Loader supplies it. Using this header links nothing.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <glm/glm.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "brasa/brasa.h"

struct brasa_voxels;

namespace brasa::scene {

struct Bounds {
    glm::dvec3 low{std::numeric_limits<double>::max()};
    glm::dvec3 high{std::numeric_limits<double>::lowest()};

    static Bounds around(const glm::dvec3& centre, const glm::dvec3& half) { return {centre - half, centre + half}; }

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] glm::dvec3 centre() const { return (low + high) / 2.0; }
    [[nodiscard]] glm::dvec3 size() const { return high - low; }

    [[nodiscard]] std::array<glm::dvec3, 8> corners() const {
        std::array<glm::dvec3, 8> all{};
        for (unsigned i = 0; i < all.size(); ++i) all[i] = glm::mix(low, high, glm::bvec3(i & 1U, i & 2U, i & 4U));
        return all;
    }

    /// The box around its corners, once they are moved.
    [[nodiscard]] Bounds moved(const glm::dmat4& transform) const {
        Bounds result;
        if (empty()) return result;
        for (const glm::dvec3& corner : corners()) result.add(glm::dvec3(transform * glm::dvec4(corner, 1)));
        return result;
    }

    void add(const glm::dvec3& point) { add(Bounds{point, point}); }

    void add(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
};

enum class Up : int32_t { automatic, y, z };

/// What a grid stands for.
enum class Role : uint8_t { density, heat, flame, velocity, colour };
constexpr std::array<const char*, 5> role_names{"density", "heat", "flame", "velocity", "colour"};

constexpr std::array<const char*, 8> built_in_volumes{"puff",  "flame", "cloud", "mist",
                                                      "blast", "hit",   "dust",  "splash"};

struct VolumeRequest {
    std::string built_in;        ///< one of built_in_volumes, or empty for a file
    std::filesystem::path path;  ///< a VDB file; a numbered one starts a sequence, and #### finds the first number
    glm::dvec3 proportions{0};   ///< of a built-in's box; zeros for its own
    int voxels = 0;              ///< along the longest side. A file is never made finer. 0 chooses
    Up up = Up::automatic;
    std::array<std::optional<std::string>, role_names.size()> grids;  ///< by Role; "" for no grid
    bool with_velocity = false;
    int files = 0;  ///< how many to take; 0 for all
    int every = 1;
    int fade = 0;  ///< the last files that fade into the first ones
};

/// What holds for every frame. The volume's own space is the file's, turned so that Y is up.
struct VolumeFacts {
    int frames = 1;
    float fps = 0;              ///< 0 unless it has a pace of its own
    std::optional<bool> loops;  ///< if it was made to, or to play once
    glm::ivec3 size{1};         ///< every voxel lies from (0, 0, 0) up to this
    /// Voxel (i, j, k) fills the unit cube from that point. Unless the file is rotated, this only scales and shifts.
    glm::dmat4 voxel_to_own{1};
    Bounds box;                         ///< around all frames
    Bounds visible;                     ///< the same without faint traces
    bool stands = false;                ///< it has no place of its own, and stands on the origin at any size
    double density_unit = 1;            ///< the file's density where the frames' smoke is 1
    brasa_volume_def look{};            ///< shows it well at its own size
    std::vector<std::string> notes;     ///< the grids and the up axis that were chosen
    std::vector<std::string> warnings;  ///< missing frames and the like
};

class Volume {
public:
    Volume() = default;
    virtual ~Volume() = default;
    Volume(const Volume&) = delete;
    Volume& operator=(const Volume&) = delete;

    [[nodiscard]] virtual const VolumeFacts& facts() const = 0;

    using TileViewer = std::function<void(const brasa_voxels&)>;

    /// Lends `viewer` the tiles and fields of a frame, counted from 0. It may read a file. Each field is about 1 at its
    /// highest in the whole sequence, and a solid's surface is where smoke is 0.5.
    virtual void view_tiles(int index, const TileViewer& viewer) const = 0;
};

}  // namespace brasa::scene

// Voxels from a file or a built-in shape, as a Loader supplies them. Plain data: using it links nothing.
#pragma once

#include <array>
#include <filesystem>
#include <glm/glm.hpp>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "brasa/brasa.h"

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

/// One frame, laid out as brasa_voxels is. A field is empty, which means zeros, or holds every tile.
struct Voxels {
    static constexpr int tile_side = 16;
    static constexpr size_t tile_voxels = 4096;

    std::vector<glm::ivec3> tiles;  ///< counted in tiles
    std::vector<float> smoke;       ///< about 1 at its thickest in the whole sequence; a solid's surface is at 0.5
    std::vector<float> heat;        ///< likewise; 1 is the look's `temperature`
    std::vector<float> flame;       ///< likewise
    std::array<std::vector<float>, 3> velocity;  ///< along X, Y and Z of the volume's own space, per second

    /// One field as a whole box of VolumeFacts::size voxels, x fastest.
    [[nodiscard]] std::vector<float> dense(const std::vector<float>& field, const glm::ivec3& size) const {
        const glm::vec<3, size_t> sides(size);
        std::vector<float> box(sides.x * sides.y * sides.z);
        for (size_t i = 0; i < field.size(); ++i) {
            if (field[i] == 0) continue;
            const glm::vec<3, size_t> at(tiles[i / tile_voxels] * tile_side +
                                         glm::ivec3(i % 16, i / 16 % 16, i / 256 % 16));
            box[(at.z * sides.y + at.y) * sides.x + at.x] = field[i];
        }
        return box;
    }
};

enum class Up : int32_t { automatic, y, z };

/// What a grid stands for.
enum class Role : uint8_t { density, heat, flame, velocity };
constexpr std::array<const char*, 4> role_names{"density", "heat", "flame", "velocity"};

constexpr std::array<const char*, 4> built_in_volumes{"puff", "flame", "cloud", "mist"};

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
    glm::ivec3 size{1};  ///< every voxel lies from (0, 0, 0) up to this
    /// Voxel (i, j, k) fills the unit cube from that point. Unless the file is rotated, this only scales and shifts.
    glm::dmat4 voxel_to_own{1};
    Bounds box;                         ///< around all frames
    Bounds visible;                     ///< the same without faint traces
    bool stands = false;                ///< it has no place of its own, and stands on the origin at any size
    double density_unit = 1;            ///< the file's density where Voxels::smoke is 1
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

    /// From 0. It may read a file, and may be called from any thread.
    [[nodiscard]] virtual std::shared_ptr<const Voxels> frame(int index) const = 0;
};

}  // namespace brasa::scene

// Reads VDB and NanoVDB files without trusting them. A VDB file's voxels are streamed, so memory does not grow with a
// grid's values. It is written here because OpenVDB takes most cut-off files for whole ones, and can crash or hang on
// damaged ones.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <glm/glm.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace brasa::formats {

class VdbInput;

/// Every entry's name; the value only where it is text.
using VdbMetadata = std::map<std::string, std::string>;

/// How a tree is stored.
struct VdbEncoding {
    enum class Number : uint8_t { unknown, f16, f32, f64, i32, i64, boolean, mask, points };

    Number number = Number::unknown;
    size_t components = 1;
    bool half = false;        ///< f32 or f64 whose arrays are stored as half floats
    std::vector<int> levels;  ///< log2 of each node's side, from the root's children down to the leaves
    uint32_t compression = 0;
    uint64_t start = 0;       ///< in the file
    uint64_t end = 0;         ///< 0 in a stream, which does not say
    uint64_t nano_bytes = 0;  ///< of a NanoVDB grid, once it is unpacked

    [[nodiscard]] size_t number_bytes() const;
    [[nodiscard]] bool can_be_walked() const;
};

struct VdbGridInfo {
    std::string name;
    std::string type;        ///< "float", "vec3s", "int32" and so on
    std::string grid_class;  ///< "fog volume", "level set", "staggered" or "unknown"
    VdbMetadata metadata;
    glm::dmat4 index_to_world{1};  ///< an index names a voxel's centre
    glm::dvec3 voxel_size{1};
    glm::vec3 background{0};
    std::string problem;  ///< why it cannot be drawn, as in "it holds only points"; empty if it can
    VdbEncoding encoding;
};

/// 8^3 voxels, z fastest.
struct VdbLeaf {
    static constexpr int side = 8;
    static constexpr size_t voxels = 512;

    glm::ivec3 origin{};
    std::array<uint64_t, voxels / 64> active{};
    std::array<std::array<float, voxels>, 3> values{};  ///< by component; zeros for points

    [[nodiscard]] bool is_active(size_t i) const { return (active[i / 64] >> (i % 64) & 1U) != 0; }
    [[nodiscard]] glm::ivec3 voxel(size_t i) const { return origin + glm::ivec3(i / 64, i / 8 % 8, i % 8); }

    /// For each active voxel whose sign differs from the next one's along any axis, gives the change along each.
    template <typename Visit>
    void for_each_crossing(const Visit& visit) const {
        const std::array<float, voxels>& own = values[0];
        for (size_t i = 0; i < voxels; ++i) {
            if (!is_active(i) || i / 64 == 7 || i / 8 % 8 == 7 || i % 8 == 7) continue;
            const glm::dvec3 next(own[i + 64], own[i + 8], own[i + 1]);
            if (glm::lessThan(next, glm::dvec3(0)) != glm::bvec3(own[i] < 0)) visit(next - double{own[i]});
        }
    }
};

/// A cube of one value.
struct VdbTile {
    glm::ivec3 origin{};
    int side = 0;
    glm::vec3 value{};
    bool active = false;
};

struct VdbVisitor {
    std::function<void(const VdbLeaf&)> leaf;
    std::function<void(const VdbTile&)> tile;  ///< the active ones, and the negative ones that fill a level set
};

/// Every failure is "cannot read PATH: CAUSE".
class VdbReader {
public:
    /// Lists the grids, and refuses a file that is cut short or has none.
    explicit VdbReader(const std::filesystem::path& path);
    ~VdbReader();
    VdbReader(const VdbReader&) = delete;
    VdbReader& operator=(const VdbReader&) = delete;

    [[nodiscard]] const VdbMetadata& metadata() const { return metadata_; }
    [[nodiscard]] const std::vector<VdbGridInfo>& grids() const { return grids_; }

    /// For a grid whose encoding can be walked. Returns a problem that only its voxels show, or nothing.
    std::string read(size_t grid, const VdbVisitor& visitor);

    /// Like read(), but any problem of the grid is an error.
    void read_to_draw(size_t grid, const VdbVisitor& visitor);

private:
    std::unique_ptr<VdbInput> input_;
    VdbMetadata metadata_;
    std::vector<VdbGridInfo> grids_;
};

/// What a grid's active voxels hold. A tile counts once for each voxel that it covers.
struct VdbStatistics {
    uint64_t active_voxels = 0;
    uint64_t non_finite_voxels = 0;
    glm::ivec3 box_min{0}, box_max{0};  ///< inclusive; if there are active voxels
    bool has_values = false;            ///< finite ones; points have none
    glm::vec3 min{0}, max{0};
};

struct VdbGridFacts {
    VdbGridInfo info;
    std::optional<VdbStatistics> statistics;  ///< none for a kind of tree that cannot be walked
};

struct VdbFacts {
    VdbMetadata metadata;
    std::vector<VdbGridFacts> grids;
};

/// Reads every grid, also those that cannot be drawn.
VdbFacts inspect_vdb(const std::filesystem::path& path);

}  // namespace brasa::formats

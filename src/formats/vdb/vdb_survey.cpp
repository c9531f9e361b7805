#include "formats/vdb/vdb_survey.hpp"

#include <bit>
#include <climits>
#include <cmath>
#include <map>

namespace brasa::formats {
namespace {

using scene::Role;

/// Positive values, in bins a quarter of an octave wide. The threshold of "faint" is known only at the end, so each
/// bin has its own box.
class Histogram {
public:
    void add(const glm::ivec3& origin, int side, float value) {
        Bin& bin = bins_[std::bit_cast<uint32_t>(value) >> 21U];
        const double voxels = static_cast<double>(side) * side * side;
        bin.low = glm::min(bin.low, origin);
        bin.high = glm::max(bin.high, origin + (side - 1));
        bin.top = std::max(bin.top, value);
        bin.voxels += voxels;
        bin.sum += voxels * value;
    }

    /// The highest value but for outliers: up to a thousandth of the voxels, two octaves or more above the rest.
    [[nodiscard]] double peak() const {
        constexpr double outlier_share = 1e-3, outlier_gap = 4;
        double voxels = 0;
        for (const Bin& bin : bins_) voxels += bin.voxels;
        double highest = 0, last = 0, above = 0;
        for (auto bin = bins_.rbegin(); bin != bins_.rend() && above <= outlier_share * voxels; ++bin) {
            if (bin->voxels == 0) continue;
            if (highest == 0 || last > outlier_gap * bin->top) highest = bin->top;
            last = bin->top;
            above += bin->voxels;
        }
        return highest;
    }

    [[nodiscard]] scene::Bounds box_above(double threshold) const {
        scene::Bounds box;
        for (const Bin& bin : bins_) {
            if (bin.top > threshold) box.add({glm::dvec3(bin.low) - 0.5, glm::dvec3(bin.high) + 0.5});
        }
        return box;
    }

    /// Of values counted from `floor`, and held to `ceiling`.
    void integrate(double floor, double ceiling, GridSurvey& survey) const {
        const double voxel_volume = std::abs(glm::determinant(glm::dmat3(survey.index_to_world)));
        double squares = 0;
        for (const Bin& bin : bins_) {
            if (bin.voxels == 0) continue;
            const double mean = std::max(0.0, std::min(bin.sum / bin.voxels, ceiling) - floor);
            survey.sum += mean * bin.voxels * voxel_volume;
            squares += mean * mean * bin.voxels * voxel_volume;
        }
        if (squares == 0) return;
        survey.mean = squares / survey.sum;
        survey.column = survey.mean * std::cbrt(survey.sum / survey.mean);  // through an even cube with those sums
    }

private:
    struct Bin {
        glm::ivec3 low{INT_MAX}, high{INT_MIN};
        float top = 0;
        double voxels = 0, sum = 0;
    };

    std::vector<Bin> bins_ = std::vector<Bin>(1024);
};

/// The values summed along X, which is horizontal whichever axis is up. It shows how faint a thin shell of flame is,
/// which the histogram cannot.
class Projection {
public:
    using Sums = std::array<float, size_t{VdbLeaf::side} * VdbLeaf::side>;

    /// For an eighth of a cube's side in Y and Z each.
    Sums& at(const glm::ivec3& origin, int side) { return squares_[{side, origin.y, origin.z}]; }

    /// In voxels. Large tiles are counted apart from what lies before and behind them.
    [[nodiscard]] double typical_sum() const {
        double total = 0, weighted = 0;
        for (const auto& [place, sums] : squares_) {
            const double area = static_cast<double>(place[0]) * place[0];
            for (const double sum : sums) {
                total += area * sum;
                weighted += area * sum * sum;
            }
        }
        return total > 0 && std::isfinite(weighted) ? weighted / total : std::numeric_limits<double>::infinity();
    }

private:
    std::map<std::array<int, 3>, Sums> squares_;
};

class GridSurveyor {
public:
    GridSurveyor(const VdbGridInfo& grid, Role role, bool solid)
        : solid_(solid), survey_{.role = role, .index_to_world = grid.index_to_world} {
        if (role == Role::heat && std::isfinite(grid.background.x)) floor_ = grid.background.x;
    }

    void add_leaf(const VdbLeaf& leaf) {
        bool any = false;
        Projection::Sums& sums = projection_.at(leaf.origin, VdbLeaf::side);
        for (size_t i = 0; i < VdbLeaf::voxels; ++i) {
            if (!solid_ && !leaf.is_active(i)) continue;
            const float amount = add(leaf.voxel(i), 1, leaf.values[0][i]);
            sums[i % sums.size()] += amount;
            any = any || amount > 0;
        }
        if (solid_) measure_slope(leaf);
        survey_.leaves += any ? 1 : 0;
        survey_.covered += any ? VdbLeaf::voxels : 0;
    }

    void add_tile(const VdbTile& tile) {
        const float amount = solid_ || tile.active ? add(tile.origin, tile.side, tile.value.x) : 0;
        if (amount == 0) return;
        survey_.covered += std::pow(tile.side, 3);
        for (float& sum : projection_.at(tile.origin, tile.side)) sum += amount * static_cast<float>(tile.side);
    }

    GridSurvey finish() {
        constexpr double faint = 1.0 / 64, room_temperature = 293;
        const double peak = histogram_.peak();
        // Kelvin over a background of 0 still count from the temperature of air.
        const bool kelvin = survey_.role == Role::heat && floor_ == 0 && peak > 500 && peak < 10000;
        const double ambient = kelvin ? room_temperature : 0;
        survey_.background = floor_ + ambient;
        survey_.peak = std::max(0.0, peak - ambient);
        survey_.box = histogram_.box_above(ambient);
        survey_.visible = histogram_.box_above(ambient + faint * survey_.peak);
        histogram_.integrate(ambient, peak, survey_);
        // Outliers and an ambient temperature can only make the projection too high.
        survey_.column = std::min(survey_.column, projection_.typical_sum() * glm::length(survey_.index_to_world[0]));
        if (crossings_ > 0) survey_.slope /= crossings_;
        return survey_;
    }

private:
    /// Returns how much there is to draw.
    float add(const glm::ivec3& origin, int side, float value) {
        if (!std::isfinite(value)) survey_.non_finite += uint64_t{1} * side * side * side;
        float amount = solid_ ? static_cast<float>(value < 0) : value - floor_;
        const bool present = amount > 0;
        if (!present) return 0;
        // Infinity is a half float's overflow. It is drawn at the peak, and says nothing of where that is.
        if (std::isinf(amount)) amount = std::numeric_limits<float>::min();
        histogram_.add(origin, side, amount);
        return amount;
    }

    // A level set may be in the file's units, or in voxels.
    void measure_slope(const VdbLeaf& leaf) {
        leaf.for_each_crossing([&](const glm::dvec3& change) {
            const double slope = glm::length(change);
            if (!std::isfinite(slope)) return;
            survey_.slope += slope;
            ++crossings_;
        });
    }

    bool solid_;
    float floor_ = 0;
    GridSurvey survey_;
    Histogram histogram_;
    Projection projection_;
    double crossings_ = 0;
};

}  // namespace

FileSurvey survey_vdb(const std::filesystem::path& path, const scene::VolumeRequest& request) {
    VdbReader reader(path);
    const GridChoice choice = choose_grids(reader, request);
    FileSurvey survey{
        .writer = find_writer(reader.metadata(), reader.grids()), .solid = choice.solid, .why_empty = choice.why_empty};
    survey.flows = choice.foams || (!choice.of(Role::velocity).empty() && choice.of(Role::heat).empty() &&
                                    choice.of(Role::flame).empty());
    if (survey.writer.program == VdbWriter::Program::brasa) survey.look = reader.metadata();
    for (size_t role = 0; role < survey.choices.size(); ++role) {
        survey.choices[role] = describe_choice(reader.grids(), choice, static_cast<Role>(role));
    }
    for (const Role role : {Role::density, Role::heat, Role::flame}) {
        for (const size_t grid : choice.of(role)) {
            GridSurveyor surveyor(reader.grids()[grid], role, role == Role::density && choice.solid);
            reader.read_to_draw(grid, {[&](const VdbLeaf& leaf) { surveyor.add_leaf(leaf); },
                                       [&](const VdbTile& tile) { surveyor.add_tile(tile); }});
            survey.grids.push_back(surveyor.finish());
        }
    }
    return survey;
}

}  // namespace brasa::formats

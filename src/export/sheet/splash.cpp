#include "export/sheet/splash.hpp"

#include <algorithm>
#include <cmath>

#include "sprite/canvas.hpp"

namespace brasa::sheet {
namespace {

using voxels::Box, voxels::Texel, voxels::VoxelFrame;

constexpr float least_fullness = 0.35F;

/// The connected pieces of a frame's liquid.
class Pieces {
public:
    Pieces(const VoxelFrame& frame, const Box& box, double cut)
        : box_(box), marks_(voxels::voxel_count(box.size()), Mark::air) {
        voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, Texel texel) {
            if (voxels::channel_of(texel, voxels::smoke) > least_fullness) at(voxel) = Mark::unsorted;
        });
        const double side = frame.scalar_voxel_size();
        voxels::for_each_voxel(box.first, box.end, [&](const glm::ivec3& voxel) {
            if (at(voxel) != Mark::unsorted) return;
            const std::vector<glm::ivec3> piece = take_piece(voxel);
            const int lowest = std::ranges::min(piece, {}, [](const glm::ivec3& own) { return own.y; }).y;
            const bool stands = frame.origin.y + lowest * side < cut + side;
            glm::dvec3 sum(0);
            for (const glm::ivec3& own : piece) sum += own;
            const auto count = static_cast<double>(piece.size());
            found_.push_back({piece, frame.origin + (sum / count + 0.5) * side, stands});
        });
        std::ranges::stable_sort(found_, std::greater(), [](const Piece& piece) { return piece.voxels.size(); });
    }

    [[nodiscard]] size_t largest() const { return found_.empty() ? 0 : found_.front().voxels.size(); }

    /// Takes all pieces under that many voxels out of the frame, and returns the centres of those that fly.
    std::vector<glm::vec3> take_drops(VoxelFrame& frame, size_t fewest_voxels) {
        std::vector<glm::vec3> drops;
        for (const Piece& piece : found_) {
            if (piece.voxels.size() < fewest_voxels) {
                if (!piece.stands) drops.emplace_back(piece.centre);
                continue;
            }
            // With the layer around it, which places its surface.
            for (const glm::ivec3& voxel : piece.voxels)
                around(voxel, [&](const glm::ivec3& next) { at(next) = Mark::body; });
        }
        voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, Texel& texel) {
            if (at(voxel) != Mark::body) texel = 0;
        });
        return drops;
    }

private:
    enum class Mark : uint8_t { air, unsorted, sorted, body };

    struct Piece {
        std::vector<glm::ivec3> voxels;
        glm::dvec3 centre;
        bool stands;
    };

    Mark& at(const glm::ivec3& voxel) { return marks_[voxels::voxel_index(voxel - box_.first, box_.size())]; }

    void around(const glm::ivec3& voxel, const auto& visit) const {
        voxels::for_each_voxel(glm::max(voxel - 1, box_.first), glm::min(voxel + 2, box_.end), visit);
    }

    std::vector<glm::ivec3> take_piece(const glm::ivec3& start) {
        std::vector<glm::ivec3> piece{start};
        at(start) = Mark::sorted;
        for (size_t i = 0; i < piece.size(); ++i) {
            around(piece[i], [&](const glm::ivec3& next) {
                if (at(next) != Mark::unsorted) return;
                at(next) = Mark::sorted;
                piece.push_back(next);
            });
        }
        return piece;
    }

    Box box_;
    std::vector<Mark> marks_;
    std::vector<Piece> found_;  ///< the largest first
};

void part_drops(FluidRecording& liquid, double cut) {
    constexpr size_t drops_in_a_body = 40;
    const auto pieces_of = [&](size_t frame) { return Pieces(liquid.frames[frame], liquid.boxes[frame], cut); };
    size_t largest = 0;
    for (size_t i = 0; i < liquid.frames.size(); ++i) largest = std::max(largest, pieces_of(i).largest());
    for (size_t i = 0; i < liquid.frames.size(); ++i)
        liquid.drops.add_large(i, pieces_of(i).take_drops(liquid.frames[i], largest / drops_in_a_body));
}

glm::ivec2 column_of(const glm::ivec3& voxel) {
    return {voxel.x, voxel.z};
}

/// Whether the liquid goes up on the whole. Until it does, it is what falls in, and no splash.
bool rises(const VoxelFrame& frame) {
    double momentum = 0;
    for (const voxels::Block& block : frame.blocks) {
        for (size_t i = 0; i < block.velocity.size(); ++i)
            momentum += voxels::channel_of(block.scalars[i], voxels::smoke) * voxels::channel_of(block.velocity[i], 1);
    }
    return momentum > 0;
}

/// Of `value(voxel)`, weighted by the liquid.
double mean_of(std::span<const VoxelFrame> frames, const auto& value) {
    glm::dvec2 sums(0);
    for (const VoxelFrame& frame : frames) {
        voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, Texel texel) {
            sums += glm::dvec2(value(voxel), 1) * double{voxels::channel_of(texel, voxels::smoke)};
        });
    }
    return sums.y > 0 ? sums.x / sums.y : 0;
}

/// Where the splash stands, in voxels.
struct Axis {
    explicit Axis(std::span<const VoxelFrame> frames)
        : centre(mean_of(frames, [](const glm::ivec3& voxel) { return voxel.x; }),
                 mean_of(frames, [](const glm::ivec3& voxel) { return voxel.z; })),
          mean_distance(mean_of(frames, [&](const glm::ivec3& voxel) { return glm::length(to(voxel)); })) {
        const auto angle = [&](const glm::ivec3& voxel) { return std::atan2(to(voxel).x, to(voxel).y); };
        is_round =
            std::hypot(mean_of(frames, [&](const glm::ivec3& voxel) { return std::cos(2 * angle(voxel)); }),
                       mean_of(frames, [&](const glm::ivec3& voxel) { return std::sin(2 * angle(voxel)); })) < 0.2;
    }

    [[nodiscard]] glm::dvec2 to(const glm::ivec3& voxel) const { return glm::dvec2(column_of(voxel)) - centre; }

    glm::dvec2 centre;
    double mean_distance;
    bool is_round = false;  ///< unlike a wave, or two splashes
};

/// For each column, the greatest height in it or near it.
sprite::Plane<int> heights_of(const VoxelFrame& frame, const Box& bounds) {
    sprite::Plane<int> heights(column_of(bounds.first), column_of(bounds.size()));
    const int reach = std::max(1, std::max(heights.size().x, heights.size().y) / 30);
    const sprite::Plane<int> offsets(glm::ivec2(-reach), glm::ivec2(2 * reach + 1));
    voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, Texel texel) {
        if (voxels::channel_of(texel, voxels::smoke) < least_fullness) return;
        offsets.for_each_place([&](glm::ivec2 offset) {
            const glm::ivec2 column = column_of(voxel) + offset;
            if (heights.holds(column)) heights[column] = std::max(heights[column], voxel.y + 1 - bounds.first.y);
        });
    });
    return heights;
}

/// The share of its height that a crown keeps there. Its real points are finer than pixels, so it is cut into fewer.
/// Those in front line up with those behind, so that the gaps show.
double notch_at(const glm::dvec2& offset, double mean_distance) {
    constexpr double points = 8, depth = 0.55;
    const double turn = std::atan2(offset.x, offset.y) * points / glm::two_pi<double>();
    const double is_crown = glm::smoothstep(0.5, 0.8, glm::length(offset) / mean_distance);
    return 1 - depth * is_crown * glm::smoothstep(0.05, 0.4, std::abs(turn - std::round(turn)));
}

/// Cuts the crown into points, and puts foam on top of whatever stands tall.
void shape_tips(VoxelFrame& frame, const Box& bounds, const Axis& axis, bool foams) {
    const sprite::Plane<int> heights = heights_of(frame, bounds);
    const double ripple_height = 0.15 * bounds.size().y;
    const int middle = heights.at(glm::round(axis.centre));
    voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, Texel& texel) {
        const int height = voxel.y + 1 - bounds.first.y, whole = heights.at(column_of(voxel));
        if (height <= ripple_height) return;
        const bool is_crown = axis.is_round && whole > middle;
        const double top = whole * (is_crown ? notch_at(axis.to(voxel), axis.mean_distance) : 1);
        const float fullness = voxels::channel_of(texel, voxels::smoke);
        if (foams && height > 0.72 * top) texel = glm::packHalf4x16({0, 0, fullness, fullness});
        if (height > top + 1) texel = 0;
    });
}

}  // namespace

void shape_splash(FluidRecording& liquid, double cut, bool foams) {
    part_drops(liquid, cut);
    const std::span splash(std::ranges::find_if(liquid.frames, rises), liquid.frames.end());
    const Axis axis(splash);
    Box bounds;
    for (VoxelFrame& frame : splash) {
        voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, Texel& texel) {
            // Ripples reach far beyond a splash, and would leave it few pixels.
            if (glm::length(axis.to(voxel)) > 2 * axis.mean_distance) texel = 0;
            if (texel != 0) bounds.add({voxel, voxel + 1});
        });
    }
    for (VoxelFrame& frame : splash) shape_tips(frame, bounds, axis, foams);
    liquid.find_boxes();
}

}  // namespace brasa::sheet

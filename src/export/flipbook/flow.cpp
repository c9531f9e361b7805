// Horn and Schunck's optical flow (1981), from coarse to fine with warping and a robust data term (Brox et al. 2004).
#include "export/flipbook/flow.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/srgb.hpp"

namespace brasa::flipbook {
namespace {

constexpr int coarsest_side = 8;
constexpr int warps = 4;
constexpr int sweeps = 10;
constexpr float over_relaxation = 1.7F;

// These two are for pictures whose strongest pixel is 1. Both were chosen by the error of frames rebuilt between
// others.
constexpr float smoothness = 0.18F;
/// A mismatch beyond this counts less than its square, so that what flares up or dies does not pull at its
/// surroundings.
constexpr float usual_mismatch = 0.05F;
/// In pixels, for each warp. The linearisation holds no further.
constexpr float longest_change = 1;

/// The normal equations of one pixel: a symmetric matrix, and the right-hand side.
struct Equation {
    float xx = 0, xy = 0, yy = 0;
    glm::vec2 target{0};
};

/// The picture, moved by that share of the flow.
Plane warped(const Plane& picture, const Plane& flow, float share) {
    Plane result(picture.size);
    for (int y = 0; y < result.size.y; ++y) {
        for (int x = 0; x < result.size.x; ++x) {
            result.at(x, y) = picture.sample(glm::vec2(x, y) + 0.5F - share * glm::vec2(flow.at(x, y)));
        }
    }
    return result;
}

/// Adds the brightness constancy equations, linearised about the present flow.
void add_equations(const Plane& earlier, const Plane& later, const Plane& flow, float gain, float weight,
                   std::vector<Equation>& equations) {
    Plane mean = warped(earlier, flow, 0.5F);
    Plane change = warped(later, flow, -0.5F);
    for (size_t i = 0; i < mean.pixels.size(); ++i) {
        change.pixels[i] = gain * (change.pixels[i] - mean.pixels[i]);
        mean.pixels[i] = gain * mean.pixels[i] + 0.5F * change.pixels[i];
    }
    const glm::ivec2 last = flow.size - 1;
    Equation* equation = equations.data();
    for (int y = 0; y <= last.y; ++y) {
        for (int x = 0; x <= last.x; ++x, ++equation) {
            const glm::vec4 across = 0.5F * (mean.at(std::min(x + 1, last.x), y) - mean.at(std::max(x - 1, 0), y));
            const glm::vec4 down = 0.5F * (mean.at(x, std::min(y + 1, last.y)) - mean.at(x, std::max(y - 1, 0)));
            const glm::vec4& mismatch = change.at(x, y);
            const float robust_weight =
                weight / std::sqrt(1 + glm::dot(mismatch, mismatch) / (usual_mismatch * usual_mismatch));
            equation->xx += robust_weight * glm::dot(across, across);
            equation->xy += robust_weight * glm::dot(across, down);
            equation->yy += robust_weight * glm::dot(down, down);
            equation->target -= robust_weight * glm::vec2(glm::dot(across, mismatch), glm::dot(down, mismatch));
        }
    }
}

/// Successive over-relaxation, of the correction to the first guess.
void relax(std::vector<Equation>& equations, Plane& correction) {
    const Plane before = correction;
    const float pull = smoothness * smoothness;
    for (size_t i = 0; i < equations.size(); ++i) {
        Equation& own = equations[i];
        const glm::vec4& now = before.pixels[i];
        own.target += glm::vec2(own.xx * now.x + own.xy * now.y, own.xy * now.x + own.yy * now.y);
        const float xx = own.xx + 4 * pull, yy = own.yy + 4 * pull;
        const float inverse = 1 / std::max(xx * yy - own.xy * own.xy, 16 * pull * pull);
        own = {yy * inverse, -own.xy * inverse, xx * inverse, own.target};
    }
    const glm::ivec2 last = correction.size - 1;
    // In red-black order, so that no pixel waits for the one before it.
    for (int pass = 0; pass < 2 * sweeps; ++pass) {
        for (int y = 0; y <= last.y; ++y) {
            glm::vec4* row = &correction.at(0, y);
            const glm::vec4* above = &correction.at(0, std::max(y - 1, 0));
            const glm::vec4* below = &correction.at(0, std::min(y + 1, last.y));
            for (int x = (y + pass) % 2; x <= last.x; x += 2) {
                const Equation& solved = equations[static_cast<size_t>(y) * correction.size.x + x];
                const glm::vec2 around(row[std::max(x - 1, 0)] + row[std::min(x + 1, last.x)] + above[x] + below[x]);
                const glm::vec2 target = solved.target + pull * around;
                row[x].x += over_relaxation * (solved.xx * target.x + solved.xy * target.y - row[x].x);
                row[x].y += over_relaxation * (solved.xy * target.x + solved.yy * target.y - row[x].y);
            }
        }
    }
    for (size_t i = 0; i < equations.size(); ++i) {
        correction.pixels[i] =
            glm::clamp(correction.pixels[i], before.pixels[i] - longest_change, before.pixels[i] + longest_change);
    }
}

Plane scaled(Plane plane, const glm::vec4& factor) {
    for (glm::vec4& pixel : plane.pixels) pixel *= factor;
    return plane;
}

Plane sum_of(Plane plane, const Plane& other) {
    for (size_t i = 0; i < plane.pixels.size(); ++i) plane.pixels[i] += other.pixels[i];
    return plane;
}

/// The first guess at each level is the velocity at the coarsest one. Finer eddies differ along a ray, and would
/// mislead.
Pyramid first_guesses(const Plane& velocity, const Pyramid& levels) {
    Plane coarse = velocity.empty() ? Plane(levels.back().size) : velocity;
    while (coarse.size != levels.back().size) coarse = halved(coarse);
    Pyramid guesses(levels.size());
    guesses.back() = scaled(dilated(coarse, 0.02F), glm::vec4(1, -1, 0, 0) / std::exp2(levels.size() - 1.F));
    for (size_t level = levels.size() - 1; level-- > 0;) {
        guesses[level] = scaled(doubled(guesses[level + 1], levels[level].size), glm::vec4(2));
    }
    return guesses;
}

/// False if the effect appears or vanishes between the frames. The search would mistake that for motion.
bool can_be_followed(const FramePair& pair) {
    constexpr float greatest_growth = 20;
    const auto total_of = [](const Pyramid& picture) {
        float total = 0;
        for (const glm::vec4& pixel : picture.back().pixels) total += std::max(largest(pixel), pixel.a);
        return total;
    };
    const float earlier = total_of(*pair.earlier), later = total_of(*pair.later);
    return std::max(earlier, later) < greatest_growth * std::min(earlier, later);
}

/// So that thin mist is followed as well as thick smoke.
float gain_for(std::span<const FramePair> pairs) {
    glm::vec4 peak(0.02F);
    for (const FramePair& pair : pairs) {
        for (const glm::vec4& pixel : pair.later->front().pixels) peak = glm::max(peak, pixel);
    }
    return 1 / std::max(largest(peak), peak.a);
}

}  // namespace

Pyramid pyramid_of(const Plane& colour) {
    Pyramid levels{colour};
    for (glm::vec4& pixel : levels.front().pixels) {
        const glm::vec3 light = tone_map(pixel);
        pixel = {encode_srgb(light.r), encode_srgb(light.g), encode_srgb(light.b), pixel.a};
    }
    while (std::min(levels.back().size.x, levels.back().size.y) >= 2 * coarsest_side) {
        // Blurred first, or fine detail would come back as false coarse detail.
        const Plane& fine = levels.back();
        Plane half((fine.size + 1) / 2);
        for (int y = 0; y < half.size.y; ++y) {
            for (int x = 0; x < half.size.x; ++x) {
                for (const glm::vec2 tap : {glm::vec2(-1, -1), {1, -1}, {-1, 1}, {1, 1}}) {
                    half.at(x, y) += 0.25F * fine.sample(2.F * glm::vec2(x, y) + 1.F + 0.75F * tap);
                }
            }
        }
        levels.push_back(std::move(half));
    }
    return levels;
}

Plane find_flow(std::span<const FramePair> pairs, const Plane& velocity) {
    const Pyramid& levels = *pairs.front().earlier;
    const Pyramid guesses = first_guesses(velocity, levels);
    std::vector<FramePair> followed;
    std::ranges::copy_if(pairs, std::back_inserter(followed), can_be_followed);
    if (followed.empty()) return guesses.front();
    const float gain = gain_for(followed);

    Plane correction(levels.back().size);
    for (size_t level = levels.size(); level-- > 0;) {
        if (level + 1 < levels.size()) correction = scaled(doubled(correction, levels[level].size), glm::vec4(2));
        // Blur leaves thin tongues of flame little contrast, so coarse levels count for more.
        const float weight = std::exp2(static_cast<float>(level)) / static_cast<float>(followed.size());
        for (int warp = 0; warp < warps; ++warp) {
            const Plane flow = sum_of(correction, guesses[level]);
            std::vector<Equation> equations(flow.pixels.size());
            for (const FramePair& pair : followed) {
                add_equations((*pair.earlier)[level], (*pair.later)[level], flow, gain, weight, equations);
            }
            relax(equations, correction);
        }
    }
    return sum_of(correction, guesses.front());
}

// Along an axis on which the picture moves d pixels, a vector v of up to one pixel blends the frames at share f with a
// variance of f (1 - f) (d^2 + 2 v (1 - d)). So v = 0 is best for d under 1, and at 1 every v is as good as any other.
Plane without_subpixel_motion(Plane flow) {
    // Just over a pixel there is little to gain, and errors in the flow cost more. Chosen by the error of rebuilt
    // smoke.
    constexpr float fully_kept = 1.5F;
    for (glm::vec4& pixel : flow.pixels) pixel *= glm::smoothstep(1.F, fully_kept, glm::abs(pixel));
    return flow;
}

Tile between(const Tile& earlier, const Tile& later, float share) {
    const Pyramid from = pyramid_of(earlier[colour_layer]);
    const Pyramid to = pyramid_of(later[colour_layer]);
    const Plane flow = without_subpixel_motion(find_flow(std::array{FramePair{&from, &to}}, {}));
    Tile tile;
    for (size_t layer = 0; layer < tile.size(); ++layer) {
        if (earlier[layer].empty()) continue;
        tile[layer] = sum_of(scaled(warped(earlier[layer], flow, share), glm::vec4(1 - share)),
                             scaled(warped(later[layer], flow, share - 1), glm::vec4(share)));
    }
    return tile;
}

}  // namespace brasa::flipbook

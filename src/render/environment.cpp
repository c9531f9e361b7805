#include "render/environment.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <limits>
#include <numbers>

#include "base/environment_map.hpp"

namespace brasa::render {
namespace {

using glm::dvec3;
using std::numbers::pi;

// The sun is sought in the brightest of these cells. A map with fewer texels is sampled several times in each.
constexpr uint32_t cell_columns = 64, cell_rows = 32;

// The sun is the light within 15 degrees of that cell that is 4 times as bright as the sky from there out to 30.
constexpr double cos_sun = 0.966, cos_around_sun = 0.866, sun_contrast = 4;

// With less of the map's light than this, its shadow would not show.
constexpr double least_sun_share = 0.02;

/// The bands of lobes, from the top. The one along the horizon is narrow, since skies change most there.
struct Band {
    double lowest_y;
    uint32_t first_lobe, lobe_count;
};
constexpr std::array<Band, 3> bands{{{0.375, 0, 4}, {-0.25, 4, 6}, {-1, 10, 4}}};
static_assert(bands.back().first_lobe + bands.back().lobe_count == Environment{}.lobes.size());

struct Sample {
    dvec3 radiance;
    dvec3 direction;
    double share;  ///< of the sphere
    double u, v;   ///< in the picture, from 0 to 1
};

double brightness(const dvec3& colour) {
    return colour.r + colour.g + colour.b;
}

dvec3 direction_at(double u, double v) {
    const double around = 2 * pi * (u - 0.5), level = std::sin(pi * v);
    return {level * std::cos(around), std::cos(pi * v), level * std::sin(around)};
}

template <typename Visit>
void for_each_sample(const brasa_environment_map& map, const Visit& visit) {
    const uint32_t across = (2 * cell_columns - 1) / map.width + 1, down = (2 * cell_rows - 1) / map.height + 1;
    const uint32_t columns = across * map.width, rows = down * map.height;
    const double cos_step = std::cos(2 * pi / columns), sin_step = std::sin(2 * pi / columns);
    for (uint32_t row = 0; row < rows; ++row) {
        const double v = (row + 0.5) / rows;
        const double share = (std::cos(pi * row / rows) - std::cos(pi * (row + 1) / rows)) / (2 * columns);
        const float* texels = map.texels + size_t{3} * map.width * (row / down);
        dvec3 way = direction_at(0.5 / columns, v);
        for (uint32_t column = 0; column < columns; ++column) {
            const dvec3 texel(glm::make_vec3(texels + size_t{3} * (column / across)));
            visit(Sample{glm::max(texel, 0.0), way, share, (column + 0.5) / columns, v});
            way = {cos_step * way.x - sin_step * way.z, way.y, sin_step * way.x + cos_step * way.z};
        }
    }
}

/// Light from some directions, summed.
struct Sum {
    dvec3 light{0};
    dvec3 pull{0};  ///< those directions, weighted by brightness

    void add(const Sample& sample, const dvec3& radiance) {
        light += sample.share * radiance;
        pull += sample.share * brightness(radiance) * sample.direction;
    }

    [[nodiscard]] BrasaSkyLobe lobe() const {
        const double length = glm::length(pull);
        if (length == 0) return {.light = light, .toward = {0, 1, 0}};
        return {.light = light, .focus = static_cast<float>(length / brightness(light)), .toward = pull / length};
    }
};

struct Survey {
    dvec3 least{std::numeric_limits<double>::max()};
    double mean_brightness = 0;
    dvec3 toward_brightest{0};
};

Survey survey(const brasa_environment_map& map) {
    Survey found;
    std::array<glm::vec2, size_t{cell_columns} * cell_rows> cells{};  // brightness, and the share of the sphere
    for_each_sample(map, [&](const Sample& sample) {
        const double light = sample.share * brightness(sample.radiance);
        found.least = glm::min(found.least, sample.radiance);
        found.mean_brightness += light;
        cells[static_cast<size_t>(sample.v * cell_rows) * cell_columns +
              static_cast<size_t>(sample.u * cell_columns)] += glm::vec2(light, sample.share);
    });
    const auto cell = std::ranges::max_element(cells, {}, [](glm::vec2 sum) { return sum.x / sum.y; }) - cells.begin();
    const glm::dvec2 place(cell % cell_columns, cell / cell_columns);
    found.toward_brightest = direction_at((place.x + 0.5) / cell_columns, (place.y + 0.5) / cell_rows);
    return found;
}

struct Sun {
    dvec3 near{0};  ///< zero if the map has no sun
    double threshold = 0;

    [[nodiscard]] dvec3 part_of(const Sample& sample) const {
        const double bright = brightness(sample.radiance);
        if (bright <= threshold || glm::dot(sample.direction, near) < cos_sun) return dvec3(0);
        return sample.radiance * (1 - threshold / bright);
    }
};

Sun find_sun(const brasa_environment_map& map, const Survey& found) {
    double around = 0, share = 0;
    for_each_sample(map, [&](const Sample& sample) {
        const double cosine = glm::dot(sample.direction, found.toward_brightest);
        if (cosine < cos_around_sun || cosine >= cos_sun) return;
        around += sample.share * brightness(sample.radiance);
        share += sample.share;
    });
    const Sun sun{found.toward_brightest, sun_contrast * around / share};
    double light = 0;
    for_each_sample(map, [&](const Sample& sample) { light += sample.share * brightness(sun.part_of(sample)); });
    return light > least_sun_share * found.mean_brightness ? sun : Sun{};
}

size_t lobe_of(const Sample& sample) {
    const auto holds_it = [&](const Band& band) { return sample.direction.y >= band.lowest_y; };
    const Band& band = *std::find_if(bands.begin(), bands.end() - 1, holds_it);
    return band.first_lobe + static_cast<size_t>(sample.u * band.lobe_count);
}

}  // namespace

Environment reduce_environment(const brasa_environment_map& map) {
    check_environment_map(map);
    const Survey found = survey(map);
    const Sun sun = find_sun(map, found);
    Sum of_sun;
    std::array<Sum, Environment{}.lobes.size()> of_lobes{};
    for_each_sample(map, [&](const Sample& sample) {
        const dvec3 uneven = sample.radiance - found.least, sunlight = glm::min(sun.part_of(sample), uneven);
        of_sun.add(sample, sunlight);
        of_lobes[lobe_of(sample)].add(sample, uneven - sunlight);
    });
    // The sphere is 4 pi steradians, and a white surface shows its irradiance over pi.
    Environment reduced{.even = found.least,
                        .sun = map.omits_sun != 0 ? dvec3(0) : 4.0 * of_sun.light,
                        .toward_sun = of_sun.lobe().toward};
    std::ranges::transform(of_lobes, reduced.lobes.begin(), &Sum::lobe);
    return reduced;
}

}  // namespace brasa::render

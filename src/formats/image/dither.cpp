#include "formats/image/dither.hpp"

#include <libimagequant.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <memory>

#include "base/error.hpp"

namespace brasa::formats {
namespace {

constexpr uint32_t cache_bits = 17;

/// What a pattern's own grain costs, against an error in the mean colour.
constexpr float grain_weight = 0.03F;

/// What the contrast between the two colours costs. A very different colour shows as dots, however seldom it is used.
constexpr float contrast_weight = 0.005F;

uint32_t packed(Rgb colour) {
    return uint32_t{colour[0]} << 16U | uint32_t{colour[1]} << 8U | colour[2];
}

/// Scaled so that distances roughly follow the eye.
glm::vec3 weighted(Rgb colour) {
    return glm::vec3(colour[0], colour[1], colour[2]) * glm::vec3(0.75F, 1, 0.55F);
}

float squared(const glm::vec3& v) {
    return glm::dot(v, v);
}

}  // namespace

std::vector<Rgb> choose_palette(std::span<const Rgb> pixels, int max_colours) {
    if (pixels.empty()) return {Rgb{}};
    std::vector<uint32_t> sorted(pixels.size());
    std::ranges::transform(pixels, sorted.begin(), packed);
    std::ranges::sort(sorted);

    // Weighing a colour by the root of its count leaves entries for small bright flames before a wide background.
    std::vector<liq_histogram_entry> entries;
    std::vector<Rgb> colours;
    for (auto run = sorted.begin(); run != sorted.end();) {
        const auto end = std::upper_bound(run, sorted.end(), *run);
        const Rgb colour{static_cast<uint8_t>(*run >> 16U), static_cast<uint8_t>(*run >> 8U),
                         static_cast<uint8_t>(*run)};
        const auto weight = static_cast<unsigned>(4 * std::sqrt(static_cast<double>(end - run)));
        entries.push_back({{colour[0], colour[1], colour[2], 255}, weight});
        colours.push_back(colour);
        run = end;
    }
    if (std::ssize(colours) <= max_colours) return colours;

    const std::unique_ptr<liq_attr, void (*)(liq_attr*)> settings(liq_attr_create(), liq_attr_destroy);
    liq_set_max_colors(settings.get(), max_colours);
    liq_set_speed(settings.get(), 5);
    const std::unique_ptr<liq_histogram, void (*)(liq_histogram*)> histogram(liq_histogram_create(settings.get()),
                                                                             liq_histogram_destroy);
    liq_result* made = nullptr;
    liq_error error =
        liq_histogram_add_colors(histogram.get(), settings.get(), entries.data(), static_cast<int>(entries.size()), 0);
    if (error == LIQ_OK) error = liq_histogram_quantize(histogram.get(), settings.get(), &made);
    if (error != LIQ_OK) fail(BRASA_ERROR_INTERNAL, "libimagequant failed with error {}", static_cast<int>(error));
    const std::unique_ptr<liq_result, void (*)(liq_result*)> result(made, liq_result_destroy);

    const liq_palette& palette = *liq_get_palette(result.get());
    colours.clear();
    for (const liq_color& entry : std::span(palette.entries, palette.count)) {
        colours.push_back({entry.r, entry.g, entry.b});
    }
    return colours;
}

int dither_threshold(uint32_t x, uint32_t y) {
    uint32_t threshold = 0;
    for (uint32_t bit = 0; bit < 3; ++bit) threshold = threshold << 2U | ((x ^ y) >> bit & 1U) << 1U | (y >> bit & 1U);
    return static_cast<int>(threshold);
}

Ditherer::Ditherer(std::span<const Rgb> palette) : palette_(palette.size()), cache_(size_t{1} << cache_bits) {
    std::ranges::transform(palette, palette_.begin(), weighted);
}

uint8_t Ditherer::index_of(Rgb colour, int threshold) {
    const uint32_t key = packed(colour);
    Mix& mix = cache_[key * 0x9e3779b1U >> (32 - cache_bits)];
    if (mix.colour != key) mix = best_mix(colour);
    return threshold < mix.light_share ? mix.light : mix.dark;
}

/// The nearest entry, and the partner whose blend with it comes closest without much grain.
Ditherer::Mix Ditherer::best_mix(Rgb colour) const {
    const glm::vec3 target = weighted(colour);
    size_t nearest = 0;
    float least = INFINITY;
    for (size_t i = 0; i < palette_.size(); ++i) {
        const float distance = squared(palette_[i] - target);
        if (distance >= least) continue;
        least = distance;
        nearest = i;
    }
    const glm::vec3 base = palette_[nearest];
    const glm::vec3 miss = target - base;

    size_t partner = nearest;
    float share = 0;
    for (size_t i = 0; i < palette_.size(); ++i) {
        const glm::vec3 step = palette_[i] - base;
        if (contrast_weight * squared(step) >= least) continue;
        const float along = glm::dot(miss, step);
        if (along <= 0) continue;
        const float part = along / squared(step);
        const float cost =
            squared(miss - part * step) + (grain_weight * part * (1 - part) + contrast_weight) * squared(step);
        if (cost >= least) continue;
        least = cost;
        partner = i;
        share = part;
    }

    // The lighter entry always takes the low thresholds, so that the pattern keeps its phase across a gradient.
    const bool partner_is_lighter = squared(palette_[partner]) > squared(base);
    return {.colour = packed(colour),
            .dark = static_cast<uint8_t>(partner_is_lighter ? nearest : partner),
            .light = static_cast<uint8_t>(partner_is_lighter ? partner : nearest),
            .light_share = static_cast<uint8_t>(std::lround(64 * (partner_is_lighter ? share : 1 - share)))};
}

}  // namespace brasa::formats

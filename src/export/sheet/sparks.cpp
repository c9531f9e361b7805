#include "export/sheet/sparks.hpp"

#include <algorithm>
#include <cmath>

#include "base/defs.hpp"
#include "export/sheet/looks.hpp"

namespace brasa::sheet {
namespace {

constexpr int usual_pixels = 64;

// More would merge into a blob.
constexpr double sparks_per_pixel_across = 1.5;

// A spark is gone once the renderer would have half faded it.
constexpr float shown_life = 0.875F;

/// Evenly spread, for ids in a row.
float lot_of(uint32_t id) {
    return static_cast<float>(id * 2654435769U >> 8U) / (1U << 24U);
}

}  // namespace

SparkRecording::SparkRecording(const scene::Scene& scene, size_t node, int frames, int pixels)
    : def_(std::get<brasa_particles_def>(scene.nodes[node].record)),
      pixels_(pixels > 0 ? pixels : usual_pixels),
      frames_(static_cast<size_t>(frames)),
      is_stored_(frames_.size()) {
    const std::optional<size_t> gas = scene.nodes[node].target;
    if (gas && def_.flame_ramp.count == 0)
        def_.flame_ramp = std::get<brasa_gas_def>(scene.nodes[*gas].record).flame_ramp;
}

void SparkRecording::store(size_t index, std::span<const brasa_particle> particles, int fade) {
    const double alive =
        std::max({most_alive(def_) / (1 + def_.life_variation), static_cast<double>(def_.capacity), 1.0});
    const auto shown = static_cast<float>(std::min(sparks_per_pixel_across * pixels_ / alive, 1.0));
    // At a loop's start the end's sparks show, and they give way to the start's own.
    const float own_share = is_stored_[index] ? static_cast<float>(index + 1) / static_cast<float>(fade + 1) : 0;
    is_stored_[index] = true;
    std::erase_if(frames_[index], [&](const Kept& kept) { return kept.lot >= own_share; });
    for (const brasa_particle& one : particles) {
        const float lot = lot_of(one.id) / shown;
        const bool glows = std::min(one.temperature, def_.temperature) > dullest_glow;
        const bool has_gone_out = !glows && def_.temperature > dullest_glow;
        if (lot >= 1 || lot < own_share || has_gone_out || one.age > shown_life * one.life) continue;
        const glm::vec3 head = glm::make_vec3(one.position);
        sprite::Spark spark{head, head - glm::make_vec3(one.velocity) * std::min(def_.streak, one.flight),
                            one.size / 2};
        if (glows)
            spark.glow =
                std::min((one.temperature - dullest_glow) / std::max(def_.temperature - dullest_glow, 1.F), 1.F);
        frames_[index].push_back({spark, lot});
    }
}

sprite::Spray SparkRecording::spray(const scene::Bounds& view, bool dissolves) const {
    sprite::Spray spray{.colour = smoke_paint(def_.colour), .glows = def_.temperature > dullest_glow};
    spray.hot_colour = flame_paint(def_.flame_ramp).value_or(spray.hot_colour);
    for (const std::vector<Kept>& frame : frames_) {
        std::vector<sprite::Spark>& sparks = spray.frames.emplace_back();
        const float age = static_cast<float>(spray.frames.size()) / static_cast<float>(frames_.size());
        const float shown = dissolves && frames_.size() > 1 ? std::min(2 * (1 - age) * (1 - age), 1.F) : 1;
        for (const auto& [spark, lot] : frame) {
            const glm::dvec3 head(spark.head);
            if (lot < shown && glm::clamp(head, view.low, view.high) == head) sparks.push_back(spark);
        }
    }
    return spray;
}

}  // namespace brasa::sheet

#include "export/sheet/sparks.hpp"

#include <algorithm>
#include <cmath>

#include "base/defs.hpp"
#include "export/sheet/looks.hpp"

namespace brasa::sheet {
namespace {

constexpr int usual_pixels = 64;

// More would read as noise.
constexpr double sparks_per_pixel_across = 0.6;

// A spark is gone once the renderer would have half faded it.
constexpr float shown_life = 0.875F;

/// Evenly spread, for ids in a row.
float lot_of(uint32_t id) {
    return static_cast<float>(id * 2654435769U >> 8U) / (1U << 24U);
}

/// Of a burst's particles in a frame, counted from 1.
float share_left(size_t frame, size_t frames) {
    const float to_come = 1 - static_cast<float>(frame) / static_cast<float>(frames);
    return frames > 1 ? std::min(2 * to_come * to_come, 1.F) : 1;
}

bool is_in(const scene::Bounds& view, const glm::dvec3& place) {
    return glm::clamp(place, view.low, view.high) == place;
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
        const float shown = dissolves ? share_left(spray.frames.size(), frames_.size()) : 1;
        for (const auto& [spark, lot] : frame) {
            if (lot < shown && is_in(view, spark.head)) sparks.push_back(spark);
        }
    }
    return spray;
}

void DropRecording::store(size_t index, const voxels::VoxelFrame& liquid, std::optional<double> clip_below) {
    std::vector<std::pair<float, glm::vec3>> found;
    for (const voxels::Block& block : liquid.blocks) {
        voxels::for_each_voxel(glm::ivec3(0), block.size, [&](const glm::ivec3& voxel) {
            const size_t at = voxels::voxel_index(voxel, block.size);
            const auto drop = static_cast<uint32_t>(block.velocity[at] >> 48U);  // as in brasa/trace_drop.glsl
            const glm::dvec3 place =
                liquid.origin + (glm::dvec3(block.first + voxel) + 0.5) * double{liquid.voxel_size};
            const bool flies = drop != 0 && voxels::channel_of(block.scalars[at], voxels::smoke) < 0.1F;
            if (flies && place.y > clip_below.value_or(-HUGE_VAL))
                found.emplace_back(static_cast<float>(drop >> 12U) + 3 * lot_of(static_cast<uint32_t>(at)), place);
        });
    }
    std::ranges::stable_sort(found, std::greater(), &decltype(found)::value_type::first);
    frames_.resize(std::max(frames_.size(), index + 1));
    frames_[index].clear();
    // Sparse spray has few drops in the sprite too.
    constexpr size_t drops_for_one = 6;
    for (const auto& [size, place] : std::span(found).first(found.size() / drops_for_one))
        frames_[index].push_back(place);
}

void DropRecording::add_large(size_t index, std::span<const glm::vec3> drops) {
    frames_[index].insert(frames_[index].begin(), drops.begin(), drops.end());
}

sprite::Spray DropRecording::spray(glm::vec3 colour, const scene::Bounds& view, int pixels, bool dissolves) const {
    sprite::Spray spray{.colour = sprite::from_linear(glm::mix(colour, glm::vec3(1), 0.4F))};
    const auto radius = static_cast<float>(std::max(view.size().x, view.size().y) / 60);
    for (const std::vector<glm::vec3>& frame : frames_) {
        std::vector<sprite::Spark>& drops = spray.frames.emplace_back();
        const double most = sparks_per_pixel_across * (pixels > 0 ? pixels : usual_pixels) *
                            (dissolves ? share_left(spray.frames.size(), frames_.size()) : 1);
        for (const glm::vec3& place : frame) {
            if (static_cast<double>(drops.size()) < most && is_in(view, place))
                drops.push_back({place, place, drops.size() < most / 4 ? radius : 0});
        }
    }
    return spray;
}

}  // namespace brasa::sheet

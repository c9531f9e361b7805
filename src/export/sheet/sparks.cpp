#include "export/sheet/sparks.hpp"

#include <algorithm>
#include <cmath>

#include "export/sheet/looks.hpp"
#include "scene/evaluate.hpp"

namespace brasa::sheet {
namespace {

constexpr int usual_pixels = 64;

// More would merge into a blob.
constexpr double sparks_per_pixel_across = 0.75;

// A spark is gone once the renderer would have half faded it.
constexpr float shown_life = 0.875F;

/// Evenly spread, for ids in a row.
float lot_of(uint32_t id) {
    return static_cast<float>(id * 2654435769U >> 8U) / (1U << 24U);
}

}  // namespace

SparkRecording::SparkRecording(const scene::Scene& scene, size_t node, int frames, int pixels)
    : def_(std::get<brasa_particles_def>(scene.nodes[node].record)),
      ambient_(scene.settings().world.ambient_temperature),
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
    std::erase_if(frames_[index], [&](const Spark& spark) { return spark.lot >= own_share; });
    for (const brasa_particle& one : particles) {
        const float lot = lot_of(one.id) / shown;
        const bool glows = one.temperature > dullest_glow;
        const bool has_gone_out = !glows && def_.temperature > dullest_glow;
        if (lot >= 1 || lot < own_share || has_gone_out || one.age > shown_life * one.life) continue;
        const glm::vec3 head = glm::make_vec3(one.position);
        frames_[index].push_back({.head = head,
                                  .tail = head - glm::make_vec3(one.velocity) * std::min(def_.streak, one.flight),
                                  .radius = one.size / 2,
                                  .heat = glows ? (one.temperature - ambient_) / 1000 : 0,
                                  .lot = lot});
    }
}

voxels::VoxelFrame SparkRecording::draw(size_t index, const scene::Bounds& bounds, double voxel_size) const {
    const glm::ivec3 size = glm::ivec3(bounds.size() / voxel_size) + 1;
    voxels::VoxelFrame frame{
        .origin = bounds.low, .voxel_size = static_cast<float>(voxel_size), .blocks = {{.size = size}}};
    const bool glows = def_.temperature > dullest_glow;
    frame.channels = {glows, false, !glows, glows};
    std::vector<voxels::Texel>& texels = frame.blocks.front().scalars;
    texels.resize(voxels::voxel_count(size));
    // A ray through one voxel meets as much at any size of voxel.
    const auto amount =
        static_cast<float>(std::max({bounds.size().x, bounds.size().y, bounds.size().z}) / voxel_size / pixels_);
    for (const Spark& spark : frames_[index]) {
        const glm::dvec3 head = (glm::dvec3(spark.head) - bounds.low) / voxel_size,
                         tail = (glm::dvec3(spark.tail) - bounds.low) / voxel_size;
        if (glm::clamp(head, glm::dvec3(0), glm::dvec3(size)) != head) continue;
        const double radius = std::min<double>(spark.radius / voxel_size, pixels_);
        const int reach = static_cast<int>(radius),
                  steps = static_cast<int>(std::min<double>(glm::distance(head, tail), pixels_));
        const voxels::Texel texel = glm::packHalf4x16({spark.heat, 0, glows ? 0 : amount, glows ? amount : 0});
        for (int step = 0; step <= steps; ++step) {
            const glm::ivec3 centre(glm::floor(glm::clamp(glm::mix(head, tail, step / (steps + 1.0)), -1e6, 1e6)));
            voxels::for_each_voxel(glm::max(centre - reach, 0), glm::min(centre + reach + 1, size),
                                   [&](const glm::ivec3& voxel) {
                                       if (glm::length(glm::dvec3(voxel - centre)) <= radius)
                                           texels[voxels::voxel_index(voxel, size)] = texel;
                                   });
        }
    }
    return frame;
}

sprite::Volume SparkRecording::volume(const scene::Bounds& view) const {
    const double pixel = view.size().x / pixels_;
    scene::Bounds bounds;
    for (const std::vector<Spark>& sparks : frames_) {
        for (const Spark& spark : sparks) {
            const glm::dvec3 head(spark.head);
            if (glm::clamp(head, view.low, view.high) == head)
                bounds.add(scene::Bounds::around(head, glm::dvec3(spark.radius + pixel)));
        }
    }
    if (bounds.empty()) bounds = scene::Bounds::around(view.centre(), glm::dvec3(pixel));
    const double longest = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    const auto load = [recording = std::make_shared<const SparkRecording>(*this), bounds, longest, pixel](int frame,
                                                                                                          int voxels) {
        return recording->draw(static_cast<size_t>(frame), bounds, std::max(longest / voxels, pixel));
    };
    sprite::Volume volume{.frames = static_cast<int>(frames_.size()),
                          .load = load,
                          .longest_side = static_cast<float>(longest),
                          .colour = smoke_paint(def_.colour)};
    volume.hot_colour = flame_paint(def_.flame_ramp).value_or(volume.hot_colour);
    return volume;
}

}  // namespace brasa::sheet

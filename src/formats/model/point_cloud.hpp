// Particles as a PLY file of vertices alone.
#pragma once

#include <filesystem>
#include <glm/glm.hpp>
#include <span>

namespace brasa::formats {

/// As it lies in the file.
struct Point {
    glm::vec3 position, velocity;
    float temperature, size, age, life;
    uint32_t id, system;
};

void write_point_cloud(const std::filesystem::path& path, std::span<const Point> points);

}  // namespace brasa::formats

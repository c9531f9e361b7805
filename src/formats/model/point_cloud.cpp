#include "formats/model/point_cloud.hpp"

#include <fmt/format.h>

#include <bit>

#include "os/atomic_file.hpp"

namespace brasa::formats {

void write_point_cloud(const std::filesystem::path& path, std::span<const Point> points) {
    static_assert(std::endian::native == std::endian::little && sizeof(Point) == 12 * sizeof(float));
    std::string bytes =
        fmt::format("ply\nformat binary_little_endian 1.0\ncomment Brasa\nelement vertex {}\n", points.size());
    for (const char* name : {"x", "y", "z", "vx", "vy", "vz", "temperature", "size", "age", "life"})
        bytes += fmt::format("property float {}\n", name);
    // Blender keeps the name "id" for an attribute of its own.
    bytes += "property uint particle_id\nproperty uint system\nend_header\n";
    bytes.append(reinterpret_cast<const char*>(points.data()), points.size_bytes());
    os::write_file(path, bytes);
}

}  // namespace brasa::formats

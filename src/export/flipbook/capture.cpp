#include "export/flipbook/capture.hpp"

#include <cmath>
#include <cstring>
#include "voxels/frame.hpp"

namespace brasa::flipbook {
namespace {

/// The source pixels under one new pixel, along one axis.
struct Footprint {
    int first = 0;
    std::vector<float> shares;
};

/// `start` and `step` are in source pixels.
std::vector<Footprint> footprints(double start, double step, int count, int source_count) {
    std::vector<Footprint> all(static_cast<size_t>(count));
    for (int i = 0; i < count; ++i) {
        const double low = std::clamp<double>(start + i * step, 0, source_count);
        const double high = std::clamp<double>(start + (i + 1) * step, 0, source_count);
        Footprint& own = all[i];
        own.first = static_cast<int>(low);
        for (int source = own.first; source < high; ++source) {
            own.shares.push_back(
                static_cast<float>((std::min(high, source + 1.0) - std::max<double>(low, source)) / step));
        }
    }
    return all;
}

}  // namespace

Plane resample(const Capture& capture, Layer layer, const Window& window, glm::ivec2 size) {
    Plane plane(size);
    if (capture.window.empty()) return plane;
    const glm::dvec2 pixel = capture.window.size() / glm::dvec2(capture.size);
    const glm::dvec2 step = window.size() / glm::dvec2(size) / pixel;
    const auto columns = footprints((window.low.x - capture.window.low.x) / pixel.x, step.x, size.x, capture.size.x);
    const auto rows = footprints((capture.window.high.y - window.high.y) / pixel.y, step.y, size.y, capture.size.y);

    std::vector<glm::vec4> row(static_cast<size_t>(capture.size.x));
    for (int y = 0; y < size.y; ++y) {
        if (rows[y].shares.empty()) continue;
        std::ranges::fill(row, glm::vec4(0));
        const uint16_t* halves = &capture.layers[layer][4 * row.size() * rows[y].first];
        for (const float share : rows[y].shares) {
            for (glm::vec4& sum : row) {
                voxels::Texel texel = 0;
                std::memcpy(&texel, halves, sizeof texel);
                if (texel != 0) sum += share * voxels::unpack(texel);
                halves += 4;
            }
        }
        for (int x = 0; x < size.x; ++x) {
            glm::vec4& sum = plane.at(x, y);
            for (size_t i = 0; i < columns[x].shares.size(); ++i)
                sum += columns[x].shares[i] * row[columns[x].first + i];
            if (layer == surface_layer) sum.z += capture.depth * sum.w;
            if (layer == motion_layer) sum /= glm::vec4(step, 1, 1);
        }
    }
    return plane;
}

}  // namespace brasa::flipbook

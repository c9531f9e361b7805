#include "formats/vdb/vdb_frame.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "formats/vdb/vdb_layout.hpp"
#include "formats/vdb/voxel_filter.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

using scene::Role;

class FrameReader {
public:
    FrameReader(const std::filesystem::path& path, const FramePlan& plan)
        : plan_(plan), reader_(path), choice_(choose_grids(reader_, plan.request)) {}

    voxels::VoxelFrame run(double slope) {
        if (choice_.solid) {
            add_solid(choice_.of(Role::density).front(), slope);
        } else {
            add_scalars(Role::density, voxels::smoke);
        }
        add_scalars(Role::heat, voxels::heat);
        add_scalars(Role::flame, voxels::flame);
        canvas_.grows = false;
        if (plan_.request.with_velocity) add_velocity();
        add_colour();
        plan_.look.derive_fields(canvas_);
        voxels::VoxelFrame frame = canvas_.finish();
        frame.smoke_colour = glm::make_vec3(plan_.look.def.smoke_colour);
        return frame;
    }

private:
    [[nodiscard]] glm::dmat4 index_to_voxel(size_t grid) const {
        return plan_.own_to_voxel * plan_.file_to_own * reader_.grids()[grid].index_to_world;
    }

    /// `convert(value, active)` gives what a voxel adds.
    template <typename Convert>
    static VdbVisitor visitor_for(VoxelFilter& filter, int component, const Convert& convert) {
        return {[&filter, component, convert](const VdbLeaf& leaf) {
                    VoxelFilter::Values values;
                    bool any = false;
                    for (size_t i = 0; i < values.size(); ++i) {
                        values[i] = convert(leaf.values[component][i], leaf.is_active(i));
                        any = any || values[i] != 0;
                    }
                    if (any) filter.add_leaf(leaf.origin, values);
                },
                [&filter, component, convert](const VdbTile& tile) {
                    const float value = convert(tile.value[component], tile.active);
                    if (value != 0) filter.add_tile(tile.origin, tile.side, value);
                }};
    }

    void add_scalars(Role role, voxels::Channel channel) {
        const ValueScale scale = plan_.look.scales[static_cast<size_t>(role)];
        const auto convert = [scale](float value, bool active) {
            const bool present = active && value > scale.floor;  // which NaN is not
            if (!present) return 0.0F;
            return std::isinf(value) ? 1 : std::min((value - scale.floor) * scale.gain, scale.ceiling);
        };
        for (const size_t grid : choice_.of(role)) {
            VoxelFilter filter(canvas_, channel, index_to_voxel(grid));
            filter.softens = role == Role::flame && plan_.look.glow_in_shell > 0;
            reader_.read_to_draw(grid, visitor_for(filter, 0, convert));
        }
    }

    void add_solid(size_t grid, double slope) {
        const glm::dmat4 transform = index_to_voxel(grid);
        const double fineness = std::cbrt(std::abs(glm::determinant(glm::dmat3(transform))));
        // A narrow band knows no distance beyond its background.
        const double band = reader_.grids()[grid].background.x;
        double reach = solid_margin * slope / fineness;
        if (band > 0) reach = std::min(reach, band);
        const auto convert = [reach](float distance, bool active) {
            if (!active || reach == 0 || std::isnan(distance)) return distance < 0 ? 1.0F : 0.0F;
            return static_cast<float>(std::clamp(0.5 - distance / (2 * reach), 0.0, 1.0));
        };
        VoxelFilter filter(canvas_, voxels::smoke, transform);
        reader_.read_to_draw(grid, visitor_for(filter, 0, convert));
    }

    void add_velocity() {
        const std::vector<size_t>& grids = choice_.of(Role::velocity);
        const bool mantaflow =
            find_writer(reader_.metadata(), reader_.grids()).program == VdbWriter::Program::mantaflow;
        std::vector<VoxelFilter> filters;
        std::vector<VdbVisitor> parts;
        filters.reserve(3);
        for (int axis = 0; axis < 3 && !grids.empty(); ++axis) {
            const size_t grid = grids[grids.size() == 3 ? axis : 0];
            const VdbGridInfo& info = reader_.grids()[grid];
            glm::dmat4 transform = index_to_voxel(grid);
            if (info.grid_class == "staggered" && grids.size() == 1) transform[3] -= transform[axis] / 2.0;
            const glm::dvec4 along = plan_.file_to_own[axis];
            const int own_axis = along.x != 0 ? 0 : along.y != 0 ? 1 : 2;
            constexpr double mantaflow_rate = 2.5;  // it counts in voxels for each 0.4 s
            const double unit = along[own_axis] * (mantaflow ? mantaflow_rate * info.voxel_size[axis] : 1);
            const auto convert = [unit](float value, bool active) {
                return active && std::abs(value * unit) < 1e30 ? static_cast<float>(value * unit) : 0.0F;
            };
            VoxelFilter& filter = filters.emplace_back(canvas_, VoxelCanvas::velocity_x + own_axis, transform);
            parts.push_back(visitor_for(filter, grids.size() == 3 ? 0 : axis, convert));
        }
        read_parts(grids, parts);
    }

    /// The fourth channel of dye is how much of a voxel the grid covers.
    void add_colour() {
        const std::vector<size_t>& grids = choice_.of(Role::colour);
        std::vector<VoxelFilter> filters;
        std::vector<VdbVisitor> parts;
        filters.reserve(4);
        for (int channel = 0; channel < 4 && !grids.empty(); ++channel) {
            const auto convert = [channel](float value, bool active) {
                if (!active || channel == 3) return active ? 1.0F : 0.0F;
                return value > 0 ? std::min(value, 1.0F) : 0.0F;  // which NaN is not
            };
            VoxelFilter& filter = filters.emplace_back(canvas_, VoxelCanvas::dye_red + channel,
                                                       index_to_voxel(grids[channel % grids.size()]));
            parts.push_back(visitor_for(filter, grids.size() == 3 ? 0 : channel % 3, convert));
        }
        read_parts(grids, parts);
    }

    /// One grid is read once for all the parts. Several take turns.
    void read_parts(std::span<const size_t> grids, std::span<const VdbVisitor> parts) {
        for (size_t i = 0; i < grids.size(); ++i) {
            const auto leaf = [&](const VdbLeaf& found) {
                for (size_t part = i; part < parts.size(); part += grids.size()) parts[part].leaf(found);
            };
            const auto tile = [&](const VdbTile& found) {
                for (size_t part = i; part < parts.size(); part += grids.size()) parts[part].tile(found);
            };
            reader_.read_to_draw(grids[i], {leaf, tile});
        }
    }

    const FramePlan& plan_;
    VdbReader reader_;
    GridChoice choice_;
    VoxelCanvas canvas_{plan_.size};
};

}  // namespace

voxels::VoxelFrame read_vdb_frame(const std::filesystem::path& path, const FramePlan& plan, double slope) {
    try {
        return FrameReader(path, plan).run(slope);
    } catch (const std::length_error&) {
        os::fail_to_read(path, "its voxels are too many and too scattered to hold; set a lower `voxels`");
    }
}

}  // namespace brasa::formats

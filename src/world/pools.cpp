// The part of Simulation that asks for bricks, and lets pools grow where the host can wait.
#include <cstring>

#include "gpu/warning.hpp"
#include "world/simulation.hpp"
#include "world/sizing.hpp"

namespace brasa::world {
namespace {

// The air kept around an emitter, in voxels: as much as the device keeps around gas.
constexpr double seed_margin = BRICK_SIDE / 2.0;
constexpr double most_seed_stretches = 64;

// The air around an emitter outranks all smoke, but never a flame that is there already.
constexpr float most_seed_visibility = 1.25F;

// A pool that can grow does so for a walled box of up to this many bricks. A larger box's walls are far from most gas.
constexpr double most_air_bricks = 2048;

/// A missing brick is open air, and between two walls that would let the flow escape. So such a box asks for all of its
/// bricks, as the least visible of all.
void seed_walled_box(Fluid& fluid, const Region& region) {
    if (!glm::any(fluid::walled_axes(fluid.def))) return;
    const grid::Grid& grid = fluid.solver->grid();
    const glm::dvec3 sides(((region.box_end - 1) >> 4) - (region.box_min >> 4) + 1);
    const double bricks = sides.x * sides.y * sides.z;
    if (bricks <=
        std::max<double>(grid.shape().capacity, grid.device().def().on_wait != nullptr ? most_air_bricks : 0)) {
        fluid.solver->allocator()->seed(fluid.region, region.box_min, region.box_end - 1, 0);
    } else if (!std::exchange(fluid.warned_of_open_air, true)) {
        gpu::warn(
            grid.device(),
            "the gas in slot {} has a walled box of {} bricks, and brick_budget holds {}, so air far from the gas "
            "counts as open",
            fluid.region, bricks, grid.shape().capacity);
    }
}

/// Missing bricks hold the wind, so a room that colliders make cannot keep it out of a gas with no box.
void warn_of_wind_indoors(Fluid& fluid, const Shape& emitter, std::span<const Shape> colliders) {
    if (fluid.warned_of_open_air || has_box(fluid.def) || fluid.wind == vec3(0)) return;
    fluid.warned_of_open_air = std::ranges::any_of(colliders, [&](const Shape& solid) {
        const float air = seed_margin * fluid.def.voxel_size;
        return solid.kind == SHAPE_MESH && fluid.meets(solid) && glm::all(glm::lessThan(solid.low, emitter.low)) &&
               glm::all(glm::lessThan(emitter.high + air, solid.high));
    });
    if (!fluid.warned_of_open_air) return;
    gpu::warn(
        fluid.solver->grid().device(),
        "the gas in slot {} has wind and no size, and starts within a mesh, which cannot keep that wind out; if the "
        "mesh is a room, give the gas a dense box around it",
        fluid.region);
}

}  // namespace

void Simulation::seed_bricks(Fluid& fluid) const {
    const Region& region = regions_[fluid.region];
    const GasStep& look = gas_steps_[fluid.region];
    const glm::dvec3 box_low(region.box_min);
    const glm::dvec3 box_high(region.box_end - 1);
    const auto in_voxels = [&](vec3 world) {
        return (glm::dvec3(world) - fluid.origin) / static_cast<double>(region.voxel_size);
    };
    const auto seed = [&](glm::dvec3 low, glm::dvec3 high, float seen) {
        if (glm::any(glm::greaterThan(low, box_high + 2.0)) || glm::any(glm::lessThan(high, box_low - 1.0))) return;
        fluid.solver->allocator()->seed(fluid.region, ivec3(glm::floor(glm::max(low - seed_margin, box_low))),
                                        ivec3(glm::floor(glm::min(high + seed_margin, box_high))), seen);
    };
    for (const Emitter& emitter : sources_.emitters()) {
        const Shape& shape = emitter.shape;
        if (!fluid.meets(shape)) continue;
        warn_of_wind_indoors(fluid, shape, sources_.collider_shapes());
        const float seen = visibility(std::abs(emitter.amounts.x) * look.glows, emitter.amounts.z * look.smoke_depth);
        // In stretches, because one box around a long diagonal path would crowd other gas out of the pool.
        const glm::dvec3 path = in_voxels(shape.position) - in_voxels(shape.old_position);
        const glm::dvec3 first_low = in_voxels(shape.low) - glm::min(path, 0.0);
        const glm::dvec3 first_high = glm::max(in_voxels(shape.high) - glm::max(path, 0.0), first_low);
        const int stretches = static_cast<int>(std::min(glm::length(path) / BRICK_SIDE + 1, most_seed_stretches));
        const glm::dvec3 stride = path / static_cast<double>(stretches);
        for (int i = 0; i < stretches; ++i) {
            const glm::dvec3 start = stride * static_cast<double>(i);
            seed(first_low + start + glm::min(stride, 0.0), first_high + start + glm::max(stride, 0.0),
                 std::min(seen + 0.01F, most_seed_visibility));
        }
    }
    seed_walled_box(fluid, region);
}

void Simulation::swap_pools(Solver& leaving, Solver& entering, Solvers& aside) {
    const auto place_of = [](Solvers& list, const Solver& wanted) {
        return std::ranges::find(list, &wanted, &std::unique_ptr<Solver>::get);
    };
    solvers_.splice(place_of(solvers_, leaving), aside, place_of(aside, entering));
    aside.splice(aside.end(), solvers_, place_of(solvers_, leaving));
    for (Fluid& fluid : objects_.fluids.all()) {
        if (fluid.solver == &leaving) fluid.solver = &entering;
    }
}

Solver& Simulation::replace_pool(Solver& pool, const grid::GridShape& shape, Solvers& aside) {
    Solver& made = *aside.emplace_back(std::make_unique<gas::GasSolver>(device_, shape));
    swap_pools(pool, made, aside);
    try {
        Provision provision = prepare();
        on_resize_();
        commit(provision);
    } catch (...) {
        swap_pools(made, pool, aside);
        aside.pop_back();
        throw;
    }
    return made;
}

bool Simulation::grow_pool(const gpu::Commands& commands, Solver& pool, uint64_t wanted) {
    const int detail = pool.grid().shape().detail;
    // With room to spare if there is memory for it, since growing copies the pool.
    for (const uint64_t bricks : {wanted + wanted / 2, wanted + wanted / 8, wanted}) {
        Solvers aside;
        Solver* larger = nullptr;
        try {
            larger = &replace_pool(pool, pool_for(device_, detail, bricks), aside);
        } catch (const Error& error) {
            if (error.code() != BRASA_ERROR_LIMIT && error.code() != BRASA_ERROR_OUT_OF_MEMORY) throw;
            if (bricks != wanted) continue;
            gpu::warn(device_, "the pool of detail {} cannot grow to {} bricks: {}", detail, wanted, error.what());
            return false;
        }
        commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_)});
        larger->take_over(commands, pool);
        sources_.forget_colliders();
        return true;
    }
    return false;
}

void Simulation::make_room(const gpu::Commands& commands, const Substep& substep) {
    for (liquid::LiquidSolver* liquid : liquids_) {
        if (liquid != nullptr && liquid->is_due()) liquid->make_room(commands, plan(*liquid, substep.dt), sources_);
    }
    const auto is_due_pool = [](const Solver& solver) { return solver.is_due() && solver.allocator() != nullptr; };
    // Seeds that are too large for a pool are cut short, so after it has grown they are counted again.
    for (bool has_grown = std::ranges::any_of(solvers(), is_due_pool); has_grown;) {
        upload(commands, substep);
        std::vector<std::pair<Solver*, uint64_t>> full;
        for (Solver& pool : solvers()) {
            if (!is_due_pool(pool)) continue;
            commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_)});
            const uint64_t wanted = pool.count_wanted_bricks(commands, substep.dt);
            if (wanted > pool.grid().shape().capacity) full.emplace_back(&pool, wanted);
        }
        has_grown = false;
        for (const auto& [pool, wanted] : full) has_grown = grow_pool(commands, *pool, wanted) || has_grown;
    }
}

void Simulation::provide_dye_for(std::span<const std::byte> state) {
    for (Solver& solver : solvers()) {
        if (solver.is_ready_for_dye() || !solver.finds_dye_in(state)) continue;
        Solver::Provision provision = solver.prepare_dye();
        solver.commit(provision);
    }
}

void Simulation::restore(const gpu::Commands& commands, brasa_resource buffer, std::span<const std::byte> mapped) {
    particles_.expect(mapped);
    if (!commands.can_wait()) {
        provide_dye_for(mapped);
        return gpu::restore_state(*this, commands, buffer, mapped);
    }
    commands.wait();
    for (liquid::LiquidSolver* liquid : liquids_) {
        if (liquid != nullptr) liquid->make_room(commands, mapped);
    }
    std::vector<std::pair<Solver*, grid::GridShape>> resized;
    for (Solver& solver : solvers()) {
        const grid::GridShape& shape = solver.grid().shape();
        const auto saved = gpu::find_section(mapped, fmt::format("pool {}/bricks along", shape.detail));
        ivec3 tiles = shape.tiles;
        if (shape.pooled && saved.size() == sizeof tiles) std::memcpy(&tiles, saved.data(), sizeof tiles);
        if (tiles != shape.tiles) resized.emplace_back(&solver, pool_with(device_, shape.detail, tiles));
    }
    Solvers aside;
    std::vector<std::pair<Solver*, Solver*>> replaced;
    try {
        for (const auto& [pool, shape] : resized) replaced.emplace_back(pool, &replace_pool(*pool, shape, aside));
        provide_dye_for(mapped);
        gpu::restore_state(*this, commands, buffer, mapped);
    } catch (...) {
        for (const auto& [pool, made] : replaced) swap_pools(*made, *pool, aside);
        aside.clear();
        on_resize_();
        throw;
    }
    // The next step reads the restored counts.
    commands.wait();
}

}  // namespace brasa::world

// The part of Simulation that asks for bricks, and fits pools to what is asked.
#include <cstring>

#include "gpu/warning.hpp"
#include "world/simulation.hpp"
#include "world/sizing.hpp"
#include "world/state_packing.hpp"

namespace brasa::world {
namespace {

// The air kept around an emitter, in voxels: as much as the device keeps around gas.
constexpr double seed_margin = BRICK_SIDE / 2.0;
constexpr double most_seed_stretches = 64;

// The air around an emitter outranks all smoke, but never a flame that is there already.
constexpr float most_seed_visibility = 1.25F;

// A pool that can grow does so for a walled box of up to this many bricks. A larger box's walls are far from most gas.
constexpr double most_air_bricks = 2048;

// A game's pool gives memory back once it has been this many times too large in this many frames that stepped it.
// It waits as long to try again for memory that it could not get.
constexpr double most_spare = 2;
constexpr uint32_t patient_frames = 240;

double bricks_in_box(const Region& region) {
    const glm::dvec3 sides(((region.box_end - 1) >> 4) - (region.box_min >> 4) + 1);
    return sides.x * sides.y * sides.z;
}

/// In m/s. A stream moves only one side of its gas out, and a blast both.
float speed_from(const Emitter& emitter, float dt) {
    const vec3 sides = emitter.shape.high - emitter.shape.low;
    const float depth = std::min({sides.x, sides.y, sides.z}) / 6;
    return (emitter.passing_speed + emitter.shape.travel / dt + std::abs(emitter.outward_speed)) / 2 +
           std::abs(emitter.expansion) * depth;
}

/// A missing brick is open air, and between two walls that would let the flow escape. So such a box asks for all of its
/// bricks, as the least visible of all.
void seed_walled_box(Fluid& fluid, const Region& region) {
    if (!glm::any(fluid::walled_axes(fluid.def))) return;
    const grid::Grid& grid = fluid.solver->grid();
    const double bricks = bricks_in_box(region);
    if (bricks <= std::max<double>(grid.shape().most(), grid.device().def().on_wait != nullptr ? most_air_bricks : 0)) {
        fluid.solver->allocator()->seed(fluid.region, region.box_min, region.box_end - 1, 0);
    } else if (!std::exchange(fluid.warned_of_open_air, true)) {
        gpu::warn(
            grid.device(),
            "the gas in slot {} has a walled box of {} bricks, and brick_budget holds {}, so air far from the gas "
            "counts as open",
            fluid.region, bricks, grid.shape().most());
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
        if (!fluid.meets(shape) || (fluid.is_liquid() && emitter.liquid_marks.x != 0)) continue;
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

void Simulation::seed_bricks(const Substep& substep) {
    for (Fluid& fluid : objects_.fluids.all()) {
        if (fluid.solver->allocator() != nullptr && substep.includes(fluid)) seed_bricks(fluid);
    }
    particles_.seed_bricks(substep);
}

void Simulation::swap_pools(Solver& leaving, Solver& entering, Solvers& aside) {
    const auto place_of = [](Solvers& list, const Solver& wanted) {
        return std::ranges::find(list, &wanted, &std::unique_ptr<Solver>::get);
    };
    solvers_.splice(place_of(solvers_, leaving), aside, place_of(aside, entering));
    aside.splice(aside.end(), solvers_, place_of(solvers_, leaving));
    for (Fluid& fluid : objects_.fluids.all()) {
        if (fluid.solver != &leaving) continue;
        fluid.solver = &entering;
        if (fluid.is_liquid()) liquids_[fluid.region] = static_cast<liquid::LiquidSolver*>(&entering);
    }
}

Solver& Simulation::replace_pool(Solver& pool, const grid::GridShape& shape, Solvers& aside) {
    Solver& made = *aside.emplace_back(pool.resized(shape));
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

bool Simulation::resize_pool(const gpu::Commands& commands, Solver& pool, std::span<const uint64_t> sizes) {
    const grid::GridShape shape = pool.grid().shape();
    for (const uint64_t& bricks : sizes) {
        Solvers aside;
        Solver* made = nullptr;
        try {
            made = &replace_pool(pool, resized(device_, shape, bricks), aside);
        } catch (const Error& error) {
            if (error.code() != BRASA_ERROR_LIMIT && error.code() != BRASA_ERROR_OUT_OF_MEMORY) throw;
            if (&bricks == &sizes.back() && bricks > shape.capacity)
                gpu::warn(device_, "{} cannot grow to {} bricks: {}", name_of_pool(shape), bricks, error.what());
            continue;
        }
        commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_)});
        sources_.forget_colliders();
        if (!made->take_over(commands, pool)) return true;
        if (commands.can_wait()) commands.wait();
        // Should these commands be discarded, the voxels go with them.
        for (Fluid& fluid : objects_.fluids.all()) {
            if (fluid.solver == made && fluid.started_in != 0) fluid.started_in = commands.serial();
        }
        return true;
    }
    return false;
}

double Simulation::expect_bricks(const Solver& pool, const Substep& substep) {
    double total = 0;
    for (Fluid& fluid : objects_.fluids.all()) {
        if (fluid.solver != &pool) continue;
        if (substep.includes(fluid)) {
            // Wind and pushes move only one side of a gas out.
            float speed =
                std::max(std::max(glm::length(fluid.wind), fluid.pace.driven_speed) / 2, fluid.pace.measured_speed);
            for (const Emitter& emitter : sources_.emitters()) {
                if (fluid.meets(emitter.shape)) speed = std::max(speed, speed_from(emitter, substep.dt));
            }
            const double frame = std::max(substep.seconds_for(fluid), objects_.world.max_step);
            const double unheard =
                std::max(fluid.age - fluid.brick_use.counted_at(), frame * (device_.def().frames_in_flight + 1));
            fluid.brick_use.expect(pool.allocator()->asked_by(fluid.region), speed / fluid.voxel_size(),
                                   unheard + seconds_left_ * fluid.speed);
        }
        // A box that moves keeps the bricks that it leaves for a step.
        total += std::min(fluid.brick_use.expected(),
                          bricks_in_box(regions_[fluid.region]) * (fluid.moved_at == pool.step_count() ? 2 : 1));
    }
    return total;
}

Simulation::PoolUse& Simulation::use_of(const grid::GridShape& pool) {
    return pool.liquid ? liquid_pool_uses_[pool.region] : pool_uses_[grid::pool_index(pool.detail)];
}

bool Simulation::fit_pool(const gpu::Commands& commands, Solver& pool, const Substep& substep) {
    const grid::GridShape shape = pool.grid().shape();
    const double expected = pools_follow_use(device_) ? expect_bricks(pool, substep) : HUGE_VAL;
    const auto wanted = static_cast<uint32_t>(std::clamp<double>(std::ceil(expected), 1, shape.budget));
    PoolUse& use = use_of(shape);
    // With room to spare, since resizing copies the pool.
    const auto roomy = [&](uint32_t bricks) { return uint64_t{std::min(bricks + bricks / 4, shape.budget)}; };
    if (wanted > shape.capacity) {
        if (use.frames_to_retry > 0) return false;
        // Short of memory, it takes what it can of the way there.
        std::array<uint64_t, 5> sizes{roomy(wanted)};
        for (size_t i = 1; i < sizes.size(); ++i)
            sizes[i] = shape.capacity + 1 + (sizes[i - 1] - shape.capacity - 1) / 2;
        const bool has_grown = resize_pool(commands, pool, sizes);
        const Solver& grown = shape.liquid ? *liquids_[shape.region] : *find_pool(shape.detail);
        use = {.frames_to_retry = grown.grid().shape().capacity < wanted ? patient_frames : 0};
        return has_grown;
    }
    if (most_spare * wanted > shape.capacity) {
        use = {.frames_to_retry = use.frames_to_retry};
        return false;
    }
    // It keeps room for the most that was wanted in those frames, which covers the bricks of a gas that has just gone.
    use.was_spare = 1;
    use.most_wanted = std::max(use.most_wanted, wanted);
    return use.spare_frames >= patient_frames &&
           resize_pool(commands, pool, std::array{roomy(std::exchange(use, {}).most_wanted)});
}

void Simulation::fit_pools(const gpu::Commands& commands, const Substep& substep) {
    bool has_changed = false;
    const auto fit = [&](Solver* pool) {
        if (pool != nullptr && pool->is_due() && pool->allocator() != nullptr)
            has_changed = fit_pool(commands, *pool, substep) || has_changed;
    };
    for (const int detail : {1, 2, 4}) fit(find_pool(detail));
    std::ranges::for_each(liquids_, fit);
    make_room_in_liquids(commands);
    if (!has_changed) return;
    for (const Solver& solver : solvers()) {
        if (solver.allocator() != nullptr) solver.allocator()->forget_seeds();
    }
    seed_bricks(substep);
}

void Simulation::make_room_in_liquids(const gpu::Commands& commands) {
    for (Fluid& fluid : objects_.fluids.all()) {
        liquid::LiquidSolver* liquid = liquid_of(fluid);
        if (liquid == nullptr || !liquid->is_due() || !liquid->make_room(commands, fluid, sources_)) continue;
        // Should these commands be discarded, the particles go with them.
        if (fluid.started_in != 0) fluid.started_in = commands.serial();
    }
}

void Simulation::make_room(const gpu::Commands& commands, const Substep& substep) {
    make_room_in_liquids(commands);
    const auto is_due_pool = [](const Solver& solver) { return solver.is_due() && solver.allocator() != nullptr; };
    // Seeds that are too large for a pool are cut short, so after it has grown they are counted again.
    for (bool has_grown = std::ranges::any_of(solvers(), is_due_pool); has_grown;) {
        seed_bricks(substep);
        upload(commands);
        std::vector<std::pair<Solver*, uint64_t>> full;
        for (Solver& pool : solvers()) {
            if (!is_due_pool(pool)) continue;
            commands.bind({gpu::buffer(SLOT_REGIONS, region_buffer_)});
            const uint64_t wanted = pool.count_wanted_bricks(commands, substep.dt);
            if (wanted > pool.grid().shape().capacity) full.emplace_back(&pool, wanted);
        }
        has_grown = false;
        for (const auto& [pool, wanted] : full) {
            // With room to spare if there is memory for it, but within the budget while that will do.
            const uint64_t budget = pool->grid().shape().budget, most = wanted <= budget ? budget : UINT64_MAX;
            const std::array sizes{std::min(wanted + wanted / 2, most), std::min(wanted + wanted / 8, most), wanted};
            has_grown = resize_pool(commands, *pool, sizes) || has_grown;
        }
    }
}

void Simulation::visit_brick_use(gpu::StateVisitor& state) {
    const bool is_there = censuses_.visit_state(state);
    if (is_there) {
        state.value("pools", pool_uses_);
    } else if (state.restores()) {
        pool_uses_ = {};
    }
    for (Fluid& fluid : objects_.fluids.all()) {
        state.enter(objects_.fluids.noun(), fluid.region);
        if (is_there) {
            state.value("brick use", fluid.brick_use);
            if (fluid.is_liquid() && !has_box(fluid.def)) state.value("pool use", liquid_pool_uses_[fluid.region]);
        } else if (state.restores()) {
            // Until it is counted, it may hold the whole pool.
            fluid.brick_use = {};
            if (fluid.born_at != NOBODY) fluid.brick_use.count(fluid.solver->grid().shape().capacity, {}, fluid.age);
        }
    }
}

void Simulation::provide_dye_for(std::span<const std::byte> state) {
    for (Solver& solver : solvers()) {
        if (solver.is_ready_for_dye() || solver.section_in(state, "dye").empty()) continue;
        Solver::Provision provision = solver.prepare_dye();
        solver.commit(provision);
    }
}

void Simulation::restore(const gpu::Commands& commands, brasa_resource buffer, std::span<const std::byte> mapped) {
    const gpu::Buffer unpacked = unpack_state(device_, mapped);
    if (unpacked) {
        buffer = unpacked.handle();
        mapped = unpacked.bytes();
    }
    particles_.expect(mapped);
    if (commands.can_wait()) commands.wait();
    std::vector<std::pair<Solver*, grid::GridShape>> reshaped;
    for (Solver& solver : solvers()) {
        const grid::GridShape& shape = solver.grid().shape();
        const auto saved = solver.section_in(mapped, "bricks along");
        ivec3 tiles = shape.tiles;
        if (shape.pooled && saved.size() == sizeof tiles) std::memcpy(&tiles, saved.data(), sizeof tiles);
        if (tiles == shape.tiles) continue;
        const grid::GridShape theirs = with_tiles(device_, shape, tiles);
        if (theirs.most() > shape.most() && !commands.can_wait()) {
            fail(BRASA_ERROR_ARGUMENT, "in the state, {} has {} bricks, and brick_budget allows {}",
                 name_of_pool(shape), theirs.capacity, shape.most());
        }
        reshaped.emplace_back(&solver, theirs);
    }
    Solvers aside;
    std::vector<std::pair<Solver*, Solver*>> replaced;
    try {
        for (const auto& [pool, shape] : reshaped) replaced.emplace_back(pool, &replace_pool(*pool, shape, aside));
        provide_dye_for(mapped);
        std::list<burning::FuelBed> beds = fuel_beds_.prepare(mapped);
        fuel_beds_.commit(beds);
        for (liquid::LiquidSolver* liquid : liquids_) {
            if (liquid != nullptr) liquid->make_room(commands, mapped);
        }
        gpu::restore_state(*this, commands, buffer, mapped);
    } catch (...) {
        for (const auto& [pool, made] : replaced) swap_pools(*made, *pool, aside);
        aside.clear();
        if (!replaced.empty()) on_resize_();
        throw;
    }
    // The next step reads the restored counts.
    if (commands.can_wait()) commands.wait();
}

}  // namespace brasa::world

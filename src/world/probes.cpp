#include "world/probes.hpp"

#include "library_kernels.hpp"

namespace brasa::world {
namespace {

constexpr uint32_t group_size = 64;
constexpr float kelvin_per_heat = 1000;

ProbeShape shape_of(const Objects& objects, const fluid::Sources& sources, const brasa_probe_def& def) {
    ProbeShape shape{.centre = glm::make_vec3(def.position), .half_size = 0.5F * glm::make_vec3(def.size)};
    if (objects.colliders.find(def.collider) != nullptr) {
        const std::array<uint32_t, 2> copies = sources.range_of(def.collider);
        shape.first_collider = copies[0];
        shape.end_collider = copies[1];
    }
    if (const Fluid* target = objects.fluids.find(def.target)) {
        shape.first_region = target->region;
        shape.end_region = target->region + 1;
    } else if (is_none(def.target)) {
        shape.end_region = MAX_REGIONS;
    }
    return shape;
}

void upload_spaces(const gpu::Commands& commands, const Objects& objects, const gpu::Buffer& buffer) {
    const auto probed = [](const Placement& place) {
        return ProbedSpace{grid::components(glm::quat(place.rotation)), place.position,
                           static_cast<float>(place.scale)};
    };
    std::array<std::array<ProbedSpace, 2>, MAX_REGIONS> spaces{};
    size_t count = 0;
    for (const Fluid& gas : objects.fluids.all()) {
        if (!gas.is_apart()) continue;
        spaces[gas.region] = {probed(gas.to_world()), probed(gas.carriage.placement())};
        count = gas.region + 1;
    }
    commands.upload_items(buffer, std::span(spaces).first(count));
}

brasa_reading reading_of(const ProbeSum& sum, double volume, float ambient) {
    const bool is_box = volume > 0;
    const double weight = is_box ? 1 / volume : 1;
    const vec4 mean(glm::dvec4(sum.scalars) * weight);
    const vec4 peaks = is_box ? sum.peaks : glm::max(mean, 0.0F);
    const vec4 total = is_box ? sum.scalars : vec4(0);
    const vec3 velocity = sum.flow.w > 0 ? vec3(sum.flow) / sum.flow.w : vec3(0);
    return {.temperature = ambient + kelvin_per_heat * mean.x,
            .fuel = mean.y,
            .smoke = mean.z,
            .flame = mean.w,
            .velocity = {velocity.x, velocity.y, velocity.z},
            .coverage = static_cast<float>(sum.flow.w * weight),
            .peak_temperature = ambient + kelvin_per_heat * peaks.x,
            .peak_smoke = peaks.z,
            .total_heat = kelvin_per_heat * total.x,
            .total_fuel = total.y,
            .total_smoke = total.z,
            .total_flame = total.w,
            .force = {sum.force.x, sum.force.y, sum.force.z},
            .torque = {sum.torque.x, sum.torque.y, sum.torque.z}};
}

}  // namespace

Probes::Workspace::Workspace(gpu::Device& device)
    : batches(std::max(device.def().frames_in_flight, 1U)),
      shape_buffer(device, gpu::scratch("probe shapes"), sizeof(ProbeShape) * BRASA_MAX_PROBES),
      spaces(device, gpu::scratch("probed spaces"), sizeof(ProbedSpace) * 2 * MAX_REGIONS),
      shares(device, gpu::scratch("probe shares"), sizeof(ProbeSum) * PROBE_SHARES * BRASA_MAX_PROBES),
      results(device, gpu::persistent("probe results"), sizeof(ProbeSum) * BRASA_MAX_PROBES * batches.size(),
              BRASA_BUFFER_READ_BACK),
      points(device.kernel(spirv::probe_points)),
      boxes(device.kernel(spirv::probe_boxes)),
      loads(device.kernel(spirv::probe_loads)),
      finish(device.kernel(spirv::probe_finish)) {
    shapes.reserve(BRASA_MAX_PROBES);
    for (Batch& batch : batches) batch.probes.reserve(BRASA_MAX_PROBES);
}

brasa_probe Probes::create(const brasa_probe_def& def) {
    if (!work_) work_ = std::make_unique<Workspace>(device_);
    const brasa_probe made = probes_.insert({def});
    probes_.at(made).handle = made;
    return made;
}

brasa_reading Probes::read(brasa_probe handle) const {
    return probes_.at(handle).reading.value_or(reading_of({}, 0, simulation_.objects().world.ambient_temperature));
}

uint32_t Probes::batch_index() const {
    return static_cast<uint32_t>(device_.memory().frame() % work_->batches.size());
}

ProbeArgs Probes::gather() {
    Batch& batch = work_->batches[batch_index()];
    batch.probes.clear();
    batch.frame = device_.memory().frame();
    batch.ambient_temperature = simulation_.objects().world.ambient_temperature;
    work_->shapes.clear();
    ProbeArgs args{.first_result = batch_index() * BRASA_MAX_PROBES};
    for (const bool boxes : {false, true}) {
        args.point_count = args.count;
        for (const Probe& probe : probes_.all()) {
            const glm::dvec3 size(glm::make_vec3(probe.def.size));
            const double volume = size.x * size.y * size.z;
            if (probe.def.enabled == 0 || (volume > 0) != boxes) continue;
            batch.probes.push_back({probe.handle, volume});
            work_->shapes.push_back(shape_of(simulation_.objects(), simulation_.sources(), probe.def));
            ++args.count;
        }
    }
    return args;
}

void Probes::add_loads(const gpu::Commands& commands, ProbeArgs args) const {
    const auto has_collider = [](const ProbeShape& shape) { return shape.first_collider != shape.end_collider; };
    if (std::ranges::none_of(work_->shapes, has_collider)) return;
    for (const Fluid& fluid : simulation_.objects().fluids.all()) {
        const liquid::LiquidSolver* solver = simulation_.liquid_of(fluid);
        if (solver == nullptr || !solver->has_stepped() || solver->impulses() == nullptr) continue;
        // Pressure is stored as the change of velocity across a face.
        args.pressure_unit = liquid::water_density * fluid.def.voxel_size / fluid.last_dt;
        args.weight = liquid::water_density * fluid.gravity(simulation_.objects().world);
        args.rotation = grid::components(glm::quat(fluid.carriage.placement().rotation));
        simulation_.bind(commands, *solver);
        commands.bind({gpu::buffer(3, simulation_.sources().colliders()), gpu::buffer(5, *solver->impulses())});
        commands.push(args, PASS_ARGS_OFFSET);
        commands.dispatch(work_->loads, {PROBE_SHARES, args.count, 1});
    }
}

void Probes::measure(const gpu::Commands& commands) {
    const ProbeArgs args = work_ ? gather() : ProbeArgs{};
    if (args.count == 0) return;
    simulation_.update_maps(commands);
    commands.pass("probes");
    commands.full_barrier();
    commands.upload_items(work_->shape_buffer, work_->shapes);
    upload_spaces(commands, simulation_.objects(), work_->spaces);
    commands.fill(work_->shares, 0, sizeof(ProbeSum) * PROBE_SHARES * args.count);
    commands.full_barrier();

    commands.bind({gpu::buffer(1, work_->shape_buffer), gpu::buffer(2, work_->shares), gpu::buffer(4, work_->spaces)});
    commands.push(args, PASS_ARGS_OFFSET);
    for (const Solver& solver : simulation_.solvers()) {
        if (!solver.has_stepped()) continue;
        simulation_.bind(commands, solver);
        commands.bind({gpu::buffer(0, solver.map().buffer()), gpu::sampled(0, solver.scalars()),
                       gpu::sampled(1, solver.velocity())});
        if (args.point_count > 0)
            commands.dispatch(work_->points, {gpu::groups_for(args.point_count, group_size), 1, 1});
        if (args.count > args.point_count)
            commands.dispatch(work_->boxes, {PROBE_SHARES, args.count - args.point_count, 1});
    }
    add_loads(commands, args);
    commands.bind({gpu::buffer(3, work_->results)});
    commands.dispatch(work_->finish, {gpu::groups_for(args.count, group_size), 1, 1});
    commands.full_barrier();
    commands.read_back(work_->results.handle(), sizeof(ProbeSum) * args.first_result, sizeof(ProbeSum) * args.count);
}

void Probes::deliver() {
    if (!work_) return;
    Batch& batch = work_->batches[batch_index()];
    const ProbeSum* sums = static_cast<const ProbeSum*>(work_->results.mapped()) + batch_index() * BRASA_MAX_PROBES;
    for (size_t i = 0; i < batch.probes.size(); ++i) {
        const Measured& measured = batch.probes[i];
        if (probes_.find(measured.handle) == nullptr) continue;
        brasa_reading& reading = probes_.at(measured.handle)
                                     .reading.emplace(reading_of(sums[i], measured.volume, batch.ambient_temperature));
        reading.ready = 1;
        reading.frame = batch.frame;
    }
    batch.probes.clear();
}

}  // namespace brasa::world

#include "burning/fuel_bed.hpp"

#include <cstring>

namespace brasa::burning {
namespace {

Surface surface_of(const fluid::Objects& objects, const brasa_collider_def& def) {
    return cut_up(grid::outline_of(def, fluid::mesh_of(objects, def)));
}

}  // namespace

FuelBed::FuelBed(gpu::Device& device, const fluid::Objects& objects, brasa_collider handle)
    : collider_(handle),
      shape_(objects.colliders.at(handle).def.shape),
      mesh_(objects.colliders.at(handle).def.mesh),
      extent_(grid::pose_of(objects.colliders.at(handle).def).extent),
      surface_(surface_of(objects, objects.colliders.at(handle).def)),
      patches_(device, gpu::persistent("patches"), sizeof(Patch) * surface_.patches.size()),
      lattice_(device, gpu::persistent("patch lattice"), sizeof(Lattice) + sizeof(uint) * surface_.nearest.size()),
      fires_(device, gpu::persistent("patch fires"), sizeof(PatchFire) * surface_.patches.size()),
      tally_(device, gpu::persistent("burnt areas"), sizeof(Tally)),
      published_(device, gpu::persistent("published burnt areas"), sizeof(Tally), BRASA_BUFFER_READ_BACK) {
    std::memset(published_.mapped(), 0, sizeof(Tally));
}

bool FuelBed::fits(const brasa_collider_def& def) const {
    return def.shape == shape_ && (shape_ != BRASA_SHAPE_MESH || same(def.mesh, mesh_));
}

SurfacePose FuelBed::pose_at(const grid::Pose& pose) const {
    return {.rotation = grid::components(pose.rotation),
            .position = pose.position,
            .scale = shape_ == BRASA_SHAPE_MESH ? vec3(pose.scale) : pose.extent / extent_};
}

void FuelBed::forget_from(uint64_t recording) {
    if (started_in_ >= recording) refuel();
}

bool FuelBed::put_out(const gpu::Commands& commands, gpu::Kernel forget_gases) {
    const auto lost = std::exchange(lost_gases_, {});
    if (!has_started() || lost == lost_gases_) return false;
    commands.pass("burn_solids");
    commands.full_barrier();
    bind(commands);
    commands.push(lost);
    commands.dispatch(forget_gases, groups());
    return true;
}

void FuelBed::upload_surface(const gpu::Commands& commands) {
    commands.upload_items(patches_, surface_.patches);
    commands.upload_items(lattice_, std::span(&surface_.lattice, 1));
    commands.upload_items(lattice_, surface_.nearest, sizeof(Lattice));
    started_in_ = commands.serial();
}

void FuelBed::start(const gpu::Commands& commands) {
    if (has_started()) return;
    commands.full_barrier();
    upload_surface(commands);
    commands.fill(fires_, 0);
    commands.full_barrier();
}

void FuelBed::bind(const gpu::Commands& commands) const {
    commands.bind({gpu::buffer(SLOT_PATCHES, patches_), gpu::buffer(SLOT_LATTICE, lattice_),
                   gpu::buffer(SLOT_PATCH_FIRES, fires_)});
}

void FuelBed::publish(const gpu::Commands& commands, gpu::Kernel tally) const {
    bind(commands);
    commands.bind({gpu::buffer(SLOT_TALLY, tally_)});
    commands.dispatch(tally, {1, 1, 1}, gpu::Then::go_on);
    commands.full_barrier();
    commands.read_back(tally_, published_);
}

brasa_burn_status FuelBed::status() const {
    if (!has_started()) return {};
    const Tally tally = *static_cast<const Tally*>(published_.mapped());
    const auto share = [&](uint32_t area) { return static_cast<float>(static_cast<double>(area) / surface_.area); };
    return {.burnt = share(tally.burnt), .burning = share(tally.burning), .wet = share(tally.wet)};
}

void FuelBed::visit_state(gpu::StateVisitor& state) {
    if (!state.has("patch fires", has_started())) {
        if (state.restores()) refuel();
        return;
    }
    if (state.restores()) upload_surface(*state.restoring());
    state.value("lost gases", lost_gases_);
    state.buffer("patch fires", fires_);
}

}  // namespace brasa::burning

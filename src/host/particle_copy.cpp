#include "host/particle_copy.hpp"

#include <algorithm>
#include <cstring>

#include "host/buffer.hpp"
#include "host/runner.hpp"

namespace brasa::host {
namespace {

std::vector<brasa_particle> read_living(Device& device, const brasa_particle_storage& storage) {
    std::vector<brasa_particle> particles(storage.slot_count);
    if (particles.empty()) return particles;
    const HostBuffer copy(device, std::span(particles).size_bytes());
    device.run_own([&](const gpu::Commands& commands) {
        commands.full_barrier();
        commands.read_back(storage.particles, copy.resource(), gpu::BufferCopy{.bytes = copy.bytes().size()});
    });
    std::memcpy(particles.data(), copy.bytes().data(), copy.bytes().size());
    std::erase_if(particles, [](const brasa_particle& one) { return one.age >= one.life; });
    for (brasa_particle& one : particles)
        std::ranges::transform(one.position, storage.offset, one.position, std::plus());
    return particles;
}

}  // namespace

std::vector<brasa_particle> read_white_water(Device& device, brasa_context* context, brasa_liquid liquid) {
    brasa_particle_storage storage{.struct_size = sizeof storage};
    device.run(
        [&](brasa_commands commands) { check(brasa_cmd_list_white_water(context, commands, liquid, &storage)); });
    std::vector<brasa_particle> particles = read_living(device, storage);
    // Ids are random, and a few repeat.
    std::ranges::sort(particles, {},
                      [](const brasa_particle& one) { return std::tuple(one.id, one.position[0], one.age); });
    return particles;
}

std::vector<brasa_particle> read_particles(Device& device, brasa_context* context, brasa_particles system) {
    brasa_particle_storage storage{.struct_size = sizeof storage};
    check(brasa_get_particle_storage(context, system, &storage));
    std::vector<brasa_particle> particles = read_living(device, storage);
    // Ids wrap round, so they are counted from the next to be given.
    const auto next = static_cast<uint32_t>(storage.born);
    std::ranges::sort(particles, {}, [&](const brasa_particle& one) { return one.id - next; });
    return particles;
}

std::vector<brasa_particle> read_particles(Runner& runner, size_t node) {
    return read_particles(runner.device(), runner.context(), runner.player().objects(node).particles);
}

}  // namespace brasa::host

// A system's particles, read back to the host.
#pragma once

#include <vector>

#include "brasa/brasa_particles.h"

namespace brasa::host {

class Device;
class Runner;

/// Those that are alive, oldest first, with the storage's offset added.
std::vector<brasa_particle> read_particles(Device& device, brasa_context* context, brasa_particles system);
std::vector<brasa_particle> read_particles(Runner& runner, size_t node);

/// By their ids, so that runs repeat.
std::vector<brasa_particle> read_white_water(Device& device, brasa_context* context, brasa_liquid liquid);

}  // namespace brasa::host

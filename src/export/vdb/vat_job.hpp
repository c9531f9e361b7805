// The part of a bake that writes a liquid as vertex animation textures, with their mesh and Godot's files.
#pragma once

#include "export/job_run.hpp"

namespace brasa::exports {

void run_vat_job(JobRun& run, const scene::Scene& scene, size_t liquid, const VolumeJob& asked);

}  // namespace brasa::exports

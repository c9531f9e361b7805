// The particles of a bake to point files.
#pragma once

#include "export/job.hpp"
#include "formats/model/point_cloud.hpp"
#include "host/runner.hpp"

namespace brasa::exports {

/// The particle systems that a bake writes: the one that the job names, or else all, if the output is a PLY file that
/// no liquid has a claim to. For white water, it is the liquid. None for any other bake of a gas or a liquid. Throws if
/// the job's options do not suit points.
std::vector<size_t> choose_systems(const scene::Scene& scene, const VolumeJob& job,
                                   const std::filesystem::path& output);

/// Of the frame that the runner has reached, in the file's axes and units. `pace` multiplies velocities.
std::vector<formats::Point> read_points(host::Runner& runner, std::span<const size_t> systems,
                                        const formats::VdbOptions& options, double pace);

}  // namespace brasa::exports

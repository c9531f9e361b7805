// What --json prints.
#pragma once

#include "bake/catalogue.hpp"
#include "bench/runner.hpp"
#include "formats/model.hpp"
#include "formats/vdb_reader.hpp"

namespace brasa::cli {

std::string bench_json(const stage::DeviceInfo& device, std::span<const bench::Result> results);
std::string vdb_json(const formats::VdbFacts& facts);
std::string model_json(const formats::Model& model);
std::string scene_json(const scene::Scene& scene);
std::string presets_json(std::span<const bake::BuiltInScene> presets, std::span<const bake::BuiltInScene> cases);
std::string preset_json(const scene::SceneSource& preset);
std::string params_json(std::span<const scene::Table> tables);
std::string devices_json(std::span<const stage::DeviceInfo> devices);

}  // namespace brasa::cli

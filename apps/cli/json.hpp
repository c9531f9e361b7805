// What --json prints.
#pragma once

#include "bench/runner.hpp"
#include "formats/model/model.hpp"
#include "formats/vdb/vdb_reader.hpp"
#include "host/catalogue.hpp"

namespace brasa::cli {

std::string bench_json(const host::DeviceInfo& device, std::span<const bench::Result> results);
std::string vdb_json(const formats::VdbFacts& facts);
std::string model_json(const formats::Model& model);
std::string scene_json(const scene::Scene& scene);
std::string presets_json(std::span<const host::BuiltInScene> presets, std::span<const host::BuiltInScene> cases);
std::string preset_json(const scene::SceneSource& preset);
std::string params_json(std::span<const scene::Table> tables);
std::string devices_json(std::span<const host::DeviceInfo> devices, host::Api api);

}  // namespace brasa::cli

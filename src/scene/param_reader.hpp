// From what was written to a parameter's value or keyframes.
#pragma once

#include "scene/scene.hpp"

namespace brasa::scene {

/// Stores a constant in the node's record, or adds a channel. Throws on a wrong type or a value out of range.
void read_param(const brasa_param& param, const Value& value, Node& node);

/// Packs a table of named numbers and vectors into an emitter's `parameters`.
std::vector<ShaderParameter> read_shader_parameters(const Value& table, Node& emitter);

/// Throws on the first key of `table` that is not among `known`. `owner` ends "unknown key K in ".
void check_keys(const Value& table, std::span<const std::string> known, std::string_view owner);

}  // namespace brasa::scene

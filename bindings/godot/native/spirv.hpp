#pragma once

#include <vector>

#include "brasa/brasa_backend.h"

namespace brasa::godot {

/// The kernel in a form that Godot takes as it is:
/// - Its constants and its workgroup size are written in. Godot reads that size from the code, for Direct3D 12 and
///   Metal, and would miss one that a constant sets.
/// - It has one unused specialization constant. Godot 4.6 runs a kernel with none through its own optimizer, which
///   spoils some of ours.
/// - It has none of the instructions that this optimizer's parser prints a complaint of.
std::vector<uint32_t> adapt_to_godot(const brasa_kernel_desc& kernel);

}  // namespace brasa::godot

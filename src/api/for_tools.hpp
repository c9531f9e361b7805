// The only private header of the library that the tools include. The stage and the flipbook dispatch kernels of their
// own, and need the library's GPU layer and the lens and shapes that its kernels use. `brasa kernels` needs the
// translations. None of this is installed.
//
// The tools' kernels may include these files of the library, and tests/layout.sh reads this list:
// For kernels: gpu/prelude.glsl gpu/quaternion.glsl grid/shapes.glsl render/lens.glsl
// For kernels: render/rays.glsl render/render_data.h render/shared_exponent.glsl render/traced.glsl
#pragma once

#include "backends/cross/translate.hpp"
#include "gpu/commands.hpp"
#include "gpu/resources.hpp"
#include "grid/shape.hpp"
#include "render/black_body.hpp"
#include "render/box_tree.hpp"
#include "render/lens.hpp"

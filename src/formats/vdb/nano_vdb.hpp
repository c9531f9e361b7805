// The grids of a NanoVDB file, for VdbReader.
#pragma once

#include "formats/vdb/vdb_input.hpp"

namespace brasa::formats {

bool is_nano_vdb(VdbInput& input);

/// Of a file with a header, or of grids that were saved straight from memory.
std::vector<VdbGridInfo> list_nano_grids(VdbInput& input);

void read_nano_grid(VdbInput& input, const VdbEncoding& encoding, const VdbVisitor& visitor);

}  // namespace brasa::formats

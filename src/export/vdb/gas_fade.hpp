// The fade that closes a loop of voxels.
#pragma once

#include "host/gas_snapshot.hpp"

namespace brasa::exports {

/// `share` of the way between two frames of one gas. A plain blend of unrelated frames is flatter and cooler than
/// either, so each scalar then gets, rank by rank, the values that the two frames have. Peaks, totals and the filled
/// volume so pass evenly from one frame's to the other's.
host::GasSnapshot fade_gas(const host::GasSnapshot& from, const host::GasSnapshot& to, double share);

}  // namespace brasa::exports

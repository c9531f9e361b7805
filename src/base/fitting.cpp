#include "base/fitting.hpp"

namespace brasa {

void fit_def(brasa_kind kind, void* def, brasa_effect_type /*type*/, float width) {
    if (kind == BRASA_KIND_GAS) static_cast<brasa_gas_def*>(def)->voxel_size = width / 20;
}

}  // namespace brasa

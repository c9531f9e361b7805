// Defaults that follow the size of an effect.
#pragma once

#include "brasa/brasa.h"

namespace brasa {

constexpr float narrowest_effect = 1e-3F, widest_effect = 1000;

/// As brasa_fit_def(). `def` is a whole one of ours.
void fit_def(brasa_kind kind, void* def, brasa_effect_type type, float width, float depth);

}  // namespace brasa

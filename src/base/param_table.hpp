#pragma once

#include <span>

#include "brasa/brasa.h"

namespace brasa {

struct DefLayout {
    const char* name;
    size_t size;
    std::span<const brasa_param> params;
};

/// Throws on a kind that does not exist.
const DefLayout& def_layout(brasa_kind kind);

}  // namespace brasa

// The calls that need no context.
#include <cstring>
#include <vector>

#include "api/guard.hpp"
#include "base/defs.hpp"
#include "base/fitting.hpp"
#include "base/param_table.hpp"

using brasa::api::guarded;

const brasa_param* brasa_get_param(brasa_kind kind, uint32_t index) {
    const brasa_param* param = nullptr;
    guarded([&] {
        const auto params = brasa::def_layout(kind).params;
        if (index < params.size()) param = &params[index];
    });
    return param;
}

brasa_result brasa_init_def(brasa_kind kind, void* def, size_t size) {
    return guarded([&] { brasa::init_def(kind, def, size); });
}

brasa_result brasa_fit_def(brasa_kind kind, void* def, brasa_effect_type type, float width, float depth) {
    return guarded([&] {
        std::vector<std::byte> whole(brasa::def_layout(kind).size);
        brasa::import_def(kind, def, whole.data());
        brasa::fit_def(kind, whole.data(), type, width, depth);
        // The caller's struct may be an older, shorter one. It starts with its size, which stays.
        auto* theirs = static_cast<uint32_t*>(def);
        std::memcpy(theirs + 1, &whole[sizeof *theirs], std::min<size_t>(*theirs, whole.size()) - sizeof *theirs);
    });
}

brasa_result brasa_check_def(brasa_kind kind, const void* def) {
    return guarded([&] {
        std::vector<std::byte> whole(brasa::def_layout(kind).size);
        brasa::import_def(kind, def, whole.data());
    });
}

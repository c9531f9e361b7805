// Structs that cross the C API, whose callers may have been built with shorter or longer ones.
#pragma once

#include <algorithm>
#include <cstring>

#include "base/guard.hpp"

namespace brasa {

/// The bytes that a caller's struct shares with ours. `first_size` is the struct's size in its first release.
template <typename Struct>
size_t shared_size(const Struct* theirs, const char* name, size_t first_size) {
    const uint32_t size = required(theirs, name).struct_size;
    constexpr uint32_t largest_plausible = 4096;
    if (size < first_size || size > largest_plausible)
        fail(BRASA_ERROR_ARGUMENT, "struct_size of {} is {}: set it with sizeof", name, size);
    return std::min<size_t>(size, sizeof(Struct));
}
#define SIZE_THROUGH(Struct, member) (offsetof(Struct, member) + sizeof(decltype(Struct::member)))

template <typename Struct>
Struct import_struct(const Struct* theirs, const char* name, size_t first_size) {
    Struct ours{};
    std::memcpy(&ours, theirs, shared_size(theirs, name, first_size));
    return ours;
}

template <typename Struct>
void export_struct(Struct ours, Struct* theirs, const char* name, size_t first_size) {
    const size_t size = shared_size(theirs, name, first_size);
    ours.struct_size = theirs->struct_size;
    std::memcpy(theirs, &ours, size);
}

}  // namespace brasa

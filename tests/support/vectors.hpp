#pragma once

#include <glm/vec3.hpp>

namespace brasa::test {

/// Sets a def's three floats.
inline void put(float* field, glm::vec3 value) {
    for (int i = 0; i < 3; ++i) field[i] = value[i];
}

}  // namespace brasa::test

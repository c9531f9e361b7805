// What the tests of OBJ and glTF files share.
#pragma once

#include <gmock/gmock.h>

#include "formats/model/model.hpp"
#include "support/files.hpp"

namespace brasa::formats {

inline testing::AssertionResult near(const glm::vec3& a, const glm::vec3& b, float tolerance = 1e-5F) {
    if (glm::distance(a, b) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << a.x << " " << a.y << " " << a.z << " is not " << b.x << " " << b.y << " "
                                       << b.z;
}

inline Model load(const std::string& name, const std::string& bytes, ModelContent content = ModelContent::shape) {
    const test::TempDir folder;
    return load_model(folder.write(name, bytes), content);
}

inline std::vector<glm::vec2> places_in(const TextureMap& map, std::vector<glm::vec2> uvs) {
    for (glm::vec2& uv : uvs) uv = map.transform * glm::vec3(uv, 1);
    return uvs;
}

inline float area(const Model& model) {
    const std::vector<glm::vec3> p = posed_positions(model, pose_model(model));
    float sum = 0;
    for (size_t i = 0; i < model.indices.size(); i += 3) {
        const glm::vec3 corner = p.at(model.indices[i]);
        sum += glm::length(glm::cross(p.at(model.indices[i + 1]) - corner, p.at(model.indices[i + 2]) - corner)) / 2;
    }
    return sum;
}

}  // namespace brasa::formats

#pragma once

#include "engine.hpp"
#include "fire_light.hpp"

namespace brasa::godot {

/// Shows a fire's light on Godot's surfaces. It is no node, so it never lights the smoke a second time.
class OmniLight {
public:
    explicit OmniLight(Rid scenario);
    OmniLight(const OmniLight&) = delete;
    OmniLight& operator=(const OmniLight&) = delete;
    ~OmniLight();

    void set_up(double energy, bool has_shadows);
    void follow(const FireLight& fire, glm::vec3 node);

private:
    Rid light_, instance_;
    float energy_ = 1, range_ = 0;
    bool is_lit_ = true;
};

}  // namespace brasa::godot

// Draws the stage, with volumes and lamps from the renderer's test studio.
#pragma once

#include <glm/gtc/packing.hpp>

#include "render/studio.hpp"
#include "stage/stage.hpp"
#include "support/device.hpp"

namespace brasa::test {

/// Starts black, with no floor, bloom or haze. The camera sees a square of 2 m along -Z, without perspective.
class Theatre : public Studio {
protected:
    Theatre() {
        settings.samples = 1;
        settings.reflections = 2;
        settings.floor_colour = {1, 1, 1};
        settings.renderer.haze = 0;
        props.reserve(64);
    }

    /// White and matt. A round shape's radius and height are the size's x and y.
    scene::Prop& place(brasa_shape shape, vec3 position, vec3 size, vec3 rotation = {}) {
        scene::Prop prop{.collider = brasa_default_collider_def(), .colour = {1, 1, 1}};
        prop.collider.shape = shape;
        prop.collider.radius = size.x;
        prop.collider.height = size.y;
        put(prop.collider.position, position);
        put(prop.collider.size, size);
        put(prop.collider.rotation, rotation);
        return props.emplace_back(prop);
    }

    scene::Prop& place_mirror(vec3 position, float width, vec3 rotation = {}) {
        scene::Prop& mirror = place(BRASA_SHAPE_PLANE, position, vec3(width), rotation);
        mirror.roughness = 0;
        mirror.metallic = 1;
        return mirror;
    }

    brasa_light add_lamp(brasa_light_type type, vec3 position = {}, float radius = 0.01F) {
        brasa_light_def def = brasa_default_light_def();
        def.type = type;
        def.radius = radius;
        put(def.position, position);
        put(def.direction, {0, -1, 0});
        return add(def);
    }

    /// With no smoke.
    brasa_volume add_flame(vec3 position, const Filling& filling) {
        brasa_volume_def def = plain_volume();
        put(def.position, position);
        return add(def, filling);
    }

    void look(vec3 from, vec3 at, vec3 up = {0, 1, 0}) {
        put(camera.position, from);
        put(camera.target, at);
        put(camera.up, up);
    }

    /// Linear light.
    Shot shoot() {
        stage_.draw({.camera = camera, .settings = settings, .props = props});
        const std::vector<uint16_t> halves = stage_.linear_image().rgba;
        Shot shot{side, std::vector<vec4>(halves.size() / 4)};
        for (size_t i = 0; i < halves.size(); ++i)
            shot.pixels[i / 4][static_cast<int>(i % 4)] = glm::unpackHalf1x16(halves[i]);
        return shot;
    }

    /// The latest picture's bytes, as numbers from 0 to 255.
    Shot displayed() {
        const std::vector<uint8_t> bytes = stage_.display_image().rgba;
        Shot shot{side, std::vector<vec4>(bytes.size() / 4)};
        for (size_t i = 0; i < bytes.size(); ++i) shot.pixels[i / 4][static_cast<int>(i % 4)] = bytes[i];
        return shot;
    }

    /// What a spot on the floor shows to an eye that looks in under whatever hangs above it.
    float floor_light(float x, float z = 0) {
        settings.floor = 1;
        look({x, 0.1, z + 4}, {x, 0, z});
        camera.height = 1e-4F;
        settings.transparent = 1;
        const vec4 seen = shoot().mean();
        return seen.r / seen.a;
    }

    static float mean_difference(const Shot& a, const Shot& b) {
        float total = 0;
        for (size_t i = 0; i < a.pixels.size(); ++i) total += std::abs(a.pixels[i].r - b.pixels[i].r);
        return total / static_cast<float>(a.pixels.size());
    }

    scene::RenderSettings settings;
    std::vector<scene::Prop> props;

private:
    stage::Stage stage_{device(), context(), side, side};
};

}  // namespace brasa::test

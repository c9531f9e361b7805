// All that the game asks of Brasa: a torch from a scene file, smoke from a vent, solids, lamps and a heat sensor.
#pragma once

#include <brasa/brasa_scene.h>

#include <brasa/brasa.hpp>

#include "room/raster.hpp"

constexpr uint32_t frames_in_flight = 2;

struct EffectOptions {
    const char* torch_file = nullptr;
    std::vector<const char*> torch_overrides;
    float smoke_voxel = 0;    ///< metres
    float smoke_warm_up = 0;  ///< seconds
};

class Effects {
public:
    Effects(const Gpu& gpu, const EffectOptions& options, const Player& player);

    /// Once the frame before last has finished.
    void begin_frame();

    /// Kelvin, as it was `frames_in_flight` frames ago.
    [[nodiscard]] float sensor_temperature() const;

    void set_alarm(bool on);
    void step(VkCommandBuffer commands, const Player& player, float seconds);

    /// Before the room is drawn, which reads the result through trace.glsl.
    [[nodiscard]] brasa_lit_scene light(VkCommandBuffer commands, const Player& player);

    /// Lays fire and smoke over the room, into `picture`.
    void draw(VkCommandBuffer commands, const Player& player, const Raster& room, const Image& picture);

private:
    /// Returns the seconds for which its file wants it warmed up.
    float add_torch(const EffectOptions& options, const Player& player);
    void add_smoke(float voxel_size);
    void add_solids(const Player& player);
    void add_lamps();
    void add_sensor();

    brasa::Context context_;
    // After the context, so that it is destroyed first.
    std::unique_ptr<brasa_scene_instance, void (*)(brasa_scene_instance*)> torch_{nullptr,
                                                                                  brasa_scene_destroy_instance};
    brasa_gas smoke_{};
    brasa_collider body_{};
    brasa_light alarm_{};
    brasa_probe sensor_{};
};

// What torch-vulkan and torch-opengl share beside the room: their flags, and a walk that writes pictures.
#pragma once

#include <array>
#include <cstdio>
#include <filesystem>

#include "common/flags.h"
#include "room/room.hpp"

struct Walk {
    /// Reads the flags. The defaults of files lie beside the program.
    explicit Walk(const char* program) : folder(std::filesystem::path(program).parent_path()) {}

    std::filesystem::path folder;
    uint32_t width = static_cast<uint32_t>(flag_number("--width", 960, 8, 8192));
    uint32_t height = static_cast<uint32_t>(flag_number("--height", 540, 8, 8192));
    double fps = flag_number("--fps", 60, 1, 1000);
    double seconds = flag_number("--seconds", 2, 0, 3600);
    int every = static_cast<int>(flag_number("--every", 30, 1, 1e6));
    std::string output = flag_text("--output", "torch");
    std::string torch_file = flag_text("--torch", beside_program("torch.toml").c_str());
    std::string night_file = flag_text("--night", beside_program("night.toml").c_str());
    Player player;

    [[nodiscard]] std::string beside_program(const char* name) const { return (folder / name).string(); }
    [[nodiscard]] float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }

    /// Calls `draw(seconds)` for each frame, and `save(path)` for each picture.
    void run(const auto& draw, const auto& save) {
        const auto interval = static_cast<float>(1 / fps);
        const auto last = static_cast<int>(std::lround(seconds * fps));
        for (int frame = 1; frame <= last; ++frame) {
            player.move({.forward = 0.6F}, interval);
            draw(interval);
            if (frame % every != 0 && frame != last) continue;
            std::array<char, 32> ending{};
            std::snprintf(ending.data(), ending.size(), "_%04d.png", frame);
            save((output + ending.data()).c_str());
        }
    }
};

// What a window manager and a file manager send to a window, and what the screen shows: all that xdotool lacks.
#pragma once

#include <filesystem>
#include <string>

namespace brasa::test {

void ask_to_close(const std::string& display, unsigned long window);

/// By the XDND protocol. Returns once the window has taken it.
void drop_file(const std::string& display, unsigned long window, const std::filesystem::path& file);

/// As 0xRRGGBB, on a screen of 24 bits.
unsigned long read_pixel(const std::string& display, int x, int y);

}  // namespace brasa::test

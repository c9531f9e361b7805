// What a window manager and a file manager send to a window, which xdotool cannot.
#pragma once

#include <filesystem>
#include <string>

namespace brasa::test {

void ask_to_close(const std::string& display, unsigned long window);

/// By the XDND protocol. Returns once the window has taken it.
void drop_file(const std::string& display, unsigned long window, const std::filesystem::path& file);

}  // namespace brasa::test

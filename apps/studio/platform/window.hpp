// The window, on Dear ImGui's GLFW and OpenGL 3 back ends.
// The input queue is written here because ImGui 1.86 has none, and would lose clicks and keys during a slow frame.
#pragma once

#include <imgui.h>

#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

struct GLFWwindow;

namespace brasa::studio {

/// Asks for a frame. Any thread may call it while the window exists.
void wake_window();

/// The same for the window's own thread, counted from the end of the current frame.
void redraw_in(double seconds);

/// Frames are drawn only after input or a request, so that an idle studio costs nothing.
class Window {
public:
    /// Also makes the ImGui context. Throws if there is no display.
    Window();
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// The interface's scale, where 1 suits a screen of 96 dots an inch.
    static float ui_scale();

    /// Waits at most that long for a frame to be due, and returns whether one is.
    bool wait(double seconds);

    void begin_frame();

    /// If the driver has reset the card, this replaces the window. It throws only if no new one opens for 15 s.
    void end_frame(const ImVec4& background, const std::string& title);

    bool take_close_request() { return std::exchange(wants_close_, false); }
    std::vector<std::filesystem::path> take_dropped_files() { return std::exchange(dropped_, {}); }

    void hide();

private:
    enum class Input : uint8_t { redraw, motion, character, key_press, key_release, button };

    struct Event {
        Input type;
        std::function<void(ImGuiIO&)> apply;
    };

    static void queue(GLFWwindow* window, Input type, std::function<void(ImGuiIO&)> apply = {});
    bool open(int width, int height);
    void close();
    void reopen();
    void install_callbacks();
    void feed_events();

    GLFWwindow* window_ = nullptr;
    std::deque<Event> events_;
    std::vector<std::filesystem::path> dropped_;
    bool wants_close_ = false;
    int frames_owed_ = 2;
    double redraw_time_ = 0;  ///< on GLFW's clock
    std::string title_ = "Brasa Studio";
    unsigned (*reset_status_)() = nullptr;  ///< glGetGraphicsResetStatusARB, if the driver has it
};

}  // namespace brasa::studio

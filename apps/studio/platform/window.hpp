// The window, and its input as Dear ImGui takes it.
#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

struct GLFWwindow;

namespace brasa::studio {

class Window {
public:
    /// Needs an ImGui context. Throws if there is no display.
    Window();
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Ends a wait(). Any thread may call it while the window exists.
    static void wake();

    /// Returns at the first event, or after that long.
    void wait(double seconds);

    /// Whether anything has happened that start_frame() has not yet passed on.
    [[nodiscard]] bool has_input() const { return !events_.empty(); }

    /// ImGui only sees the state at each frame, so presses are fed to it one at a time, and none is lost in a slow one.
    void start_frame();

    bool take_close_request();
    std::vector<std::filesystem::path> take_dropped_files();

    void set_title(const std::string& title);
    void hide();

    /// How much larger than on a screen of 96 dots an inch things should be drawn.
    [[nodiscard]] float density() const;

    [[nodiscard]] GLFWwindow* handle() const { return window_; }

private:
    struct Event {
        enum class Type : uint8_t { move, button, wheel, key, letter, other };
        Type type = Type::other;
        int code = 0;
        bool is_down = false;
        double x = 0, y = 0;
    };

    void listen();
    void feed_events(float pixels_per_unit);
    void show_cursor();

    GLFWwindow* window_ = nullptr;
    std::deque<Event> events_;
    std::vector<std::filesystem::path> dropped_;
    bool wants_close_ = false;
    std::string title_;
    int cursor_ = -1;
    std::vector<void*> cursors_;
    double frame_time_ = 0;
};

}  // namespace brasa::studio

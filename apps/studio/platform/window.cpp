#include "platform/window.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include "base/error.hpp"
#include "os/environment.hpp"
#include "platform/imports.hpp"
#include "platform/textures.hpp"

#ifdef _WIN32
// Their drivers then open a laptop's window on the discrete card, where the pictures are.
extern "C" {
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;
}
#endif

namespace brasa::studio {
namespace {

constexpr double never = 1e9;
std::atomic<bool> is_woken{false};
double redraw_delay = never;

Window& owner_of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

/// GLFW names keys by their place on an American keyboard. A shortcut means the letter that is printed on the key.
int as_printed(int key, int scancode) {
    const char* name = glfwGetKeyName(key, scancode);
    if (name == nullptr || name[0] == 0 || name[1] != 0) return key;
    if (name[0] >= 'a' && name[0] <= 'z') return name[0] - 'a' + 'A';
    return name[0] == '+' ? '=' : name[0] == '-' ? '-' : key;
}

std::string last_glfw_error() {
    const char* cause = nullptr;
    glfwGetError(&cause);
    return cause != nullptr ? cause : "no cause was given";
}

/// A popup, tooltip or banner takes its size from the previous frame, so new contents need a second frame.
bool is_being_sized(const ImGuiWindow* window) {
    const ImVec2 change = ImFloor(window->DC.CursorMaxPos - window->DC.CursorStartPos) - window->ContentSize;
    return window->Active && (window->Flags & ImGuiWindowFlags_AlwaysAutoResize) != 0 &&
           (window->Appearing || ImLengthSqr(change) > 0);
}

int scaled(int length, int limit) {
    return std::min(limit, static_cast<int>(static_cast<float>(length) * Window::ui_scale()));
}

}  // namespace

Window::Window() {
    if (glfwInit() != GLFW_TRUE) {
        fail(BRASA_ERROR_DEVICE,
             "the studio needs a display, and found none ({}); `brasa render`, `bake`, `flipbook` and `sprite` work "
             "without one",
             last_glfw_error());
    }
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigInputTextCursorBlink = false;  // an idle studio draws no frames
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, GLFW_LOSE_CONTEXT_ON_RESET);
    for (const int hint : {GLFW_DEPTH_BITS, GLFW_STENCIL_BITS}) glfwWindowHint(hint, 0);
    for (const int hint : {GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME}) glfwWindowHintString(hint, "brasa-studio");
    int width = 1440, height = 900;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    // Otherwise its title bar would push its lower edge off a small screen.
    glfwWindowHint(GLFW_MAXIMIZED, scaled(960, height) == height ? GLFW_TRUE : GLFW_FALSE);
    if (!open(scaled(1600, width), scaled(960, height)))
        fail(BRASA_ERROR_DEVICE, "cannot open a window with OpenGL 3: {}", last_glfw_error());
}

Window::~Window() {
    close();
    ImGui::DestroyContext();
    glfwTerminate();
}

bool Window::open(int width, int height) {
    window_ = glfwCreateWindow(width, height, title_.c_str(), nullptr, nullptr);
    if (window_ == nullptr) return false;
    glfwSetWindowSizeLimits(window_, scaled(900, width), scaled(560, height), GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    if (glfwExtensionSupported("GL_ARB_robustness") == GLFW_TRUE)
        reset_status_ = reinterpret_cast<unsigned (*)()>(glfwGetProcAddress("glGetGraphicsResetStatusARB"));
    ImGui_ImplGlfw_InitForOpenGL(window_, /*install_callbacks=*/false);
    ImGui_ImplOpenGL3_Init();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
    install_callbacks();
    return true;
}

void Window::close() {
    if (window_ == nullptr) return;
    forget_textures();
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    glfwDestroyWindow(std::exchange(window_, nullptr));
}

/// GLFW cannot give a window a new context. After a reset, a card may take seconds to come back.
void Window::reopen() {
    int x = 0, y = 0, width = 0, height = 0;
    glfwGetWindowPos(window_, &x, &y);
    glfwGetWindowSize(window_, &width, &height);
    close();
    for (int tries = 1; !open(width, height); ++tries) {
        if (tries == 30) fail(BRASA_ERROR_DEVICE, "the display's device was lost: {}", last_glfw_error());
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
    }
    glfwSetWindowPos(window_, x, y);
    queue(window_, Input::button, [](ImGuiIO& io) {  // the old window's releases will never arrive
        io.ClearInputKeys();
        std::ranges::fill(io.MouseDown, false);
    });
}

void Window::queue(GLFWwindow* window, Input type, std::function<void(ImGuiIO&)> apply) {
    owner_of(window).events_.push_back({type, std::move(apply)});
}

void Window::install_callbacks() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        queue(window, Input::motion, [=](ImGuiIO& io) {
            io.MousePos = ImVec2(static_cast<float>(x), static_cast<float>(y)) * io.DisplayFramebufferScale;
        });
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*mods*/) {
        if (button < ImGuiMouseButton_COUNT)
            queue(window, Input::button, [=](ImGuiIO& io) { io.MouseDown[button] = action == GLFW_PRESS; });
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
        queue(window, Input::motion, [=](ImGuiIO&) { ImGui_ImplGlfw_ScrollCallback(nullptr, x, y); });
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int mods) {
        if (key == GLFW_KEY_UNKNOWN || action == GLFW_REPEAT)
            return queue(window, Input::redraw);  // ImGui repeats keys
        queue(window, action == GLFW_PRESS ? Input::key_press : Input::key_release,
              [=](ImGuiIO&) { ImGui_ImplGlfw_KeyCallback(nullptr, as_printed(key, scancode), 0, action, mods); });
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        queue(window, Input::character, [=](ImGuiIO& io) { io.AddInputCharacter(character); });
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        std::copy_n(paths, count, std::back_inserter(owner_of(window).dropped_));
        queue(window, Input::redraw);
    });
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) {
        owner_of(window).wants_close_ = true;
        queue(window, Input::redraw);
    });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { queue(window, Input::redraw); });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { queue(window, Input::redraw); });
}

void wake_window() {
    is_woken = true;
    glfwPostEmptyEvent();
}

void redraw_in(double seconds) {
    redraw_delay = std::min(redraw_delay, seconds);
}

bool Window::wait(double seconds) {
    const auto is_due = [&] {
        return frames_owed_ > 0 || is_woken || redraw_delay == 0 || glfwGetTime() >= redraw_time_;
    };
    const double timeout = std::min(seconds, redraw_time_ - glfwGetTime());
    timeout > 0 && events_.empty() && !is_due() ? glfwWaitEventsTimeout(timeout) : glfwPollEvents();
    if (!events_.empty()) frames_owed_ = 3;  // a popup is opened, measured and then placed
    return is_due();
}

/// ImGui sees only the state at each frame, so each press gets a frame of its own.
void Window::feed_events() {
    bool has_pressed_key = false, has_changed = false;
    for (; !events_.empty(); events_.pop_front()) {
        const auto& [type, apply] = events_.front();
        const bool is_press = type == Input::button || type == Input::key_press;
        if ((is_press && has_changed) || (has_pressed_key && type != Input::character)) return;
        if (apply) apply(ImGui::GetIO());
        if (type == Input::button) return events_.pop_front();
        has_pressed_key = has_pressed_key || is_press;
        has_changed = has_changed || type != Input::redraw;
    }
}

void Window::begin_frame() {
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    is_woken = false;
    redraw_delay = never;
    ImGuiIO& io = ImGui::GetIO();
    const ImVec2 mouse = io.MousePos;
    const std::array buttons = std::to_array(io.MouseDown);
    ImGui_ImplGlfw_NewFrame();
    // The back end has polled the mouse, which may be ahead of the queue.
    io.MousePos = mouse;
    std::ranges::copy(buttons, io.MouseDown);
    feed_events();
    // The interface is laid out in pixels, so that text is sharp on a dense screen.
    io.DisplaySize = ImFloor(io.DisplaySize * std::exchange(io.DisplayFramebufferScale, {1, 1}) + ImVec2(0.5F, 0.5F));
    ImGui::NewFrame();
}

void Window::end_frame(const ImVec4& background, const std::string& title) {
    ImGui::Render();
    glClearColor(background.x, background.y, background.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
    release_imports();
    if (std::ranges::any_of(GImGui->Windows, is_being_sized)) redraw_in(0);
    redraw_time_ = glfwGetTime() + redraw_delay;
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
    if (reset_status_ != nullptr && reset_status_() != GL_NO_ERROR) reopen();
}

void Window::hide() {
    glfwHideWindow(window_);
    glfwPollEvents();
}

float Window::ui_scale() {
    const float given = std::strtof(os::variable("BRASA_UI_SCALE").c_str(), nullptr);
    if (given > 0) return std::clamp(given, 0.5F, 4.F);
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (monitor == nullptr) return 1;
    float scale = 1;
    int millimetres = 0;
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    glfwGetMonitorPhysicalSize(monitor, &millimetres, nullptr);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (scale > 1 || mode == nullptr || millimetres < 100 || mode->height < 1400) return std::max(scale, 1.F);
    const double dots_per_inch = 25.4 * mode->width / millimetres;  // many X desktops report no scale
    return dots_per_inch > 190 ? 2 : dots_per_inch > 135 ? 1.5F : 1;
}

}  // namespace brasa::studio

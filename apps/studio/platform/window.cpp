#include "platform/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.hpp"

namespace brasa::studio {
namespace {

constexpr auto editing_keys = std::to_array<std::pair<ImGuiKey, int>>({{ImGuiKey_Tab, GLFW_KEY_TAB},
                                                                       {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
                                                                       {ImGuiKey_RightArrow, GLFW_KEY_RIGHT},
                                                                       {ImGuiKey_UpArrow, GLFW_KEY_UP},
                                                                       {ImGuiKey_DownArrow, GLFW_KEY_DOWN},
                                                                       {ImGuiKey_PageUp, GLFW_KEY_PAGE_UP},
                                                                       {ImGuiKey_PageDown, GLFW_KEY_PAGE_DOWN},
                                                                       {ImGuiKey_Home, GLFW_KEY_HOME},
                                                                       {ImGuiKey_End, GLFW_KEY_END},
                                                                       {ImGuiKey_Insert, GLFW_KEY_INSERT},
                                                                       {ImGuiKey_Delete, GLFW_KEY_DELETE},
                                                                       {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE},
                                                                       {ImGuiKey_Space, GLFW_KEY_SPACE},
                                                                       {ImGuiKey_Enter, GLFW_KEY_ENTER},
                                                                       {ImGuiKey_Escape, GLFW_KEY_ESCAPE},
                                                                       {ImGuiKey_KeyPadEnter, GLFW_KEY_KP_ENTER},
                                                                       {ImGuiKey_A, GLFW_KEY_A},
                                                                       {ImGuiKey_C, GLFW_KEY_C},
                                                                       {ImGuiKey_V, GLFW_KEY_V},
                                                                       {ImGuiKey_X, GLFW_KEY_X},
                                                                       {ImGuiKey_Y, GLFW_KEY_Y},
                                                                       {ImGuiKey_Z, GLFW_KEY_Z}});

Window& owner_of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

/// GLFW names keys by their place on an American keyboard. A shortcut means the letter that is printed on the key.
int as_printed(int key, int scancode) {
    const char* name = key == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(key, scancode);
    if (name == nullptr || name[0] == 0 || name[1] != 0) return key;
    if (name[0] >= 'a' && name[0] <= 'z') return name[0] - 'a' + 'A';
    return name[0] == '+' ? '=' : name[0] == '-' ? '-' : key;
}

std::string last_glfw_error() {
    const char* cause = nullptr;
    glfwGetError(&cause);
    return cause != nullptr ? cause : "no cause was given";
}

/// Many X desktops report no scale, so the size of the screen's dots counts too.
float density_of(GLFWmonitor* monitor) {
    if (monitor == nullptr) return 1;
    float scale = 1;
    int millimetres = 0;
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    glfwGetMonitorPhysicalSize(monitor, &millimetres, nullptr);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (scale > 1 || mode == nullptr || millimetres < 100 || mode->height < 1400) return std::max(scale, 1.F);
    const double dots_per_inch = 25.4 * mode->width / millimetres;
    return dots_per_inch > 190 ? 2 : dots_per_inch > 135 ? 1.5F : 1;
}

}  // namespace

Window::Window() {
    glfwInitHint(GLFW_JOYSTICK_HAT_BUTTONS, GLFW_FALSE);
    if (glfwInit() != GLFW_TRUE) {
        fail(BRASA_ERROR_DEVICE,
             "the studio needs a display, and found none ({}); `brasa render`, `bake`, `flipbook` and `sprite` work "
             "without one",
             last_glfw_error());
    }
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const float scale = density();
    int width = 1440, height = 900;
    if (monitor != nullptr) glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    width = std::min(width, static_cast<int>(1600 * scale));
    height = std::min(height, static_cast<int>(960 * scale));
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    for (const int hint : {GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME}) glfwWindowHintString(hint, "brasa-studio");
    window_ = glfwCreateWindow(width, height, "Brasa Studio", nullptr, nullptr);
    if (window_ == nullptr) {
        const std::string cause = last_glfw_error();
        glfwTerminate();
        fail(BRASA_ERROR_DEVICE, "cannot open a window: {}", cause);
    }
    glfwSetWindowSizeLimits(window_, std::min(width, static_cast<int>(900 * scale)),
                            std::min(height, static_cast<int>(560 * scale)), GLFW_DONT_CARE, GLFW_DONT_CARE);
    listen();

    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;  // nothing is drawn while nothing happens
    io.BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
    for (const auto& [theirs, ours] : editing_keys) io.KeyMap[theirs] = ours;
    io.SetClipboardTextFn = [](void* /*user*/, const char* text) { glfwSetClipboardString(nullptr, text); };
    io.GetClipboardTextFn = [](void* /*user*/) { return glfwGetClipboardString(nullptr); };
    for (const int shape : {GLFW_ARROW_CURSOR, GLFW_IBEAM_CURSOR, GLFW_CROSSHAIR_CURSOR, GLFW_VRESIZE_CURSOR,
                            GLFW_HRESIZE_CURSOR, GLFW_ARROW_CURSOR, GLFW_ARROW_CURSOR, GLFW_HAND_CURSOR})
        cursors_.push_back(glfwCreateStandardCursor(shape));  // in the order of ImGuiMouseCursor
}

Window::~Window() {
    glfwTerminate();
}

void Window::listen() {
    using Type = Event::Type;
    glfwSetWindowUserPointer(window_, this);
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        owner_of(window).events_.push_back({.type = Type::move, .x = x, .y = y});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int /*mods*/) {
        if (button < ImGuiMouseButton_COUNT)
            owner_of(window).events_.push_back({Type::button, button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
        owner_of(window).events_.push_back({.type = Type::wheel, .x = x, .y = y});
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int /*mods*/) {
        if (key >= 0 && action != GLFW_REPEAT)
            owner_of(window).events_.push_back({Type::key, as_printed(key, scancode), action == GLFW_PRESS});
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned letter) {
        owner_of(window).events_.push_back({Type::letter, static_cast<int>(letter)});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        Window& self = owner_of(window);
        self.dropped_.insert(self.dropped_.end(), paths, paths + count);
        self.events_.emplace_back();
    });
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* window) {
        owner_of(window).wants_close_ = true;
        owner_of(window).events_.emplace_back();
    });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { owner_of(window).events_.emplace_back(); });
    glfwSetFramebufferSizeCallback(
        window_, [](GLFWwindow* window, int /*width*/, int /*height*/) { owner_of(window).events_.emplace_back(); });
}

void Window::wake() {
    glfwPostEmptyEvent();
}

void Window::wait(double seconds) {
    seconds > 0 && events_.empty() ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
}

void Window::feed_events(float pixels_per_unit) {
    using Type = Event::Type;
    ImGuiIO& io = ImGui::GetIO();
    bool has_pressed_key = false, has_changed = false;
    for (; !events_.empty(); events_.pop_front()) {
        const Event& event = events_.front();
        const bool is_press = event.type == Type::button || (event.type == Type::key && event.is_down);
        if ((is_press && has_changed) || (has_pressed_key && event.type != Type::letter)) return;
        if (event.type == Type::move)
            io.MousePos = {static_cast<float>(event.x) * pixels_per_unit,
                           static_cast<float>(event.y) * pixels_per_unit};
        if (event.type == Type::wheel) {
            io.MouseWheelH += static_cast<float>(event.x);
            io.MouseWheel += static_cast<float>(event.y);
        }
        if (event.type == Type::letter) io.AddInputCharacter(static_cast<unsigned>(event.code));
        if (event.type == Type::key) io.KeysDown[event.code] = event.is_down;
        if (event.type == Type::button) {
            io.MouseDown[event.code] = event.is_down;
            return events_.pop_front();
        }
        has_pressed_key = has_pressed_key || is_press;
        has_changed = has_changed || event.type != Type::other;
    }
}

void Window::show_cursor() {
    const int wanted = ImGui::GetMouseCursor();
    if (std::exchange(cursor_, wanted) == wanted) return;
    const bool is_known = wanted >= 0 && wanted < std::ssize(cursors_);
    glfwSetCursor(window_, is_known ? static_cast<GLFWcursor*>(cursors_[static_cast<size_t>(wanted)]) : nullptr);
}

void Window::start_frame() {
    show_cursor();
    ImGuiIO& io = ImGui::GetIO();
    int units = 0, width = 0, height = 0;
    glfwGetWindowSize(window_, &units, nullptr);
    glfwGetFramebufferSize(window_, &width, &height);
    io.DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
    const double now = glfwGetTime();
    io.DeltaTime = static_cast<float>(std::max(now - std::exchange(frame_time_, now), 1e-4));
    feed_events(units > 0 ? io.DisplaySize.x / static_cast<float>(units) : 1);
    io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
    io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
    io.KeyAlt = io.KeysDown[GLFW_KEY_LEFT_ALT];
}

bool Window::take_close_request() {
    return std::exchange(wants_close_, false);
}

std::vector<std::filesystem::path> Window::take_dropped_files() {
    return std::exchange(dropped_, {});
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::hide() {
    glfwHideWindow(window_);
    glfwPollEvents();
}

float Window::density() const {
    const char* given = std::getenv("BRASA_UI_SCALE");
    const float scale = given != nullptr ? std::strtof(given, nullptr) : 0;
    return scale > 0 ? std::clamp(scale, 0.5F, 4.F) : density_of(glfwGetPrimaryMonitor());
}

}  // namespace brasa::studio

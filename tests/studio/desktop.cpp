#include "studio/desktop.hpp"

#include <csignal>
#include <sstream>

#include "studio/x_messages.hpp"

namespace brasa::test {

void Desktop::SetUp() {
    for (const char* program : {"Xvfb", "xdotool"})
        ASSERT_TRUE(has_program(program)) << "./dev test installs " << program;
    server_.emplace(own_.path(), Command{.arguments = {"-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten",
                                                       "tcp", "-noreset"},
                                         .program = "Xvfb"});
    server_->wait_until([&] { return server_->output_so_far().ends_with('\n'); });
    const std::string number = server_->output_so_far();
    ASSERT_FALSE(number.empty()) << server_->wait().err;
    display_ = ":" + number.substr(0, number.size() - 1);
}

void Desktop::TearDown() {
    if (studio_) crash();
    if (display_.empty()) return;
    server_->send(SIGTERM);
    server_->wait();
}

void Desktop::launch(std::vector<std::string> arguments, std::vector<std::string> environment) {
    std::filesystem::remove(own_ / "map");
    arguments.insert(arguments.begin(), "studio");
    environment.insert(environment.end(), {"DISPLAY=" + display_, "BRASA_STUDIO_MAP=" + (own_ / "map").string(),
                                           "XDG_STATE_HOME=" + (folder() / "state").string()});
    studio_.emplace(folder().path(), Command{.arguments = arguments, .environment = environment});
    const glm::ivec2 menu = place_of("File");
    // With no window manager, keys go to the window under the mouse.
    xdotool({"mousemove", std::to_string(menu.x + 400), std::to_string(menu.y)});
}

void Desktop::crash() {
    studio_->send(SIGKILL);
    EXPECT_EQ(studio_->wait().err, "");
    studio_.reset();
}

Outcome Desktop::outcome() {
    const auto patience = std::chrono::steady_clock::now() + std::chrono::minutes(4);
    studio_->wait_until([&] { return std::chrono::steady_clock::now() > patience; });
    studio_->send(SIGKILL);
    Outcome result = studio_->wait();
    studio_.reset();
    return result;
}

std::map<std::string, std::string> Desktop::read_map() const {
    std::map<std::string, std::string> entries;
    std::istringstream lines(std::filesystem::exists(own_ / "map") ? read_file(own_ / "map") : "");
    for (std::string name, rest; std::getline(lines, name, '\t') && std::getline(lines, rest);) entries[name] = rest;
    return entries;
}

void Desktop::await_that(const std::string& what, const std::function<bool()>& holds) const {
    // Only so that a fault ends the test.
    const auto patience = std::chrono::steady_clock::now() + std::chrono::minutes(4);
    bool has_held = false;
    studio_->wait_until([&] { return (has_held = holds()) || std::chrono::steady_clock::now() > patience; });
    if (!has_held)
        throw std::runtime_error("the studio never showed " + what + ", but " + testing::PrintToString(read_map()));
}

std::string Desktop::fact(const std::string& name) const {
    return read_map()[name];
}

void Desktop::await(const std::string& name, const testing::Matcher<std::string>& expected) const {
    await_that("a " + name + " that " + testing::DescribeMatcher<std::string>(expected),
               [&] { return expected.Matches(fact(name)); });
}

glm::ivec2 Desktop::place_of(const std::string& control) {
    glm::ivec2 place{};
    await_that(control, [&] { return !(std::istringstream(fact(control)) >> place.x >> place.y).fail(); });
    return place;
}

std::string Desktop::xdotool(std::vector<std::string> arguments) {
    const Outcome result =
        Process(own_.path(), {std::move(arguments), {"DISPLAY=" + display_, "LC_ALL=C.UTF-8"}, "xdotool"}).wait();
    if (result.status != 0) throw std::runtime_error("xdotool failed: " + result.err);
    return result.out;
}

unsigned long Desktop::window() {
    const std::string pointed_at = xdotool({"getmouselocation"});
    return std::stoul(pointed_at.substr(pointed_at.rfind(':') + 1));
}

unsigned long Desktop::colour_at(glm::ivec2 point) {
    return read_pixel(display_, point.x, point.y);
}

void Desktop::drop(const std::filesystem::path& file) {
    drop_file(display_, window(), file);
}

void Desktop::close_window() {
    ask_to_close(display_, window());
}

void Desktop::resize_window(glm::ivec2 size) {
    xdotool({"windowsize", std::to_string(window()), std::to_string(size.x), std::to_string(size.y)});
}

void Desktop::click(const std::string& control, int button) {
    const glm::ivec2 place = place_of(control);
    xdotool({"mousemove", std::to_string(place.x), std::to_string(place.y), "click", std::to_string(button)});
}

void Desktop::drag(glm::ivec2 from, glm::ivec2 to) {
    xdotool({"mousemove", std::to_string(from.x), std::to_string(from.y), "mousedown", "1", "mousemove",
             std::to_string(to.x), std::to_string(to.y), "mouseup", "1"});
}

void Desktop::drag_through(glm::ivec2 from, glm::ivec2 step, const std::string& name,
                           const std::vector<std::string>& values) {
    xdotool({"mousemove", std::to_string(from.x), std::to_string(from.y), "mousedown", "1"});
    for (const std::string& value : values) {
        xdotool({"mousemove_relative", "--", std::to_string(step.x), std::to_string(step.y)});
        await(name, value);
    }
    xdotool({"mouseup", "1"});
}

void Desktop::press(const std::string& keys) {
    xdotool({"key", keys});
}

void Desktop::hold(const std::string& key) {
    xdotool({"keydown", key});
}

void Desktop::release(const std::string& key) {
    xdotool({"keyup", key});
}

void Desktop::type(const std::string& field, const std::string& text) {
    await("typing", field);
    xdotool({"type", "--delay", "0", "--", text});
    press("Return");
    await("typing", testing::Ne(field));
}

void Desktop::fill(const std::string& field, const std::string& text) {
    click(field);
    type(field, text);
}

}  // namespace brasa::test

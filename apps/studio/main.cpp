// brasa-studio, which `brasa studio` runs: [--device DEVICE] [--set NODE.KEY=VALUE]... [--] [SCENE]
#include "os/environment.hpp"
#include "os/signals.hpp"
#include "ui/studio.hpp"

namespace brasa::studio {
namespace {

struct Arguments {
    std::string scene, device;
    std::vector<std::string> overrides;
};

std::optional<Arguments> parse(std::span<char*> words) {
    Arguments arguments;
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = words[i];
        const bool has_next = i + 1 < words.size();
        if (word == "--set" && has_next) {
            arguments.overrides.emplace_back(words[++i]);
        } else if (word == "--device" && has_next) {
            arguments.device = words[++i];
        } else if (arguments.scene.empty() && (word == "--" ? has_next : !word.starts_with('-'))) {
            arguments.scene = words[word == "--" ? ++i : i];
        } else {
            return std::nullopt;
        }
    }
    return arguments;
}

void run(const Arguments& arguments) {
    using Clock = std::chrono::steady_clock;
    Window window;
    Studio studio(arguments.device);
    Session& session = studio.session();
    if (!arguments.scene.empty()) session.open(arguments.scene, arguments.overrides);
    for (Clock::time_point next_poll; !session.has_quit() && !os::is_interrupted();) {
        if (Clock::now() >= next_poll) {
            next_poll = Clock::now() + std::chrono::milliseconds(250);
            if (session.poll()) redraw_in(0);
        }
        if (!window.wait(std::chrono::duration<double>(next_poll - Clock::now()).count())) continue;
        apply_theme(Window::ui_scale());
        window.begin_frame();
        const std::string title = studio.draw(window.take_dropped_files(), window.take_close_request());
        window.end_frame(ImGui::ColorConvertU32ToFloat4(colour::panel), title);
    }
    window.hide();  // tasks may take a moment to stop
}

int run_and_report(std::span<char*> words) {
    const std::optional<Arguments> arguments = parse(words);
    if (!arguments || (arguments->scene.empty() && !arguments->overrides.empty())) {
        std::fputs("usage: brasa studio [--device DEVICE] [SCENE [--set NODE.KEY=VALUE]...]\n", stderr);
        return 2;
    }
    os::defer_interrupts();  // so that unsaved changes stay to be recovered
    try {
        run(*arguments);
    } catch (const std::exception& error) {
        os::alert(error.what());
        return 1;
    }
    os::end_if_interrupted();
    return 0;
}

}  // namespace
}  // namespace brasa::studio

int main(int argc, char** argv) {
    return brasa::studio::run_and_report(std::span(argv, static_cast<size_t>(argc)).subspan(1));
}

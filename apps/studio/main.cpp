// brasa-studio, which `brasa studio` runs: [--device DEVICE] [--set NODE.KEY=VALUE]... [--] [SCENE]
#include <atomic>

#include "os/signals.hpp"
#include "platform/window.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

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

/// Draws only when there is something new, so that an idle studio costs nothing.
class Loop {
public:
    explicit Loop(const Arguments& arguments)
        : studio_(arguments.device, [this] {
              has_news_ = true;
              Window::wake();
          }) {
        if (!arguments.scene.empty()) studio_.open(arguments.scene, arguments.overrides);
    }

    void run() {
        constexpr Seconds between_polls(0.25);
        Clock::time_point polled;
        while (!studio_.has_quit && !os::is_interrupted()) {
            const Seconds until_poll = between_polls - (Clock::now() - polled);
            window_.wait(frames_owed_ > 0 || has_news_ ? 0
                                                       : std::min(until_poll, Seconds(due_ - Clock::now())).count());
            const bool polls = Clock::now() - polled >= between_polls;
            if (polls) polled = Clock::now();
            if (polls && studio_.poll()) frames_owed_ = std::max(frames_owed_, 2);
            if (window_.has_input()) {
                frames_owed_ = 3;  // a popup is opened, measured and then placed
                tooltip_due_ = Clock::now() + std::chrono::milliseconds(450);
            }
            if (has_news_.exchange(false) || frames_owed_ > 0 || Clock::now() >= due_) draw();
        }
        window_.hide();  // tasks may take a moment to stop
    }

private:
    void draw() {
        frames_owed_ = std::max(frames_owed_ - 1, 0);
        apply_theme(Window::ui_scale() * studio_.zoom);
        window_.begin_frame();
        studio_.begin_frame();
        for (const std::filesystem::path& path : without_later_frames(window_.take_dropped_files()))
            studio_.take_file(path);
        const bool closes = window_.take_close_request();
        if (closes) leave_field();  // so that what is typed is among the unsaved changes
        shell_->draw(studio_);
        if (closes) {
            studio_.quit();
            frames_owed_ = 3;
        }
        studio_.end_frame(ImGui::IsAnyMouseDown());

        const std::optional<Document>& document = studio_.document;
        const std::string name = document ? document->title() + (document->has_unsaved_changes() ? "*" : "") : "";
        window_.end_frame(ImGui::ColorConvertU32ToFloat4(colour::panel),
                          name.empty() ? "Brasa Studio" : name + " - Brasa Studio");
        map_fact("title", name);
        if (!write_map() || lacks_letters()) frames_owed_ = std::max(frames_owed_, 1);
        const Clock::time_point now = Clock::now();
        due_ = now + std::chrono::duration_cast<Clock::duration>(Seconds(std::min(studio_.next_redraw(), 1e6)));
        if (tooltip_due_ > now) {
            due_ = std::min(due_, tooltip_due_);
            has_tooltip_frame_ = true;
        } else if (std::exchange(has_tooltip_frame_, false)) {
            frames_owed_ = std::max(frames_owed_, 1);
        }
    }

    std::atomic<bool> has_news_{true};
    Window window_;
    Studio studio_;
    std::unique_ptr<Panel> shell_ = make_shell();
    int frames_owed_ = 2;
    Clock::time_point due_, tooltip_due_;
    bool has_tooltip_frame_ = false;
};

int run_and_report(std::span<char*> words) {
    const std::optional<Arguments> arguments = parse(words);
    if (!arguments || (arguments->scene.empty() && !arguments->overrides.empty())) {
        std::fputs("usage: brasa studio [--device DEVICE] [SCENE [--set NODE.KEY=VALUE]...]\n", stderr);
        return 2;
    }
    os::defer_interrupts();  // so that unsaved changes stay to be recovered
    try {
        Loop(*arguments).run();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "brasa: %s\n", error.what());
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

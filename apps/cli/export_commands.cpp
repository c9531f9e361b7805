// The commands that run an export job: render, bake, flipbook and sprite.
#include "commands.hpp"
#include "host/catalogue.hpp"
#include "os/signals.hpp"
#include "terminal.hpp"
#include "volume_report.hpp"

namespace brasa::cli {
namespace {

using SceneReport = void (*)(const scene::Scene&);

void throw_if_interrupted() {
    if (os::is_interrupted()) throw std::runtime_error("interrupted");
}

class TerminalListener final : public exports::Listener {
public:
    explicit TerminalListener(SceneReport report_scene) : report_scene_(report_scene) {}

    void on_scene(const scene::Scene& scene) override {
        if (report_scene_ != nullptr) report_scene_(scene);
        os::defer_interrupts();  // until now, there was nothing to lose
    }

    void on_device(const host::DeviceInfo& device) override { on_note("Device: " + device.name); }
    void on_activity(const std::string& name) override { line_.emplace(name); }

    void on_progress(double of_activity, double /*of_job*/) override {
        throw_if_interrupted();
        line_->show(of_activity);
    }

    void on_note(const std::string& note) override {
        if (line_) line_->wipe();
        print(note + '\n');
    }

    void on_warning(const std::string& warning) override {
        if (line_) line_->wipe();
        report("warning: " + warning);
    }

    void on_written(const std::string& summary, std::span<const std::string> side_files) override {
        on_note(summary);
        for (const std::string& file : side_files) on_note("  " + file);
    }

private:
    SceneReport report_scene_;
    std::optional<ProgressLine> line_;
};

void run(const Arguments& arguments, scene::SceneSource source, decltype(exports::Job::options) options,
         SceneReport report_scene) {
    const exports::Job job{std::move(source), arguments.overrides, arguments.output, arguments.device,
                           std::move(options)};
    TerminalListener listener(report_scene);
    job.run(listener);
    throw_if_interrupted();
}

}  // namespace

void render(const Arguments& arguments) {
    run(arguments, host::find_scene(arguments.scene), exports::AnimationOptions(), report_volumes);
}

void bake(const Arguments& arguments) {
    run(arguments, host::find_scene(arguments.scene), arguments.bake, nullptr);
}

void make_flipbooks(const Arguments& arguments) {
    exports::FlipbookOptions options = arguments.flipbook;
    if (arguments.seeds) options.varied.push_back(fmt::format("scene.seed=1..{}", *arguments.seeds));
    run(arguments, host::find_scene(arguments.scene), options, report_grid_choices);
}

void make_sprites(const Arguments& arguments) {
    run(arguments, sheet::source_for(arguments.sheet), arguments.sprite, report_grid_choices);
}

}  // namespace brasa::cli

// The commands that run an export job: render, bake, flipbook, sprite and sweep.
#include <algorithm>

#include "commands.hpp"
#include "export/sweep/take.hpp"
#include "os/read_file.hpp"
#include "os/signals.hpp"
#include "scene/names.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

using SceneReport = void (*)(const scene::Scene&);

/// As one word of a shell's command line.
std::string shell_word(const std::string& text) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter >= 0x80 ||
               std::string_view("_-.=").find(letter) != std::string::npos;
    };
    if (std::ranges::all_of(text, is_plain)) return text;
    std::string word = "'";
    for (const char letter : text) {
        word += letter == '\'' ? R"('\'')" : std::string(1, static_cast<unsigned char>(letter) < ' ' ? '?' : letter);
    }
    return word + '\'';
}

/// Whether grids or an up axis were chosen for it. A row's copies would only say the same again.
bool has_choices(const scene::Node& node) {
    return node.volume.voxels && !node.copy_of && !node.volume.voxels->facts().notes.empty();
}

void report_volumes(const scene::Scene& scene) {
    const scene::Node* example = nullptr;
    for (const scene::Node& node : scene.nodes) {
        if (!has_choices(node)) continue;
        print(fmt::format("Volume {}:\n{}", scene::quote(node.name), describe_volume(node)));
        example = &node;
    }
    if (example == nullptr) return;
    print(
        fmt::format("  To choose: --set {} or z; likewise density_grid, heat_grid, flame_grid, velocity_grid, "
                    "colour_grid, extinction, brightness and temperature\n",
                    shell_word(example->name + ".up=y")));
}

void report_grid_choices(const scene::Scene& scene) {
    for (const scene::Node& node : scene.nodes) {
        if (!has_choices(node)) continue;
        print(fmt::format("Volume {}: {}\n", scene::quote(node.name),
                          fmt::join(node.volume.voxels->facts().notes, "; ")));
    }
}

void throw_if_interrupted() {
    if (os::is_interrupted()) throw std::runtime_error("interrupted");
}

class TerminalListener final : public exports::Listener {
public:
    explicit TerminalListener(SceneReport report_scene) : report_scene_(report_scene) {}

    void on_scene(const scene::Scene& scene) override {
        if (report_scene_ != nullptr) report_scene_(scene);
        os::defer_interrupts();  // from here on, an interrupt must let the job tidy its files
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

/// Prints a dot now and then, which ends the program once its worker is gone.
class WorkerListener final : public exports::Listener {
public:
    void on_progress(double /*of_activity*/, double /*of_job*/) override {
        const auto now = std::chrono::steady_clock::now();
        if (now < next_dot_) return;
        next_dot_ = now + std::chrono::milliseconds(200);
        print(".");
    }

    void on_warning(const std::string& warning) override { report("warning: " + warning); }

private:
    std::chrono::steady_clock::time_point next_dot_;
};

}  // namespace

void run_export(const Arguments& arguments) {
    const std::string& command = arguments.command;
    TerminalListener listener(command == "bake" ? nullptr : command == "render" ? report_volumes : report_grid_choices);
    arguments.job().run(listener);
    throw_if_interrupted();
}

void run_sweep(const Arguments& arguments) {
    sweep::Sweep asked = arguments.sweep;
    asked.folder = arguments.output;
    os::defer_interrupts();
    TerminalListener listener(nullptr);
    asked.run(listener);
    throw_if_interrupted();
}

void run_take(const Arguments& arguments) {
    WorkerListener listener;
    sweep::Order::from_json(os::read_file(arguments.scene)).run(arguments.output, "", listener);
}

}  // namespace brasa::cli

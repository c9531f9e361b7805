#include "volume_report.hpp"

#include <algorithm>

#include "scene/names.hpp"
#include "scene/volume_node.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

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

/// A row's copies would say the same again.
bool is_loaded_volume(const scene::Node& node) {
    return node.volume.voxels && !node.copy_of;
}

}  // namespace

std::string describe_volume(const scene::Node& node) {
    const auto& settings = std::get<scene::VolumeSettings>(node.record);
    const scene::VolumeFacts& facts = node.volume.voxels->facts();
    const brasa_volume_def def = scene::volume_def(node, settings);
    std::string text = fmt::format("  {} frame{} of {} x {} x {} voxels; {:.4g} m, centred at ({:.4g})\n", facts.frames,
                                   facts.frames == 1 ? "" : "s", facts.size.x, facts.size.y, facts.size.z,
                                   fmt::join(settings.size, " x "), fmt::join(def.position, ", "));
    if (!facts.notes.empty()) text += fmt::format("  {}\n", fmt::join(facts.notes, "; "));
    if (def.liquid != 0)
        return text + fmt::format("  a liquid of clarity {:.3g} m; liquid=false makes it a solid\n", def.clarity);
    if (def.solid != 0) return text + "  a solid; liquid=true makes it a liquid\n";
    return text + fmt::format("  extinction {:.3g}, brightness {:.3g}, temperature {:.0f}\n",
                              def.extinction / facts.density_unit, def.brightness, def.temperature);
}

void report_volumes(const scene::Scene& scene) {
    const scene::Node* example = nullptr;
    for (const scene::Node& node : scene.nodes) {
        if (!is_loaded_volume(node) || node.volume.voxels->facts().notes.empty()) continue;
        print(fmt::format("Volume {}:\n{}", scene::quote(node.name), describe_volume(node)));
        example = &node;
    }
    if (example == nullptr) return;
    print(
        fmt::format("  To choose: --set {} or z; likewise density_grid, heat_grid, flame_grid, velocity_grid, "
                    "extinction, brightness and temperature\n",
                    shell_word(example->name + ".up=y")));
}

void report_grid_choices(const scene::Scene& scene) {
    for (const scene::Node& node : scene.nodes) {
        if (!is_loaded_volume(node) || node.volume.voxels->facts().notes.empty()) continue;
        print(fmt::format("Volume {}: {}\n", scene::quote(node.name),
                          fmt::join(node.volume.voxels->facts().notes, "; ")));
    }
}

}  // namespace brasa::cli

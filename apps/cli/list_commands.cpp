// The commands that list things: presets, params and devices.
#include <algorithm>

#include "commands.hpp"
#include "host/catalogue.hpp"
#include "json.hpp"
#include "param_reference.hpp"
#include "scene/names.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

std::string scene_list(std::string_view title, const std::vector<host::BuiltInScene>& scenes) {
    std::string text = fmt::format("{}:\n", title);
    for (const host::BuiltInScene& entry : scenes) text += fmt::format("  {:<14} {}\n", entry.name, entry.description);
    return text;
}

std::string device_text(const host::DeviceInfo& device, host::Api api) {
    std::string text = fmt::format("{}: {}{}\n   {}, {:.1f} GiB, {} {}, {}\n", device.index, device.name,
                                   device.best ? "  (the default)" : "", device.type,
                                   static_cast<double>(device.memory_bytes) / (1024 * 1024 * 1024),
                                   api == host::Api::vulkan ? "Vulkan" : "OpenGL", device.api_version, device.driver);
    if (!device.unusable_because.empty()) text += fmt::format("   unusable: {}\n", device.unusable_because);
    return text;
}

}  // namespace

void presets(const Arguments& arguments) {
    const bool json = arguments.style == Style::json;
    if (!arguments.name.empty()) {
        const scene::SceneSource source = host::find_built_in(arguments.name);
        return print(json ? preset_json(source) : source.text);
    }
    if (json) return print(presets_json(host::presets(), host::bench_cases()));
    print(scene_list("Presets", host::presets()) + '\n' + scene_list("Bench cases", host::bench_cases()));
}

void params(const Arguments& arguments) {
    std::span<const scene::Table> tables = scene::tables();
    if (!arguments.name.empty()) {
        const scene::Table* table = scene::find_table(arguments.name);
        if (table == nullptr) {
            fail(BRASA_ERROR_ARGUMENT, "unknown kind {}; {}", scene::quote(arguments.name),
                 scene::suggest(arguments.name, scene::table_names(), "kinds"));
        }
        tables = {table, 1};
    }
    if (arguments.style == Style::json) return print(params_json(tables));
    print(arguments.style == Style::markdown ? reference_page(tables) : reference_text(tables));
}

void devices(const Arguments& arguments) {
    const std::vector<host::DeviceInfo> all = host::list_devices(arguments.api);
    if (arguments.style == Style::json) return print(devices_json(all, arguments.api));
    for (const host::DeviceInfo& device : all) print(device_text(device, arguments.api));
}

}  // namespace brasa::cli

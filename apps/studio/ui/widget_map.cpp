#include "ui/widget_map.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "os/atomic_file.hpp"

namespace brasa::studio {
namespace {

struct {
    const char* path = std::getenv("BRASA_STUDIO_MAP");
    std::string controls, values, earlier_controls, earlier_values, written;
} map;

}  // namespace

void map_point(std::string_view name, ImVec2 point) {
    if (map.path == nullptr) return;
    map.controls += std::string(name) + '\t' + std::to_string(static_cast<int>(point.x)) + '\t' +
                    std::to_string(static_cast<int>(point.y)) + '\n';
}

void map_item(std::string_view name) {
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    const ImVec2 centre{(low.x + high.x) / 2, (low.y + high.y) / 2};
    if (ImGui::IsRectVisible(centre, {centre.x + 1, centre.y + 1})) map_point(name, centre);
}

void map_value(std::string_view name, std::string_view text) {
    if (map.path == nullptr) return;
    std::string line(text);
    std::ranges::replace(line, '\n', ' ');
    map.values += std::string(name) + '\t' + line + '\n';
}

bool write_map() {
    // A value may change late in a frame, after its controls were laid out. So values are written a frame late.
    const std::string text = map.controls + map.earlier_values;
    const bool has_news = map.values != map.earlier_values;
    map.earlier_values = std::exchange(map.values, {});
    const bool is_steady = map.controls == map.earlier_controls;
    map.earlier_controls = std::exchange(map.controls, {});
    if (is_steady && std::exchange(map.written, text) != text) os::write_file(map.path, text);
    return is_steady && !has_news;
}

}  // namespace brasa::studio

#include "ui/widget_map.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "os/atomic_file.hpp"

namespace brasa::studio {
namespace {

struct Map {
    const char* path = std::getenv("BRASA_STUDIO_MAP");
    std::string controls, facts, earlier_controls, earlier_facts, written;
};

Map& map() {
    static Map one;
    return one;
}

}  // namespace

void map_point(std::string_view name, ImVec2 point) {
    if (map().path == nullptr) return;
    map().controls += std::string(name) + '\t' + std::to_string(static_cast<int>(point.x)) + '\t' +
                      std::to_string(static_cast<int>(point.y)) + '\n';
}

void map_item(std::string_view name) {
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    const ImVec2 centre{(low.x + high.x) / 2, (low.y + high.y) / 2};
    if (ImGui::IsRectVisible(centre, {centre.x + 1, centre.y + 1})) map_point(name, centre);
}

void map_fact(std::string_view name, std::string_view text) {
    if (map().path == nullptr) return;
    std::string line(text);
    std::ranges::replace(line, '\n', ' ');
    map().facts += std::string(name) + '\t' + line + '\n';
}

bool write_map() {
    Map& own = map();
    // A fact may change late in a frame, after its controls were laid out. So facts are written a frame late.
    const std::string text = own.controls + own.earlier_facts;
    const bool has_news = own.facts != own.earlier_facts;
    own.earlier_facts = std::exchange(own.facts, {});
    const bool is_steady = own.controls == own.earlier_controls;
    own.earlier_controls = std::exchange(own.controls, {});
    if (is_steady && std::exchange(own.written, text) != text) os::write_file(own.path, text);
    return is_steady && !has_news;
}

}  // namespace brasa::studio

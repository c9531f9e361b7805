#include "export/unlisted_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <nlohmann/json.hpp>
#include <span>

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// A sprite's preview shows whole, enlarged frames. Unlike most GIFs, it has no global colour table.
bool is_preview(const fs::path& path, int frame_width, int frame_height) {
    if (frame_width < 1 || frame_height < 1 || !fs::is_regular_file(path)) return false;
    std::array<uint8_t, 11> head{};
    std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(head.data()), head.size());
    const int64_t scale = std::clamp(128 / frame_height, 1, 8);
    const int width = head[6] + 256 * head[7], height = head[8] + 256 * head[9];
    return std::ranges::equal(std::span(head).first(6), std::string_view("GIF89a")) && head[10] < 0x80 &&
           width % (scale * frame_width) == 0 && height % (scale * frame_height) == 0;
}

}  // namespace

std::vector<fs::path> recognise_files_of(const fs::path& sheet) try {
    const auto beside = [&](const char* extension) { return fs::path(sheet).replace_extension(extension); };
    if (!fs::is_regular_file(beside(".json"))) return {};
    const Json json = Json::parse(std::ifstream(beside(".json")));
    const std::string name = sheet.filename().string();
    std::vector<fs::path> files{sheet, beside(".json")};
    if (json.contains("meta")) {  // a sprite sheet
        if (json.at("meta").at("app") != "Brasa" || json.at("meta").at("image") != name) return {};
        const Json& size = json.at("frames").at(0).at("sourceSize");
        if (is_preview(beside(".gif"), size.at("w"), size.at("h"))) files.push_back(beside(".gif"));
    } else if (json.contains("variations")) {  // a contact sheet
        if (json.size() != 2 || json.at("format") != 1 || !json.at("variations").at(0).contains("set")) return {};
    } else {  // a flipbook
        if (!json.contains("motion_scale") || json.at("textures").at("colour").at("file") != name) return {};
        for (const Json& texture : json.at("textures"))
            files.push_back(fs::path(sheet).replace_filename(texture.at("file").get<std::string>()));
    }
    return files;
} catch (const Json::exception&) {
    return {};
}

}  // namespace brasa::exports

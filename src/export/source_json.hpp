// A scene's source as JSON, in which it goes to a sweep's workers and to and from Python.
#pragma once

#include <nlohmann/json.hpp>

#include "scene/scene.hpp"

namespace brasa::exports {

inline nlohmann::json json_of(const scene::SceneSource& source) {
    return {{"label", source.label},
            {"text", source.text},
            {"folder", source.folder.string()},
            {"lone_volume", source.lone_volume}};
}

inline scene::SceneSource source_from(const nlohmann::json& json) {
    return {.label = json.at("label"),
            .text = json.at("text"),
            .folder = json.at("folder").get<std::string>(),
            .lone_volume = json.at("lone_volume")};
}

}  // namespace brasa::exports

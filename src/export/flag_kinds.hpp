// Kinds of flag that several commands have.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "export/request.hpp"
#include "formats/words.hpp"

namespace brasa::exports {

/// A decimal number. CLI11 would read a padded 010 as octal.
CLI::Option* add_count(CLI::App& command, const char* name, auto& value, const char* help) {
    const auto without_padding = [](std::string text) {
        int count = 0;
        return formats::parse_number(text, count) ? std::to_string(count) : std::move(text);
    };
    return command.add_option(name, value, help)->transform(without_padding)->type_name("N");
}

inline void add_repeated(CLI::App& command, const char* name, std::vector<std::string>& values, const char* type,
                         const char* help) {
    command.add_option(name, values, help + std::string("; may be repeated"))->type_name(type)->allow_extra_args(false);
}

CLI::Option* add_operand(CLI::App& command, const char* name, auto& value, const char* help) {
    return command.add_option(name, value, help)->type_name("");
}

inline void add_set_flag(CLI::App& command, std::vector<std::string>& overrides) {
    add_repeated(command, "--set", overrides, "NODE.KEY=VALUE", "Change a key, such as fire.cooling=3");
}

inline void add_scene_flags(CLI::App& command, Request& request) {
    add_set_flag(command, request.overrides);
    command.add_option("--device", request.device, "An index or part of a name from `brasa devices`")
        ->type_name("DEVICE");
}

inline CLI::App& add_api_flag(CLI::App& command, Request& request) {
    const auto choose = [&request](const std::string& name) {
        request.api = name == "opengl" ? host::Api::opengl : host::Api::vulkan;
    };
    command.add_option_function<std::string>("--api", choose, "The GPU layer to run on; vulkan by default")
        ->check(CLI::IsMember({"vulkan", "opengl"}));
    return command;
}

}  // namespace brasa::exports

// Writes the nodes' properties and the project's settings as GDScript, from the parameter table.
// usage: write_parameters FOLDER
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <vector>

#include "base/param.hpp"
#include "base/srgb.hpp"

namespace {

using Names = std::vector<std::string_view>;

constexpr std::string_view heading = "# Written by the build, from Brasa's parameter table.\n@tool\n";

std::vector<brasa_param> params_of(brasa_kind kind) {
    // A node has these already.
    const Names transform{"position", "rotation", "scale"};
    std::vector<brasa_param> all;
    for (uint32_t i = 0; const brasa_param* param = brasa_get_param(kind, i); ++i) {
        if (std::ranges::count(transform, param->name) == 0) all.push_back(*param);
    }
    return all;
}

/// A mesh comes from `source`, and the add-on runs no shaders.
std::vector<brasa_choice> choices_of(const brasa_param& param) {
    std::vector<brasa_choice> all(param.choices, param.choices + param.choice_count);
    std::erase_if(all, [](const brasa_choice& one) {
        return std::ranges::count(Names{"mesh", "shader"}, one.name) > 0;
    });
    return all;
}

std::string number(double value) {
    const std::string text = fmt::format("{}", value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string upper_case(std::string text, size_t count = std::string::npos) {
    for (char& letter : std::span(text).first(std::min(count, text.size())))
        letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
    return text;
}

std::string initial(const brasa_param& param) {
    const auto [x, y, z] = param.initial;
    switch (param.type) {
        case BRASA_PARAM_FLOAT:
            return number(x);
        case BRASA_PARAM_VECTOR:
            return fmt::format("Vector3({}, {}, {})", x, y, z);
        case BRASA_PARAM_COLOUR:
            return fmt::format("Color({:.7}, {:.7}, {:.7})", brasa::encode_srgb(x), brasa::encode_srgb(y),
                               brasa::encode_srgb(z));
        case BRASA_PARAM_BOOL:
            return x != 0 ? "true" : "false";
        case BRASA_PARAM_RAMP:
            return "null";
        default:
            return fmt::format("{}", static_cast<int32_t>(x));
    }
}

/// A PropertyHint and its text, as arguments.
std::string hint(const brasa_param& param) {
    if (param.choice_count > 0) {
        std::vector<std::string> items;
        for (const auto& [name, value] : choices_of(param)) {
            const bool is_word = std::isalpha(*name) != 0;
            items.push_back(fmt::format("{}:{}", is_word ? upper_case(name, 1) : name, value));
        }
        return fmt::format("PROPERTY_HINT_{}, \"{}\"", param.type == BRASA_PARAM_FLAGS ? "FLAGS" : "ENUM",
                           fmt::join(items, ","));
    }
    if (param.type == BRASA_PARAM_COLOUR) return "PROPERTY_HINT_COLOR_NO_ALPHA, \"\"";
    if (param.type == BRASA_PARAM_BOOL) return "PROPERTY_HINT_NONE, \"\"";
    if (param.type == BRASA_PARAM_RAMP) return "PROPERTY_HINT_RESOURCE_TYPE, \"Gradient\"";
    // Godot snaps a value to steps from the least one. A slider is of use only over a short range.
    const double step = param.type == BRASA_PARAM_INT ? 1 : param.min > 0 && param.min < 1 ? 1e-5 : 1e-3;
    return fmt::format("PROPERTY_HINT_RANGE, \"{},{},{:f}{}{}{}\"", param.min, param.max, step,
                       param.max - param.min > 32 ? ",hide_control" : "", *param.unit != 0 ? ",suffix:" : "",
                       param.unit);
}

std::string help(const brasa_param& param) {
    std::string text;
    bool is_code = false;
    for (const char letter : std::string_view(param.help)) {
        if (letter == '`') is_code = !is_code;
        text += letter != '`' ? std::string(1, letter) : is_code ? "[code]" : "[/code]";
    }
    return text + (param.fixed != 0 ? " Changing it starts the simulation again." : "");
}

/// The inspector's headings, by the parameter that each starts with.
std::map<std::string_view, std::string_view> groups_of(brasa_kind kind) {
    if (kind == BRASA_KIND_PARTICLES)
        return {{"rate", "Birth"},
                {"velocity", "Motion"},
                {"collides", "Bouncing"},
                {"size", "Look"},
                {"trail_smoke", "Trails"}};
    if (kind == BRASA_KIND_COLLIDER) return {{"fuel", "Burning"}};
    return {{"ignition_temperature", "Burning"}, {"buoyancy", "Motion"}, {"brightness", "Look"}, {"start", "Time"}};
}

std::string property(const brasa_param& param, brasa_kind kind) {
    const auto groups = groups_of(kind);
    constexpr std::array types{"float", "Vector3", "Color", "int", "bool", "int", "int", "Gradient"};
    std::string text;
    std::string type = types.at(param.type);
    std::string value = initial(param);
    if (groups.contains(param.name)) text += fmt::format("@export_group(\"{}\")\n", groups.at(param.name));
    if (param.name == std::string_view("floor")) text += "@warning_ignore(\"shadowed_global_identifier\")\n";
    if (param.type == BRASA_PARAM_CHOICE) {
        type = upper_case(param.name, 1);
        std::vector<std::string> items;
        for (const brasa_choice& choice : choices_of(param)) {
            items.push_back(fmt::format("{} = {}", upper_case(choice.name), choice.value));
            if (choice.value == param.initial[0]) value = type + "." + upper_case(choice.name);
        }
        text += fmt::format("enum {} {{ {} }}\n", type, fmt::join(items, ", "));
    }
    return text + fmt::format(
                      "## {1}\n@export_custom({2}) var {0}: {3} = {4}:\n"
                      "\tset(value):\n\t\t{0} = value\n\t\t_send(&\"{0}\", value)\n\n",
                      param.name, help(param), hint(param), type, value);
}

std::string node_script(std::string_view name, brasa_kind kind, std::string_view base) {
    std::string text = fmt::format("{}@abstract\nextends {}\n\n", heading, base);
    Names names;
    for (const brasa_param& param : params_of(kind)) {
        text += property(param, kind);
        names.emplace_back(param.name);
    }
    return text + fmt::format(
                      "\nfunc _kind() -> String:\n\treturn \"{}\"\n\n\n"
                      "func _parameters() -> Array[StringName]:\n\treturn [&\"{}\"]\n",
                      name, fmt::join(names, "\", &\""));
}

std::string settings_script() {
    std::string text = fmt::format("{}extends RefCounted\n\nconst ALL: Dictionary[String, Array] = {{\n", heading);
    for (const auto& [name, kind] :
         {std::pair("world", BRASA_KIND_WORLD), std::pair("renderer", BRASA_KIND_RENDERER)}) {
        for (const brasa_param& param : params_of(kind))
            text += fmt::format("\t\"{}/{}\": [{}, {}],\n", name, param.name, initial(param), hint(param));
    }
    return text + "}\n";
}

void write_all(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    const auto write = [&](std::string_view name, const std::string& text) {
        std::ofstream file;
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file.open(folder / fmt::format("{}.gd", name), std::ios::binary);
        file << text << std::flush;
    };
    for (const auto& [name, kind, base] :
         {std::tuple("gas", BRASA_KIND_GAS, "BrasaFluid"), std::tuple("liquid", BRASA_KIND_LIQUID, "BrasaFluid"),
          std::tuple("emitter", BRASA_KIND_EMITTER, "BrasaBody"),
          std::tuple("collider", BRASA_KIND_COLLIDER, "BrasaBody"), std::tuple("force", BRASA_KIND_FORCE, "BrasaShape"),
          std::tuple("particles", BRASA_KIND_PARTICLES, "BrasaShape"),
          std::tuple("probe", BRASA_KIND_PROBE, "BrasaPart")})
        write(name, node_script(name, kind, base));
    write("settings", settings_script());
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 2) throw std::runtime_error("usage: write_parameters FOLDER");
    write_all(arguments[1]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

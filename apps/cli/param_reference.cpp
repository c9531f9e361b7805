#include "param_reference.hpp"

#include "base/param.hpp"
#include "scene/colour.hpp"

namespace brasa::cli {
namespace {

struct Row {
    std::string key;
    std::string initial;  ///< as a scene file would write it
    std::string values;
    std::string help;
};

std::string number_text(double number) {
    std::string text = fmt::format("{:.6g}", number);
    for (const std::string_view padded : {"e+0", "e+"}) {
        if (const size_t at = text.find(padded); at != std::string::npos) text.replace(at, padded.size(), "e");
    }
    if (const size_t at = text.find("e-0"); at != std::string::npos) text.erase(at + 2, 1);
    return text;
}

std::string values_text(const brasa_param& param) {
    if (param.type == BRASA_PARAM_BOOL) return "true, false";
    if (param.type == BRASA_PARAM_COLOUR) return "colour";
    if (param.type == BRASA_PARAM_RAMP) return fmt::format("colours, or [{}, colour] pairs", param.unit);
    if (param.choice_count > 0) return (param.type == BRASA_PARAM_FLAGS ? "any of " : "") + param::choice_names(param);
    const auto bound = [&](double value) {
        return param.type == BRASA_PARAM_INT ? fmt::format("{:.0f}", value) : number_text(value);
    };
    return fmt::format("{} to {}{}{}", bound(param.min), bound(param.max), *param.unit != 0 ? " " : "", param.unit);
}

std::vector<Row> rows_of(const scene::Table& table) {
    std::vector<Row> rows;
    rows.reserve(table.params.size() + table.links.size());
    for (const brasa_param& param : table.params) {
        rows.push_back(
            {param.name, default_text(param), values_text(param) + (param.fixed != 0 ? "; fixed" : ""), param.help});
    }
    for (const scene::LinkKey& link : table.links) rows.push_back({link.name, "", link.type, link.help});
    return rows;
}

std::string header_of(const scene::Table& table) {
    return fmt::format("[{}{}]", table.name, table.stands_alone ? "" : ".NAME");
}

}  // namespace

std::vector<std::string> default_choices(const brasa_param& param) {
    const auto initial = static_cast<uint32_t>(param.choice_count > 0 ? param.initial[0] : 0);
    std::vector<std::string> names;
    for (const brasa_choice& choice : std::span(param.choices, param.choice_count)) {
        const auto value = static_cast<uint32_t>(choice.value);
        if (param.type == BRASA_PARAM_FLAGS ? (initial & value) != 0 : initial == value)
            names.emplace_back(choice.name);
    }
    return names;
}

std::string default_text(const brasa_param& param) {
    const auto& [x, y, z] = param.initial;
    std::string names;
    for (const std::string& name : default_choices(param)) names += (names.empty() ? "\"" : ", \"") + name + '"';
    switch (param.type) {
        case BRASA_PARAM_VECTOR:
            return fmt::format("[{}, {}, {}]", number_text(x), number_text(y), number_text(z));
        case BRASA_PARAM_COLOUR:
            return '"' + scene::colour_text({x, y, z}) + '"';
        case BRASA_PARAM_BOOL:
            return x != 0 ? "true" : "false";
        case BRASA_PARAM_CHOICE:
            return names;
        case BRASA_PARAM_FLAGS:
        case BRASA_PARAM_RAMP:
            return '[' + names + ']';
        default:
            return number_text(x);
    }
}

std::string reference_text(std::span<const scene::Table> tables) {
    std::string text;
    for (const scene::Table& table : tables) {
        text += fmt::format("{}{}  {}\n", text.empty() ? "" : "\n", header_of(table), table.summary);
        for (const Row& row : rows_of(table)) {
            text += fmt::format("  {}{}{}  ({})\n      {}\n", row.key, row.initial.empty() ? "" : " = ", row.initial,
                                row.values, row.help);
        }
    }
    return text;
}

std::string reference_page(std::span<const scene::Table> tables) {
    std::string page =
        "# Parameters\n\n"
        "Every key of a [scene file](scenes.md). The C API's defs use the same names and units for their fields.\n"
        "A range holds for each component of a vector. A *fixed* parameter is set once, and takes no keyframes.\n\n"
        "`brasa params --markdown > docs/parameters.md` writes this page from the parameter table.\n";
    for (const scene::Table& table : tables) {
        page += fmt::format("\n## `{}`\n\n{}\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|\n",
                            header_of(table), table.summary);
        for (const Row& row : rows_of(table)) {
            page += fmt::format("| `{}` | {} | {} | {} |\n", row.key,
                                row.initial.empty() ? "" : '`' + row.initial + '`', row.values, row.help);
        }
    }
    return page;
}

}  // namespace brasa::cli

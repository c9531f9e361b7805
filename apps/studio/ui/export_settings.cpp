// The rows that edit a scene's [flipbook] and [bake]. They come from the commands' own flags.
#include <fmt/ranges.h>

#include "export/flipbook/plan.hpp"
#include "formats/words.hpp"
#include "model/exports.hpp"
#include "model/sections.hpp"
#include "scene/toml_editor.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

/// As it would be typed.
std::string text_of(const scene::Value& value, const exports::Flag& flag) {
    if (value.type != scene::Value::Type::list) return value.text.empty() ? toml_of(value) : value.text;
    std::vector<std::string> items(value.items.size());
    std::ranges::transform(value.items, items.begin(), [&](const scene::Value& item) { return text_of(item, flag); });
    return fmt::format("{}", fmt::join(items, flag.repeats ? "; " : "-"));
}

/// Empty for nothing.
std::string toml_for(const std::string& typed, const exports::Flag& flag) {
    if (typed.empty()) return "";
    if (double number = 0; formats::parse_number(typed, number)) return fmt::format("{}", number);
    if (!flag.repeats) return scene::toml_text(typed);
    std::vector<std::string> items;
    for (const std::string_view item : formats::split(typed, ';')) {
        if (!item.empty()) items.push_back(scene::toml_text(item));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
}

class ExportTable {
public:
    ExportTable(Editor& editor, std::string name)
        : editor_(editor), name_(std::move(name)), flags_(exports::flags_of(name_)) {
        try {
            const scene::SceneSource source = editor.source();
            written_ = exports::export_table(source, name_).value_or(scene::Value{});
            request = request_in(source, name_);
        } catch (const std::exception& error) {
            fault = error.what();
        }
    }

    [[nodiscard]] bool gives(const std::string& key) const { return written_.find(key) != nullptr; }

    void set(const std::string& key, const std::string& value) {
        editor_.edit("Change " + scene::lower_case(label_of(key)), with_export_key, name_, key, value);
    }

    /// `usual` are shown, and the others are behind a button. Those in `left_out` have rows of their own.
    void draw(const std::vector<std::string>& usual, std::vector<std::string> left_out) {
        left_out.insert(left_out.end(), {"output", "device", "api", "set", "resume", "checkpoint_every"});
        for (const std::string& key : usual) row(*std::ranges::find(flags_, key, &exports::Flag::key));
        popup_button("More settings", "More settings", px(320), [&] {
            for (const exports::Flag& flag : flags_) {
                if (!contains(usual, flag.key) && !contains(left_out, flag.key)) row(flag);
            }
        });
        if (!fault.empty()) paragraph(fault, colour::fault);
    }

    exports::Request request;
    std::string fault;

private:
    void row(const exports::Flag& flag) {
        const std::string label = label_of(flag.key);
        const float width = std::min(form_row(label, flag.help), px(180));
        const scene::Value* value = written_.find(flag.key);
        std::string text = value != nullptr ? text_of(*value, flag) : "";
        if (flag.is_switch) {
            if (bool is_on = text == "true"; toggle(label, is_on)) set(flag.key, is_on ? "true" : "");
        } else if (flag.form.find('|') != std::string::npos) {
            std::vector<std::string> options{"default"};
            std::ranges::transform(formats::split(flag.form, '|'), std::back_inserter(options),
                                   [](std::string_view word) { return std::string(word); });
            if (const auto picked = choice(label, text.empty() ? options.front() : text, options, width))
                set(flag.key, *picked == 0 ? "" : toml_for(options[*picked], flag));
        } else if (text_field(label, text, width, flag.repeats ? "one; another" : "default")) {
            set(flag.key, toml_for(text, flag));
        }
    }

    Editor& editor_;
    std::string name_;
    std::vector<exports::Flag> flags_;
    scene::Value written_;
};

bool whole_number_row(const char* label, const char* help, int& value, const NumberStyle& style) {
    double number = value;
    if (!number_field(label, number, style, std::min(form_row(label, help), px(180)))) return false;
    value = static_cast<int>(number);
    return true;
}

}  // namespace

void flipbook_rows(Editor& editor) {
    ExportTable table(editor, "flipbook");
    const flipbook::Options& options = table.request.flipbook.textures;
    glm::ivec2 grid = options.grid.value_or(glm::ivec2(8));
    try {
        if (editor.scene()) grid = flipbook::make_plan(*editor.scene(), options).grid;  // a short sequence has fewer
    } catch (const Error& error) {
        table.fault = error.what();
    }
    const bool has_columns = whole_number_row("Columns", "Tiles across the sheet.", grid.x, {1, 64, 8, true});
    if (whole_number_row("Rows", "Tiles down the sheet.", grid.y, {1, 64, 8, true}) || has_columns)
        table.set("grid", fmt::format("[{}, {}]", grid.x, grid.y));
    if (int side = options.tile.x; whole_number_row("Tile", "The side of one frame.", side, {8, 2048, 128, true, "px"}))
        table.set("tile", std::to_string(side));
    table.draw({"loop", "motion", "six_way", "engine"}, {"grid", "tile"});
}

void bake_rows(Editor& editor, ExportPlan& plan) {
    ExportTable table(editor, "bake");
    const std::vector<std::string> gases = editor.outline().names_of({"gas", "liquid"});
    plan.gas = gases.size() > 1 && !table.gives("gas") ? gases.front() : "";
    if (gases.size() > 1 || table.gives("gas")) {
        const std::string& shown = plan.gas.empty() ? table.request.bake.gas : plan.gas;
        if (const auto picked = choice("Simulation", shown, gases, form_row("Simulation")))
            table.set("gas", scene::toml_text(gases[*picked]));
    }
    table.draw({"up", "staggered"}, {"gas"});
}

}  // namespace brasa::studio

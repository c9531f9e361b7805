// Chooses what to export, and shows the command that does the same.
#include <algorithm>

#include "export/flipbook/plan.hpp"
#include "model/exports.hpp"
#include "os/environment.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

struct Format {
    Product product;
    const char* label;
    const char* ending;  ///< after the scene's name
};

constexpr auto formats = std::to_array<Format>({{Product::animation, "GIF", ".gif"},
                                                {Product::animation, "MP4 video", ".mp4"},
                                                {Product::animation, "PNG frames", "_####.png"},
                                                {Product::animation, "EXR frames", "_####.exr"},
                                                {Product::animation, "PNG of the last frame", ".png"},
                                                {Product::animation, "EXR of the last frame", ".exr"},
                                                {Product::vdb, "A file for each frame", "_####.vdb"},
                                                {Product::vdb, "The last frame", ".vdb"},
                                                {Product::flipbook, "PNG", "_flipbook.png"},
                                                {Product::flipbook, "EXR", "_flipbook.exr"},
                                                {Product::sprite, "PNG, with Aseprite JSON", "_sprite.png"}});

fs::path usual_folder(const Document& document) {
    std::error_code missing;
    return document.path().empty() ? fs::current_path(missing) : document.folder();
}

const Format& format_of(const ExportPlan& plan) {
    const std::string name = plan.output.filename().string();
    const Format* best = nullptr;
    for (const Format& format : formats) {
        const bool is_numbered = std::string_view(format.ending).find('#') != std::string_view::npos;
        const bool fits = fs::path(std::string("a") + format.ending).extension() == plan.output.extension() &&
                          is_numbered == (name.find('#') != std::string::npos);
        if (format.product == plan.product && (best == nullptr || fits)) best = &format;
    }
    return *best;
}

/// Keeps the folder and the name that the user chose.
void use_format(ExportPlan& plan, const Format& format) {
    std::string stem = plan.output.stem().string();
    for (const std::string_view part : {"_####", "_flipbook", "_sprite"}) {
        if (stem.ends_with(part)) stem.resize(stem.size() - part.size());
    }
    plan.product = format.product;
    plan.output.replace_filename(stem + format.ending);
}

void use_product(ExportPlan& plan, Product product) {
    use_format(plan, *std::ranges::find(formats, product, &Format::product));
}

void whole_number_row(const char* label, const char* help, int& value, const NumberStyle& style) {
    double number = value;
    if (number_field(label, number, style, std::min(form_row(label, help), px(180)))) value = static_cast<int>(number);
}

void switch_row(const char* label, const char* help, bool& value) {
    form_row(label, help);
    toggle(label, value);
}

void vdb_rows(const Studio& studio, ExportPlan& plan) {
    const std::vector<std::string> gases = studio.outline().names_of({"gas", "liquid"});
    if (gases.size() < 2) plan.gas.clear();
    if (gases.size() > 1) {
        if (std::ranges::find(gases, plan.gas) == gases.end()) plan.gas = gases.front();
        if (const auto picked = choice("Simulation", plan.gas, gases, form_row("Simulation")))
            plan.gas = gases[*picked];
    }
    static const std::vector<std::string> axes{"Y: Houdini, Maya, Unity", "Z: Blender, Unreal"};
    if (const auto picked = choice("Up", axes[plan.z_up ? 1 : 0], axes, form_row("Up"))) plan.z_up = *picked == 1;
    switch_row("Staggered", "Keeps velocity on each voxel's lower faces, as the solver has it.", plan.staggered);
}

class ExportDialog final : public Panel {
public:
    void draw(Studio& studio) override {
        ExportPlan& plan = *studio.plan;
        constexpr std::array products{"Animation", "VDB", "Flipbook", "Pixel-art sprite"};
        for (size_t i = 0; i < products.size(); ++i) {
            if (i > 0) ImGui::SameLine(0, px(2));
            if (tab(products[i], plan.product == static_cast<Product>(i), "export "))
                use_product(plan, static_cast<Product>(i));
        }
        ImGui::Separator();
        file_rows(studio, plan);
        if (plan.product == Product::animation) picture_row(studio);
        if (plan.product == Product::vdb) vdb_rows(studio, plan);
        if (plan.product == Product::flipbook) flipbook_rows(studio);
        if (plan.product == Product::sprite) {
            switch_row("Preview GIF", "Also writes an enlarged animation.", plan.gif);
            switch_row("For Godot", "Also writes SpriteFrames for Godot 4.", plan.godot);
        }
        command(studio, plan);
        const bool is_running =
            std::ranges::find(studio.exports, plan.output, &RunningExport::output) != studio.exports.end();
        const bool replaces = overwrites(plan);
        if (studio.status.is_cpu)
            paragraph("Exports are at full quality, which can take very long without a GPU.", colour::dim, Face::small);
        if (replaces || is_running)
            paragraph(
                is_running ? "That file is being exported now." : "Files of that name exist, and will be replaced.",
                colour::key);
        if (!studio.fault().empty()) paragraph(studio.fault(), colour::fault);
        const std::optional<size_t> answer = dialog_buttons({"Cancel", replaces ? "Replace" : "Export"}, !is_running);
        if (answer) studio.shows_export = false;
        if (answer == 1U) studio.start_export();
    }

private:
    static void file_rows(Studio& studio, ExportPlan& plan) {
        std::vector<std::string> labels;
        const Format* first = std::ranges::find(formats, plan.product, &Format::product);
        for (const Format& format : formats) {
            if (format.product == plan.product) labels.emplace_back(format.label);
        }
        if (const auto picked = choice("Format", format_of(plan).label, labels, form_row("Format")))
            use_format(plan, first[*picked]);
        std::string typed = plan.output.string();
        const float width = form_row("File", "#### stands for the frame's number. Missing folders are made.");
        if (text_field("Output", typed, width - button_width("Browse…") - px(6)) && !typed.empty()) {
            const std::string home = os::home_folder().string();
            if (typed.starts_with("~/") && !home.empty()) typed.replace(0, 1, home);
            plan.output = usual_folder(*studio.document) / typed;
        }
        ImGui::SameLine();
        if (!button("Browse…")) return;
        studio.file_request = {.title = "Export to",
                               .endings = {plan.output.extension().string()},
                               .name_to_save = plan.output.string(),
                               .then = [&plan](const fs::path& path) { plan.output = path; }};
    }

    static void picture_row(Studio& studio) {
        const std::vector<Setting> settings = settings_of(studio.outline().at("render"), studio.scene().get(), 0);
        form_row("Size", "The scene's own, from its picture settings.");
        for (const char* key : {"width", "height"}) {
            const Setting& setting = *find_setting(settings, key);
            double pixels = setting.value[0];
            if (number_field(key, pixels, {setting.param.min, setting.param.max, 256, true, "px"}, px(86)))
                studio.set(setting, {pixels});
            ImGui::SameLine();
        }
        const int frames = studio.scene() ? studio.scene()->settings().frames : 0;
        caption(fmt::format("{} frame{}", frames, frames == 1 ? "" : "s"), colour::dim);
    }

    static void command(Studio& studio, const ExportPlan& plan) {
        const Document& document = *studio.document;
        const bool has_file = !document.path().empty();
        const std::string line =
            command_line(plan, has_file ? document.path().string() : document.title() + ".toml", studio.device);
        map_fact("command", line);
        ImGui::Separator();
        const bool is_saved = has_file && !document.has_unsaved_changes();
        caption(is_saved ? "This command does the same:" : "Once the scene is saved, this command does the same:",
                colour::dim);
        ImGui::SameLine(ImGui::GetContentRegionMax().x - button_width("Copy"));
        if (button("Copy")) ImGui::SetClipboardText(line.c_str());
        need_letters(line);
        const ImFont* code = font(Face::code);
        const Box room = Box::remaining();
        const float wrap = room.size().x - px(20);
        ImGui::Dummy({room.size().x, code->CalcTextSizeA(code->FontSize, FLT_MAX, wrap, line.c_str()).y + px(16)});
        ImDrawList& ink = *ImGui::GetWindowDrawList();
        ink.AddRectFilled(room.low, ImGui::GetItemRectMax(), colour::well, px(4));
        ink.AddText(code, code->FontSize, room.low + ImVec2(px(10), px(8)), colour::soft, line.c_str(), nullptr, wrap);
    }
};

}  // namespace

void flipbook_rows(Studio& studio) {
    flipbook::Options& options = studio.plan->flipbook;
    glm::ivec2 grid = options.grid.value_or(glm::ivec2(8));
    std::string fault;
    try {
        if (studio.scene()) grid = flipbook::make_plan(*studio.scene(), options).grid;  // a short sequence has fewer
    } catch (const Error& error) {
        fault = error.what();
    }
    const glm::ivec2 before = grid;
    whole_number_row("Columns", "Tiles across the sheet.", grid.x, {1, 64, 8, true});
    whole_number_row("Rows", "Tiles down the sheet.", grid.y, {1, 64, 8, true});
    if (grid != before) options.grid = grid;
    whole_number_row("Tile", "The side of one frame.", options.tile.x, {8, 2048, 128, true, "px"});
    options.tile.y = options.tile.x;
    whole_number_row("Loop", "Frames over which the end fades into the start. 0 plays once.", options.loop,
                     {0, 4096, 8, true, "frames"});
    switch_row("Motion vectors", "For smooth motion from few frames.", options.motion);
    switch_row("Six-way light", "Lets the engine light the smoke from any side.", options.six_way);
    static const std::vector<std::string> engines{"Unity", "Unreal", "Godot"};
    const float width = std::min(form_row("Engine", "Whose conventions the maps follow."), px(180));
    if (const auto picked = choice("Engine", engines.at(static_cast<size_t>(options.engine)), engines, width))
        options.engine = static_cast<flipbook::Engine>(*picked);
    if (!fault.empty()) paragraph(fault, colour::fault);
}

void show_export(Studio& studio, Product product) {
    ExportPlan& plan = *studio.plan;
    const bool is_first = plan.output.empty();
    const Document& document = *studio.document;
    if (is_first) plan.output = usual_folder(document) / (document.title() + (document.path().empty() ? ".toml" : ""));
    if (is_first || product != plan.product) use_product(plan, product);
    studio.shows_export = true;
}

std::unique_ptr<Panel> make_export_dialog() {
    return std::make_unique<ExportDialog>();
}

}  // namespace brasa::studio

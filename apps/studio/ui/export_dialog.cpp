// Chooses what to export, and shows the command that does the same.
#include "model/exports.hpp"
#include "ui/dialogs.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

struct Format {
    ExportKind kind;
    const char* label;
    const char* ending;  ///< after the scene's name
};

constexpr auto formats = std::to_array<Format>({{ExportKind::animation, "GIF", ".gif"},
                                                {ExportKind::animation, "MP4 video", ".mp4"},
                                                {ExportKind::animation, "PNG frames", "_####.png"},
                                                {ExportKind::animation, "EXR frames", "_####.exr"},
                                                {ExportKind::animation, "PNG of the last frame", ".png"},
                                                {ExportKind::animation, "EXR of the last frame", ".exr"},
                                                {ExportKind::vdb, "A file for each frame", "_####.vdb"},
                                                {ExportKind::vdb, "The last frame", ".vdb"},
                                                {ExportKind::flipbook, "PNG", "_flipbook.png"},
                                                {ExportKind::flipbook, "EXR", "_flipbook.exr"},
                                                {ExportKind::sprite, "PNG, with Aseprite JSON", "_sprite.png"}});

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
        if (format.kind == plan.kind && (best == nullptr || fits)) best = &format;
    }
    return *best;
}

/// Keeps the folder and the name that the user chose.
void use_format(ExportPlan& plan, const Format& format) {
    std::string stem = plan.output.stem().string();
    for (const std::string_view part : {"_####", "_flipbook", "_sprite"}) {
        if (stem.ends_with(part)) stem.resize(stem.size() - part.size());
    }
    plan.kind = format.kind;
    plan.output.replace_filename(stem + format.ending);
}

void use_kind(ExportPlan& plan, ExportKind kind) {
    use_format(plan, *std::ranges::find(formats, kind, &Format::kind));
}

void switch_row(const char* label, const char* help, bool& value) {
    form_row(label, help);
    toggle(label, value);
}

void file_rows(Dialogs& dialogs, const Document& document, ExportPlan& plan) {
    std::vector<std::string> labels;
    const Format* first = std::ranges::find(formats, plan.kind, &Format::kind);
    for (const Format& format : formats) {
        if (format.kind == plan.kind) labels.emplace_back(format.label);
    }
    if (const auto picked = choice("Format", format_of(plan).label, labels, form_row("Format")))
        use_format(plan, first[*picked]);
    std::string typed = plan.output.string();
    const float width = form_row("File", "#### stands for the frame's number. Missing folders are made.");
    if (text_field("Output", typed, width - button_width("Browse…") - px(6)) && !typed.empty())
        plan.output = usual_folder(document) / with_home_expanded(typed);
    ImGui::SameLine();
    if (!button("Browse…")) return;
    const auto then = [&plan](const fs::path& path) { plan.output = path; };
    dialogs.choose_file(
        {"Export to", {plan.output.extension().string()}, then, plan.output.string(), /*asks_before_replacing=*/false});
}

void picture_row(Editor& editor) {
    const std::vector<Setting> settings = editor.settings("render");
    form_row("Size", "The scene's own, from its picture settings.");
    for (const char* key : {"width", "height"}) {
        const Setting& setting = *find_setting(settings, key);
        double pixels = setting.value[0];
        if (number_field(key, pixels, {setting.param.min, setting.param.max, 256, true, "px"}, px(86)))
            editor.set(setting, {pixels});
        ImGui::SameLine();
    }
    caption(frame_count(editor.scene() ? editor.scene()->settings().frames : 0), colour::dim);
}

void command(const Document& document, const ExportPlan& plan, const std::string& device) {
    const bool has_file = !document.path().empty();
    const std::string line = command_line(plan, has_file ? document.path().string() : document.file_name(), device);
    map_value("command", line);
    ImGui::Separator();
    const bool is_saved = has_file && !document.has_unsaved_changes();
    caption(is_saved ? "This command does the same:" : "Once the scene is saved, this command does the same:",
            colour::dim);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - button_width("Copy"));
    if (button("Copy")) ImGui::SetClipboardText(line.c_str());
    request_glyphs(line);
    const ImFont* code = font(Face::code);
    const Box room = Box::remaining();
    const float wrap = room.size().x - px(20);
    ImGui::Dummy({room.size().x, code->CalcTextSizeA(code->FontSize, FLT_MAX, wrap, line.c_str()).y + px(16)});
    fill({room.low, ImGui::GetItemRectMax()}, colour::background);
    draw_list().AddText(code, code->FontSize, room.low + ImVec2(px(10), px(8)), colour::soft, line.c_str(), nullptr,
                        wrap);
}

/// Returns whether the dialog is done.
bool export_dialog(Dialogs& dialogs, Editor& editor, const PreviewStatus& status, Exports& exports) {
    ExportPlan& plan = exports.plan;
    constexpr std::array kinds{"Animation", "VDB", "Flipbook", "Pixel-art sprite"};
    for (size_t i = 0; i < kinds.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, px(2));
        if (tab(kinds[i], plan.kind == static_cast<ExportKind>(i), "export "))
            use_kind(plan, static_cast<ExportKind>(i));
    }
    ImGui::Separator();
    file_rows(dialogs, *editor.document, plan);
    if (plan.kind == ExportKind::animation) picture_row(editor);
    if (plan.kind == ExportKind::vdb) bake_rows(editor, plan);
    if (plan.kind == ExportKind::flipbook) flipbook_rows(editor);
    if (plan.kind == ExportKind::sprite) {
        switch_row("Preview GIF", "Also writes an enlarged animation.", plan.gif);
        switch_row("For Godot", "Also writes SpriteFrames for Godot 4.", plan.godot);
        switch_row("Effects apart", "Writes volumes and effects as a layer of their own.", plan.split);
    }
    command(*editor.document, plan, exports.device);
    const bool is_running = exports.running.contains(plan.output);
    const bool replaces = overwrites(plan);
    if (status.is_cpu)
        paragraph("Exports are at full quality, which can take very long without a GPU.", colour::dim, Face::small);
    if (replaces || is_running)
        paragraph(is_running ? "That file is being exported now." : "Files of that name exist, and will be replaced.",
                  colour::key);
    if (!editor.fault().empty()) paragraph(editor.fault(), colour::fault);
    const std::optional<size_t> answer = dialog_buttons({"Cancel", replaces ? "Replace" : "Export"}, !is_running);
    if (answer != 1U) return answer.has_value();
    const auto work = [plan, source = editor.source(), device = exports.device](const host::Progress& progress) {
        return run_export(plan, source, device, progress);
    };
    exports.running.try_emplace(plan.output, work, wake_window);
    return true;
}

}  // namespace

void open_export_dialog(Dialogs& dialogs, Editor& editor, const PreviewStatus& status, Exports& exports,
                        ExportKind kind) {
    ExportPlan& plan = exports.plan;
    const bool is_first = plan.output.empty();
    if (is_first) plan.output = usual_folder(*editor.document) / editor.document->file_name();
    if (is_first || kind != plan.kind) use_kind(plan, kind);
    dialogs.open({"Export", 620, 560}, [&] { return export_dialog(dialogs, editor, status, exports); });
}

}  // namespace brasa::studio

#include "ui/session.hpp"

#include "host/catalogue.hpp"
#include "model/view_camera.hpp"
#include "os/paths.hpp"
#include "scene/evaluate.hpp"
#include "scene/scene_editor.hpp"
#include "ui/widgets.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

const std::vector<std::string> openable_extensions{".toml", ".vdb", ".nvdb", ".glb", ".gltf", ".fbx", ".obj"};

Document document_for(const std::string& name) {
    const fs::path path(name);
    if (std::optional<NewNode> node = node_for_file(path); node && node->kind != "emitter") {
        node->source = path_in_scene(path, {});
        return {path.stem().string(), with_node(empty_scene(), *node).text};
    }
    std::error_code missing;
    if (fs::is_regular_file(path, missing) || path.has_extension() || path.has_parent_path())
        return Document::open(path);
    return {name, host::find_built_in(name).text};
}

}  // namespace

bool Session::autosave() {
    return notices_.attempt([&] { recovery_.keep(editor_.document && !has_quit_ ? &*editor_.document : nullptr); });
}

bool Session::poll() {
    const bool was_exporting = !exports_.running.empty();
    std::erase_if(exports_.running, [&](auto& running) {
        auto& [output, task] = running;
        if (!task.has_ended()) return false;
        const std::string name = output.filename().string();
        if (task.fault().empty()) {
            notices_.post("Exported " + name + task.result(), task.result().starts_with(warning_mark));
        } else {
            notices_.post(task.is_cancelled() ? "Cancelled " + name : task.fault(), !task.is_cancelled());
        }
        return true;
    });
    const bool has_expired = notices_.expire(), is_autosaved = autosave();
    return editor_.follow_files() || was_exporting || has_expired || !is_autosaved;
}

void Session::start(Document opened) {
    dialogs_.close_all();  // they were about the previous scene
    if (!opened.path().empty()) recent_.add(opened.path());
    editor_.open(std::move(opened));
    viewport_ = {};
    exports_.plan.output.clear();
    exports_.plan.kind = ExportKind::animation;
}

void Session::open(const std::string& name, std::span<const std::string> overrides) {
    Document opened = document_for(name);
    for (const std::string& assignment : overrides)
        opened.edit(scene::with_override(opened.text(), assignment), "Set " + assignment);
    start(std::move(opened));
}

void Session::open_when_safe(const fs::path& path) {
    when_safe([this, path] { notices_.attempt([&] { open(os::absolute(path).string()); }); });
}

void Session::ask_to_open() {
    dialogs_.choose_file({"Open", openable_extensions, [this](const fs::path& path) { open_when_safe(path); }});
}

void Session::start_empty() {
    when_safe([this] { start({"untitled", empty_scene()}); });
}

void Session::close() {
    when_safe([this] { editor_.close(); });
}

void Session::quit() {
    const auto quit_now = [this] { when_safe([this] { has_quit_ = true; }); };
    dialogs_.close_all();
    if (exports_.running.empty()) return quit_now();
    dialogs_.open({.title = "Quit now?"}, [=] {
        paragraph("An export is still running, and would be cancelled.", colour::soft);
        const std::optional<size_t> answer = dialog_buttons({"Keep working", "Quit"});
        if (answer == 1U) quit_now();
        return answer.has_value();
    });
}

void Session::save(bool under_new_name, const std::function<void()>& then) {
    const auto write = [this, then](const fs::path& path) {
        if (!notices_.attempt([&] { editor_.document->save_as(path); })) return;
        recent_.add(path);
        notices_.post("Saved " + editor_.document->title());
        autosave();
        if (then) then();
    };
    const Document& document = *editor_.document;
    if (!under_new_name && !document.path().empty()) return write(fs::path(document.path()));
    dialogs_.choose_file({"Save as", {".toml"}, write, document.file_name()});
}

void Session::when_safe(const std::function<void()>& action) {
    if (!editor_.document || !editor_.document->has_unsaved_changes()) return action();
    dialogs_.open({.title = "Save your changes?"}, [this, action] {
        paragraph("Your changes to " + editor_.document->title() + " are lost unless you save them.", colour::soft);
        const std::optional<size_t> answer = dialog_buttons({"Don't save", "Cancel", "Save"});
        if (answer == 0U) action();
        if (answer == 2U) save(/*under_new_name=*/false, action);
        return answer.has_value();
    });
}

void Session::offer_recovery() {
    if (autosaves_.empty() || !dialogs_.empty()) return;
    dialogs_.open({"Recover unsaved changes?", 500, 160}, [this, work = autosaves_.front()] {
        paragraph("The studio closed before changes to " + work.title + " were saved.", colour::soft);
        if (!work.path.empty()) paragraph(work.path.string(), colour::dim, Face::small);
        const std::optional<size_t> answer = dialog_buttons({"Discard them", "Later", "Recover"});
        if (answer) autosaves_.erase(autosaves_.begin());
        if (answer == 0U) work.discard();
        if (answer == 2U) recover(work);
        return answer.has_value();
    });
}

void Session::recover(const Autosave& work) {
    autosaves_.clear();  // the others are offered at the next start
    when_safe([this, work] {
        if (notices_.attempt([&] { start(work.document()); }) && autosave()) work.discard();
    });
}

void Session::add(NewNode node) {
    const scene::Scene* scene = editor_.scene().get();
    // The camera of a scene with nothing to show says nothing about its scale.
    if (viewport_.free_camera || (scene != nullptr && (scene->simulates() || !scene->volumes().empty()))) {
        const brasa_camera_def camera = viewport_.camera(editor_);
        node.focus = scene::load_vector(camera.target);
        node.extent = metres_in_view(camera);
    }
    editor_.add(node);
    if (node.kind == "effect") viewport_.view = View::sprite;  // the only view that shows it
}

void Session::take_file(const fs::path& path) {
    const std::optional<Document>& document = editor_.document;
    const std::optional<NewNode> node = node_for_file(path);
    if (document && node) return add({node->kind, path_in_scene(path, document->folder())});
    if (has_extension(path, openable_extensions)) return open_when_safe(path);
    if (!document || !has_extension(path, palette_extensions))
        return notices_.post(path.filename().string() + " is not a scene, a VDB file or a model", /*is_fault=*/true);
    editor_.edit("Set the palette", with_file, scene::KeyPath{"sprite", "palette"}, path, document->folder());
    editor_.selection.node = "sprite";
    viewport_.view = View::sprite;
}

void Session::ask_to_add(const char* title, std::vector<std::string> extensions) {
    dialogs_.choose_file({title, std::move(extensions), [this](const fs::path& path) { take_file(path); }});
}

}  // namespace brasa::studio

#include "ui/studio.hpp"

#include <algorithm>

#include "host/catalogue.hpp"
#include "model/exports.hpp"
#include "model/sections.hpp"
#include "scene/scene_editor.hpp"
#include "scene/text.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

bool has_ending(const fs::path& path, std::initializer_list<std::string_view> endings) {
    return std::ranges::find(endings, scene::lower_case(path.extension().string())) != endings.end();
}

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

Studio::Studio(std::string device_choice, std::function<void()> on_news)
    : device(std::move(device_choice)),
      wake(std::move(on_news)),
      preview(device, wake),
      plan(std::make_unique<ExportPlan>()),
      recovery_(Recovery::usual_folder()),
      cache_(wake) {
    lost_work = recovery_.lost_work();
}

Studio::~Studio() {
    // After an error that ends the program, this is the last chance for the latest edits.
    attempt([&] { recovery_.keep(document && !has_quit ? &*document : nullptr); });
}

bool Studio::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        notify(error.what(), /*is_fault=*/true);
        return false;
    }
}

void Studio::notify(std::string text, bool is_fault) {
    notice = {std::move(text), is_fault, Clock::now() + std::chrono::seconds(is_fault ? 20 : 6)};
}

bool Studio::collect_exports() {
    return exports.remove_if([&](const RunningExport& running) {
        const Task& task = *running.task;
        if (!task.has_ended()) return false;
        const std::string name = running.output.filename().string();
        if (task.fault().empty()) {
            notify("Exported " + name + *running.remarks, running.remarks->starts_with(warning_mark));
        } else {
            notify(task.is_cancelled() ? "Cancelled " + name : task.fault(), !task.is_cancelled());
        }
        return true;
    }) > 0;
}

bool Studio::poll() {
    bool has_news = collect_exports() || !exports.empty();
    if (notice && Clock::now() > notice->until) {
        notice.reset();
        has_news = true;
    }
    const bool had_conflict = document && document->has_conflict();
    bool is_reloaded = false;
    const bool is_fine = attempt([&] {
        recovery_.keep(document ? &*document : nullptr);
        is_reloaded = document && document->follow_file();
    });
    if (!document) return has_news;
    cache_.check_files();
    const bool has_changed = cache_.update(source());
    if (has_changed) refresh();
    if (is_reloaded && cache_.fault().empty()) notify("Reloaded " + document->title());
    return has_news || has_changed || !is_fine || had_conflict != document->has_conflict();
}

void Studio::refresh() {
    try {
        outline_ = Outline::of(document->text());
    } catch (const Error&) {
        // fault() has it, and the last outline still describes what is running.
    }
}

void Studio::begin_frame() {
    status = preview.status();
    framing = {};
    next_redraw_ = 1e9;
}

void Studio::end_frame(bool gesture_goes_on) {
    if (!gesture_goes_on) ++gesture_;
    if (document && cache_.update(source())) {
        refresh();
        redraw_in(0);
    }
    if (selection() == nullptr) selected.clear();
    if (picked_key && picked_key->node != selected) picked_key.reset();
    preview.set_looping(loops);
    preview.show(scene(), framing);
}

scene::SceneSource Studio::source() const {
    return {.label = document->title(), .text = document->text(), .folder = document->folder()};
}

brasa_camera_def Studio::view_camera() const {
    if (free_camera || !scene()) return free_camera.value_or(brasa_default_camera_def());
    const double shown = status.shot ? status.shot->time : time();
    return std::get<brasa_camera_def>(scene::evaluate(*scene(), shown)[scene::Scene::camera_node].record);
}

void Studio::close() {
    document.reset();
    cache_.clear();
    preview.show(nullptr, {});
    status = preview.status();
}

void Studio::start(Document opened) {
    close();
    document = std::move(opened);
    ++documents_opened;
    picked_key.reset();
    outline_ = Outline::of(empty_scene());
    refresh();
    const std::vector<std::string> subjects = outline_.names_of({"gas", "liquid", "volume", "model"});
    selected = subjects.empty() ? "scene" : subjects.front();
    view = View::scene;
    free_camera.reset();
    // An effect that warms up is a steady one, and is best tuned while it burns on.
    loops = find_setting(settings_of(outline_.at("scene"), nullptr, 0), "warm_up")->value[0] == 0;
    plan->output.clear();
    plan->product = Product::animation;
    preview.set_playing(true);
}

void Studio::open(const std::string& name, std::span<const std::string> overrides) {
    Document opened = document_for(name);
    for (const std::string& assignment : overrides)
        opened.edit(scene::with_override(opened.text(), assignment), "Set " + assignment);
    start(std::move(opened));
}

void Studio::recover(const LostWork& work) {
    attempt([&] {
        start(work.document());
        recovery_.keep(&*document);
        work.discard();
    });
}

void Studio::take_file(const fs::path& path) {
    const std::optional<NewNode> node = node_for_file(path);
    if (document && node) return add({node->kind, path_in_scene(path, document->folder())});
    if (document && has_ending(path, {".gpl", ".hex", ".pal", ".png"})) {
        edit("Set the palette", [&](const std::string& text) {
            return scene::set_toml_value(text, {"sprite", "palette"},
                                         scene::toml_text(path_in_scene(path, document->folder())));
        });
        selected = "sprite";
        view = View::sprite;
    } else if (has_ending(path, {".toml", ".vdb", ".glb", ".gltf", ".obj"})) {
        when_safe([this, path] { attempt([&] { open(fs::absolute(path).string()); }); });
    } else {
        notify(path.filename().string() + " is not a scene, a VDB file or a model", /*is_fault=*/true);
    }
}

void Studio::ask_to_open() {
    const auto then = [this](const fs::path& path) {
        when_safe([this, path] { attempt([&] { open(path.string()); }); });
    };
    file_request = {.title = "Open", .endings = {".toml", ".vdb", ".glb", ".gltf", ".obj"}, .then = then};
}

void Studio::save(bool under_new_name, const std::function<void()>& then) {
    const auto write = [this, then](const fs::path& path) {
        if (!attempt([&] { document->save_as(path); })) return;
        notify("Saved " + document->title());
        attempt([&] { recovery_.keep(&*document); });
        if (then) then();
    };
    if (!under_new_name && !document->path().empty()) return write(fs::path(document->path()));
    const std::string name = document->path().empty() ? document->title() + ".toml" : document->title();
    file_request = {.title = "Save as", .endings = {".toml"}, .name_to_save = name, .then = write};
}

void Studio::when_safe(std::function<void()> action) {
    if (!document || !document->has_unsaved_changes()) return action();
    waits_for_save = std::move(action);
}

void Studio::quit() {
    shows_export = shows_keys = false;
    file_request.reset();
    asks_about_exports = !exports.empty();
    if (!asks_about_exports) when_safe([this] { has_quit = true; });
}

bool Studio::edit(const std::string& action, const Change& change) {
    return attempt([&] {
        Outline::of(document->text(), document->title());  // the editor's scanner trusts its text
        std::string text = change(document->text());
        Outline::of(text, document->title());
        document->edit(std::move(text), action, gesture_);
    });
}

void Studio::set(const Setting& setting, const Triple& value) {
    // While it played, a drag would leave a keyframe on every frame.
    if (setting.track) preview.set_playing(false);
    edit("Change " + scene::lower_case(label_of(setting.key())),
         [&](const std::string& text) { return with_value(text, setting, value, time()); });
}

void Studio::add(NewNode node) {
    // With nothing to show, the scene's own camera says nothing of its scale.
    if (free_camera || (scene() && !(scene()->gases().empty() && scene()->volumes().empty()))) {
        const brasa_camera_def camera = view_camera();
        node.focus = scene::load_vector(camera.target);
        node.extent = metres_in_view(camera);
    }
    edit("Add " + node.kind, [&](const std::string& text) {
        Added added = with_node(text, node);
        selected = added.name;
        return added.text;
    });
    if (node.kind == "effect") view = View::sprite;  // the only one that shows it
}

void Studio::duplicate(const std::string& name) {
    edit("Duplicate " + name, [&](const std::string& text) {
        Added added = with_duplicate(text, name);
        selected = added.name;
        return added.text;
    });
}

void Studio::remove(const std::string& name) {
    edit("Delete " + name, [&](const std::string& text) { return without_node(text, name); });
}

void Studio::remove_key(const KeyPlace& place) {
    selected = place.node;
    picked_key = place;  // so that a second press does not reach the node
    edit("Remove a keyframe", [&](const std::string& text) {
        const Outline present = Outline::of(text);
        for (const Setting& setting : settings_of(present.at(place.node), nullptr, place.time)) {
            if (setting.path == place.path && setting.key_at(place.time))
                return with_key_toggled(text, setting, place.time);
        }
        return text;
    });
}

void Studio::start_export() {
    const auto remarks = std::make_shared<std::string>();
    const auto work = [remarks, own = *plan, scene = source(), choice = device](const Task::Progress& progress) {
        *remarks = run_export(own, scene, choice, progress);
    };
    exports.push_back({plan->output, remarks, std::make_unique<Task>(work, wake)});
}

}  // namespace brasa::studio

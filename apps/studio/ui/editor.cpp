#include "ui/editor.hpp"

#include "model/node_copies.hpp"
#include "model/sections.hpp"
#include "platform/window.hpp"
#include "scene/evaluate.hpp"
#include "scene/text.hpp"

namespace brasa::studio {

Editor::Editor(Preview& preview, Notices& notices) : preview_(preview), notices_(notices), cache_(wake_window) {}

void Editor::open(Document opened) {
    close();
    document = std::move(opened);
    ++generation_;
    outline_ = Outline::of(empty_scene());
    reread();
    const std::vector<std::string> subjects = outline_.names_of({"gas", "liquid", "volume", "model"});
    selection = {.node = subjects.empty() ? "scene" : subjects.front()};
    // An effect with a warm-up is a steady one, which is best tuned without restarts.
    preview_.set_looping(find_setting(settings("scene"), "warm_up")->value[0] == 0);
    preview_.set_playing(true);
}

void Editor::close() {
    document.reset();
    cache_.clear();
    preview_.show(nullptr, {});
    preview_.poll();
}

bool Editor::reread() {
    if (!document || !cache_.update(source())) return false;
    try {
        outline_ = Outline::of(document->text());
    } catch (const Error&) {
        // fault() reports it, and the last outline still describes what is running.
    }
    return true;
}

bool Editor::follow_files() {
    if (!document) return false;
    const bool had_conflict = document->has_conflict();
    bool is_reloaded = false;
    const bool is_readable = notices_.attempt([&] { is_reloaded = document->follow_file(); });
    cache_.check_files();
    const bool has_changed = reread();
    if (is_reloaded && cache_.fault().empty()) notices_.post("Reloaded " + document->title());
    return has_changed || !is_readable || had_conflict != document->has_conflict();
}

void Editor::end_frame(bool is_mouse_held) {
    if (!is_mouse_held) ++gesture_;
    if (reread()) redraw_in(0);
    if (selected() == nullptr) selection.node.clear();
}

std::vector<Setting> Editor::settings(std::string_view node) const {
    std::vector<Setting> all = settings_of(outline_.at(node), scene().get(), time());
    for (Setting& setting : all) {
        if (setting.is_on_clock() && setting.track) setting.value = setting.track->at(time_for(setting));
    }
    return all;
}

scene::SceneSource Editor::source() const {
    return {.label = document->title(), .text = document->text(), .folder = document->folder()};
}

const std::string& Editor::fault() const {
    return cache_.fault().empty() ? preview_.status().fault : cache_.fault();
}

brasa_camera_def Editor::camera() const {
    if (!scene()) return brasa_default_camera_def();
    const double shown = preview_.status().latest ? preview_.status().latest->time : time();
    return std::get<brasa_camera_def>(scene::evaluate(*scene(), shown)[scene::Scene::camera_node].record);
}

bool Editor::apply(const std::string& action, const std::function<std::string(const std::string&)>& change) {
    return notices_.attempt([&] {
        Outline::of(document->text(), document->title());  // the TOML editor needs valid text
        std::string text = change(document->text());
        Outline::of(text, document->title());
        document->edit(std::move(text), action, gesture_);
    });
}

void Editor::set(const Setting& setting, const Triple& value) {
    if (setting.track) pause();
    edit("Change " + scene::lower_case(label_of(setting.key())), with_value, setting, value, time_for(setting));
}

std::string Editor::select(const Added& added) {
    selection = {.node = added.name};
    return added.text;
}

void Editor::add(const NewNode& node) {
    edit("Add " + node.kind, [&](const std::string& text) { return select(with_node(text, node)); });
}

void Editor::duplicate(const std::string& name) {
    edit("Duplicate " + name, [&](const std::string& text) { return select(with_duplicate(text, name)); });
}

void Editor::attach(const std::string& name, const std::string& parent, const std::string& bone) {
    edit((parent.empty() ? "Detach " : "Attach ") + name, with_attachment, name, parent, bone);
}

void Editor::paste(const std::string& nodes) {
    edit("Paste", [&](const std::string& text) { return select(with_pasted(text, nodes, document->folder())); });
}

void Editor::remove_keys() {
    if (const std::optional<KeyframeRef>& hovered = selection.hovered_key) {
        const auto is_it = [&](const TrackKey& one) {
            return one.setting.path == hovered->path &&
                   one.setting.key_at(hovered->time) == one.setting.key_at(one.key.time);
        };
        if (std::ranges::none_of(keys_at(outline_, selection.keys), is_it))
            selection = {.node = hovered->node, .keys = {*hovered}};
    }
    // Their places stay selected, so that a second Delete does not remove the node.
    edit("Remove keyframes", with_keys_replaced, keys_at(outline_, selection.keys), std::span<const TrackKey>());
}

void Editor::replace_keys(const std::string& action, std::span<const TrackKey> old, std::span<const TrackKey> fresh,
                          const std::optional<std::string>& before) {
    if (!edit(action, [&](const std::string& text) { return with_keys_replaced(before.value_or(text), old, fresh); }))
        return;
    selection.keys.clear();
    for (const TrackKey& one : fresh) selection.keys.push_back(one.place());
}

}  // namespace brasa::studio

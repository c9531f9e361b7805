#include "model/wires.hpp"

#include <algorithm>

#include "model/node_edits.hpp"
#include "model/settings.hpp"
#include "scene/names.hpp"

namespace brasa::studio {
namespace {

using scene::quote, scene::set_toml_value;

bool acts_on_gas(const Entry& entry) {
    return entry.is({"emitter", "collider", "force"});
}

std::vector<std::string> shown_nodes(const Outline& outline) {
    if (outline.at("scene").gives("nodes")) return outline.at("scene").names_in("nodes");
    std::vector<std::string> names;
    for (const Entry& entry : outline.entries) {
        if (is_drawable(entry.kind())) names.push_back(entry.name);
    }
    for (const Entry& entry : outline.entries) std::erase(names, entry.text_of("input"));
    return names;
}

std::vector<std::string> targets_of(const Outline& outline, const Entry& entry) {
    if (is_switched_off(entry)) return {};
    if (entry.gives("target")) return {entry.text_of("target")};
    return outline.names_of({"gas", "liquid"});
}

/// The `target` key names one simulation, and leaving it out means all of them.
std::string with_targets(std::string text, const Outline& outline, const Entry& entry,
                         const std::vector<std::string>& targets) {
    if (targets.empty()) return switched_off(text, entry);
    if (is_switched_off(entry)) text = without_key(text, entry.path("enabled"));
    if (targets.size() == outline.names_of({"gas", "liquid"}).size()) return without_key(text, entry.path("target"));
    if (targets.size() > 1) {
        fail(BRASA_ERROR_ARGUMENT, "{} acts on one simulation or on all; choose its target in the inspector",
             quote(entry.name));
    }
    return set_toml_value(text, entry.path("target"), scene::toml_text(targets.front()));
}

Setting switch_of(const Entry& entry, double time) {
    return *find_setting(settings_of(entry, nullptr, time), "enabled");
}

/// Whether following `key` from node to node leads from `start` to `end`.
bool leads_to(const Outline& outline, const char* key, const std::string& start, const std::string& end) {
    const Entry* entry = outline.find(start);
    for (size_t steps = 0; entry != nullptr && steps < outline.entries.size(); ++steps) {
        if (entry->name == end) return true;
        entry = outline.find(entry->text_of(key));
    }
    return false;
}

}  // namespace

bool is_drawable(std::string_view kind) {
    return contains(std::array{"gas", "liquid", "volume", "model", "row", "effect"}, kind);
}

bool is_switched_off(const Entry& entry) {
    const scene::Value* enabled = entry.written.find("enabled");
    return enabled != nullptr && enabled->type == scene::Value::Type::boolean && enabled->number == 0;
}

bool has_keyed_switch(const Entry& entry) {
    const scene::Value* enabled = entry.written.find("enabled");
    return enabled != nullptr && enabled->type == scene::Value::Type::table &&
           entry.table->find_param("enabled") != nullptr;
}

std::string switched_off(const std::string& text, const Entry& entry) {
    if (has_keyed_switch(entry)) {
        fail(BRASA_ERROR_ARGUMENT,
             "that would switch {} off for good, and lose the keyframes of its Enabled; remove those first",
             quote(entry.name));
    }
    return set_toml_value(text, entry.path("enabled"), "false");
}

std::string with_switch(const std::string& text, const Entry& entry, bool on, double time) {
    const Wire wire{entry.name, picture_node};
    if (is_drawable(entry.kind())) return on ? with_wire(text, wire) : without_wire(text, wire);
    if (!has_keyed_switch(entry)) return on ? without_key(text, entry.path("enabled")) : switched_off(text, entry);
    return with_value(text, switch_of(entry, time), {on ? 1.0 : 0.0}, time);
}

bool is_keyed_off(const Entry& entry, double time) {
    return !is_drawable(entry.kind()) && has_keyed_switch(entry) && switch_of(entry, time).value[0] == 0;
}

std::vector<Wire> wires_of(const Outline& outline) {
    std::vector<Wire> wires;
    const std::vector<std::string> shown = shown_nodes(outline);
    for (const Entry& entry : outline.entries) {
        const bool is_shown = is_drawable(entry.kind()) && contains(shown, entry.name);
        if (is_shown || (entry.is({"light", "camera", "particles"}) && !is_switched_off(entry)))
            wires.push_back({entry.name, picture_node});
        if (acts_on_gas(entry)) {
            for (const std::string& gas : targets_of(outline, entry)) wires.push_back({entry.name, gas});
        }
        wires.push_back({entry.text_of("input"), entry.name});
        wires.push_back({entry.text_of("attach"), entry.name, WireKind::attaches});
    }
    std::erase_if(wires, [&](const Wire& wire) {
        return outline.find(wire.from) == nullptr || outline.find(wire.to) == nullptr;
    });
    return wires;
}

std::string why_not_attach(const Outline& outline, const std::string& name, const std::string& parent) {
    const Entry& entry = outline.at(name);
    if (!entry.can_link("attach") || entry.gives("model")) return quote(name) + " cannot be attached";
    if (outline.at(parent).is({"scene", "render", "sprite", "row"})) return quote(parent) + " cannot carry anything";
    if (parent == "camera" && !(outline.at(parent).gives("position") && outline.at(parent).gives("target")))
        return "the camera can carry a node once its position and target are set";
    if (leads_to(outline, "attach", parent, name)) return quote(name) + " would carry itself";
    return {};
}

std::string why_not_connect(const Outline& outline, const Wire& wire) {
    if (wire.kind == WireKind::attaches) return why_not_attach(outline, wire.to, wire.from);
    const Entry& from = outline.at(wire.from);
    const Entry& to = outline.at(wire.to);
    if (acts_on_gas(from)) return to.is({"gas", "liquid"}) ? "" : quote(from.name) + " acts on a gas or a liquid";
    if (to.name == picture_node) return {};
    if (!to.is({"row"})) return quote(to.name) + " cannot take " + quote(from.name);
    if (!from.is({"volume", "model", "row"})) return "a row copies a volume, a model or another row";
    return leads_to(outline, "input", from.name, to.name) ? quote(to.name) + " would copy itself" : "";
}

std::string with_wire(const std::string& text, const Wire& wire) {
    const Outline outline = Outline::of(text);
    if (const std::string cause = why_not_connect(outline, wire); !cause.empty())
        fail(BRASA_ERROR_ARGUMENT, "{}", cause);
    if (contains(wires_of(outline), wire)) return text;
    if (wire.kind == WireKind::attaches) return with_attachment(text, wire.to, wire.from);
    const Entry& from = outline.at(wire.from);
    if (acts_on_gas(from)) {
        std::vector<std::string> targets = targets_of(outline, from);
        targets.push_back(wire.to);
        if (targets.size() != outline.names_of({"gas", "liquid"}).size()) targets = {wire.to};
        return with_targets(text, outline, from, targets);
    }
    if (wire.to != picture_node)
        return set_toml_value(text, outline.at(wire.to).path("input"), scene::toml_text(wire.from));
    if (from.is({"light", "particles"})) return without_key(text, from.path("enabled"));
    std::vector<std::string> names = shown_nodes(outline);
    names.push_back(wire.from);
    return set_toml_value(text, {"scene", "nodes"}, toml_of(names));
}

std::string without_wire(const std::string& text, const Wire& wire) {
    if (wire.kind == WireKind::attaches) return with_attachment(text, wire.to, "");
    const Outline outline = Outline::of(text);
    const Entry& from = outline.at(wire.from);
    if (from.is({"camera"})) fail(BRASA_ERROR_ARGUMENT, "the picture needs its camera");
    if (from.is({"light", "particles"})) return switched_off(text, from);
    if (acts_on_gas(from)) {
        std::vector<std::string> targets = targets_of(outline, from);
        std::erase(targets, wire.to);
        return with_targets(text, outline, from, targets);
    }
    if (wire.to != picture_node) fail(BRASA_ERROR_ARGUMENT, "a row needs an input; connect another, or delete the row");
    std::vector<std::string> names = shown_nodes(outline);
    std::erase(names, wire.from);
    return set_toml_value(text, {"scene", "nodes"}, toml_of(names));
}

}  // namespace brasa::studio

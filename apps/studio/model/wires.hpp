// A scene as a graph: the nodes' inputs, targets and attachments.
#pragma once

#include "model/outline.hpp"

namespace brasa::studio {

/// The node that stands for the picture.
constexpr const char* picture_node = "scene";

enum class WireKind : uint8_t {
    feeds,     ///< into the picture, a row or a simulation
    attaches,  ///< from a parent to what is attached to it
};

struct Wire {
    std::string from, to;
    WireKind kind = WireKind::feeds;

    bool operator==(const Wire&) const = default;
};

/// Whether nodes of this kind are what `nodes` in [scene] lists.
bool is_drawable(std::string_view kind);

/// Whether `enabled` is false. One that has keyframes counts as true.
bool is_switched_off(const Entry& entry);

bool has_keyed_switch(const Entry& entry);

/// Sets `enabled` to false. Throws if that would replace keyframes.
std::string switched_off(const std::string& text, const Entry& entry);

/// The edit of the outliner's eye button. Where `enabled` has keyframes, it sets the one at `time`, and the others
/// stay.
std::string with_switch(const std::string& text, const Entry& entry, bool on, double time);

/// Whether `enabled` has keyframes, and is false at that time.
bool is_keyed_off(const Entry& entry, double time);

std::vector<Wire> wires_of(const Outline& outline);

/// Both return the reason, or nothing if the connection is allowed.
std::string why_not_attach(const Outline& outline, const std::string& name, const std::string& parent);
std::string why_not_connect(const Outline& outline, const Wire& wire);

/// Both throw if the change is not allowed.
std::string with_wire(const std::string& text, const Wire& wire);
std::string without_wire(const std::string& text, const Wire& wire);

}  // namespace brasa::studio

// A scene as a graph: what feeds the picture, what acts on what, and what rides on what.
#pragma once

#include "model/outline.hpp"

namespace brasa::studio {

/// The node that stands for the picture.
constexpr const char* picture_node = "scene";

enum class WireKind : uint8_t {
    feeds,    ///< into the picture, a row or a simulation
    carries,  ///< from a parent to what is attached to it
};

struct Wire {
    std::string from, to;
    WireKind kind = WireKind::feeds;

    bool operator==(const Wire&) const = default;
};

/// Whether nodes of this kind are what `nodes` in [scene] lists.
bool is_listed_when_shown(std::string_view kind);

/// A keyframed switch counts as on.
bool is_switched_off(const Entry& entry);

bool has_keyed_switch(const Entry& entry);

/// Sets `enabled` to false. Throws if that would replace keyframes.
std::string switched_off(const std::string& text, const Entry& entry);

/// What the eye does. Where `enabled` has keyframes, it sets the one at `time`, and the others stay.
std::string with_switch(const std::string& text, const Entry& entry, bool on, double time);

/// At that time, if `enabled` has keyframes.
bool is_keyed_off(const Entry& entry, double time);

std::vector<Wire> wires_of(const Outline& outline);

/// Both are empty if it can be done.
std::string why_not_attach(const Outline& outline, const std::string& name, const std::string& parent);
std::string why_not_connect(const Outline& outline, const Wire& wire);

/// Both throw what cannot be done.
std::string with_wire(const std::string& text, const Wire& wire);
std::string without_wire(const std::string& text, const Wire& wire);

}  // namespace brasa::studio

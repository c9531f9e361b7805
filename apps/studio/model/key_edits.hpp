// Edits of several keyframes at once, on any tracks.
#pragma once

#include "model/settings.hpp"

namespace brasa::studio {

/// A time on one parameter's track. There may be no keyframe at it.
struct KeyframeRef {
    std::string node;
    scene::KeyPath path;
    double time = 0;

    [[nodiscard]] bool is(const Setting& setting, size_t key) const {
        return path == setting.path && setting.key_at(time) == key;
    }
};

struct TrackKey {
    Setting setting;
    scene::Keyframe key;

    [[nodiscard]] KeyframeRef place() const { return {setting.node, setting.path, key.time}; }
};

/// Those of the places that have a keyframe.
std::vector<TrackKey> keys_at(const Outline& outline, std::span<const KeyframeRef> places);

/// The frame nearest to the earliest of them.
double first_frame_of(const scene::Scene& scene, std::span<const TrackKey> keys);

/// The first lands on a whole frame of `to`, that many after its nearest in `from`. The rest stay as many seconds
/// after it, on whole frames too unless that would make one of two.
std::vector<TrackKey> shifted(std::vector<TrackKey> keys, const scene::Scene& from, const scene::Scene& to,
                              double frames);

/// Takes out the first and puts in the second, which replace any keyframe in their way. A track that is left with none
/// becomes a constant. It throws if the text has no such node.
std::string with_keys_replaced(std::string text, std::span<const TrackKey> old, std::span<const TrackKey> fresh);

}  // namespace brasa::studio

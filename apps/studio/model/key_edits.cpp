#include "model/key_edits.hpp"

#include <cmath>
#include <map>
#include <set>

#include "model/key_times.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::studio {
namespace {

std::optional<Setting> setting_at(const Outline& outline, const std::string& node, const scene::KeyPath& path) {
    const Entry* entry = outline.find(node);
    if (entry == nullptr) return std::nullopt;
    for (Setting& setting : settings_of(*entry, nullptr, 0)) {
        if (setting.path == path) return std::move(setting);
    }
    return std::nullopt;
}

double earliest_frame(const scene::Scene& scene, std::span<const TrackKey> keys) {
    double first = HUGE_VAL;
    for (const TrackKey& one : keys) first = std::min(first, frame_of_time(scene, one.setting, one.key.time));
    return first;
}

}  // namespace

std::vector<TrackKey> keys_at(const Outline& outline, std::span<const KeyframeRef> places) {
    std::vector<TrackKey> keys;
    std::optional<Setting> setting;
    for (const KeyframeRef& place : places) {
        if (!setting || setting->path != place.path) setting = setting_at(outline, place.node, place.path);
        if (!setting || !setting->track) continue;
        if (const auto index = setting->key_at(place.time)) keys.push_back({*setting, setting->track->keys[*index]});
    }
    return keys;
}

double first_frame_of(const scene::Scene& scene, std::span<const TrackKey> keys) {
    return std::round(earliest_frame(scene, keys));
}

std::vector<TrackKey> shifted(std::vector<TrackKey> keys, const scene::Scene& from, const scene::Scene& to,
                              double frames) {
    const double pace = double{to.settings().fps} / from.settings().fps;
    const auto after = [&](double frame, const TrackKey& one) {
        return (frame_of_time(from, one.setting, one.key.time) - frame) * pace;
    };
    const double earliest = earliest_frame(from, keys), first = std::round(earliest);
    const auto whole = [&](const TrackKey& one) { return std::max(std::round(after(first, one)), 0.0); };
    std::set<std::pair<scene::KeyPath, double>> places;
    for (const TrackKey& one : keys) places.emplace(one.setting.path, whole(one));
    const bool would_merge = places.size() < keys.size();
    for (TrackKey& one : keys)
        one.key.time =
            time_of_frame(to, one.setting, first + frames + (would_merge ? after(earliest, one) : whole(one)));
    return keys;
}

std::string with_keys_replaced(std::string text, std::span<const TrackKey> old, std::span<const TrackKey> fresh) {
    std::map<scene::KeyPath, const TrackKey*> tracks;
    for (const auto keys : {old, fresh}) {
        for (const TrackKey& one : keys) tracks[one.setting.path] = &one;
    }
    const Outline outline = Outline::of(text);
    for (const auto& [path, any] : tracks) {
        const std::optional<Setting> setting = setting_at(outline, any->setting.node, path);
        if (!setting)
            fail(BRASA_ERROR_ARGUMENT, "this scene has no {} named {}", path.front(), scene::quote(any->setting.node));
        scene::Track track =
            setting->track.value_or(scene::Track{.ease = any->setting.track.value_or(scene::Track{}).ease});
        for (const TrackKey& one : old) {
            if (one.setting.path == path) std::erase(track.keys, one.key);
        }
        for (const TrackKey& one : fresh) {
            if (one.setting.path == path) put_key(track, setting->param, one.key);
        }
        text = track.keys.empty() ? with_constant(text, *setting, any->key.value) : with_track(text, *setting, track);
    }
    return text;
}

}  // namespace brasa::studio

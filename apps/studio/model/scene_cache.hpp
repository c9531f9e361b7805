// Reads a scene's text again after every edit, without blocking: assets load in the background, and are cached.
#pragma once

#include <functional>

#include "scene/scene.hpp"

namespace brasa::studio {

class SceneCache {
public:
    /// `on_loaded` is called from another thread, when update() has something new to find.
    explicit SceneCache(std::function<void()> on_loaded = {});
    ~SceneCache();
    SceneCache(const SceneCache&) = delete;
    SceneCache& operator=(const SceneCache&) = delete;

    /// Reads the scene again if its text or one of its assets has changed. Returns whether it did.
    bool update(const scene::SceneSource& source);

    /// Looks for assets that changed on disk. The next update() reloads them.
    void check_files();

    /// Forgets the last good scene.
    void clear();

    /// The last scene that had no fault; null until there is one.
    [[nodiscard]] const std::shared_ptr<const scene::Scene>& scene() const { return scene_; }

    /// The fault of the latest text, or nothing.
    [[nodiscard]] const std::string& fault() const { return fault_; }

    /// The name of the asset that is loading, or nothing.
    [[nodiscard]] const std::string& loading() const { return loading_; }

private:
    class Assets;

    std::unique_ptr<Assets> assets_;
    scene::SceneSource source_;
    bool is_stale_ = true;
    std::shared_ptr<const scene::Scene> scene_;
    std::string fault_, loading_;
};

}  // namespace brasa::studio

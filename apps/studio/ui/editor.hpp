// The open scene: its text, the nodes that are read from it, the selection, and the edits that panels make.
#pragma once

#include "model/document.hpp"
#include "model/key_edits.hpp"
#include "model/node_edits.hpp"
#include "model/scene_cache.hpp"
#include "preview/preview.hpp"
#include "ui/notices.hpp"

namespace brasa::studio {

struct Selection {
    std::string node;
    std::string renamed;  ///< the node whose name is being typed
    /// While there is any of these, Delete removes keyframes and not the node.
    std::optional<KeyframeRef> hovered_key;
    std::vector<KeyframeRef> keys;
};

class Editor {
public:
    Editor(Preview& preview, Notices& notices);

    void open(Document opened);
    void close();

    /// Reloads the scene and its assets if they changed on disk. Returns whether there is something new to show.
    bool follow_files();

    /// Reads this frame's edits into outline() and scene(). Those made while the mouse is held are one undo step.
    void end_frame(bool is_mouse_held);

    /// Replaces the text with `change(text, arguments...)`. If that throws, it posts a notice and returns false.
    template <typename Change, typename... Arguments>
    bool edit(const std::string& action, const Change& change, const Arguments&... arguments) {
        return apply(action, [&](const std::string& text) { return change(text, arguments...); });
    }

    void set(const Setting& setting, const Triple& value);
    void add(const NewNode& node);
    void duplicate(const std::string& name);
    void remove(const std::string& name) { edit("Delete " + name, without_node, name); }
    void attach(const std::string& name, const std::string& parent, const std::string& bone = {});
    void paste(const std::string& nodes);

    /// The keyframe under the mouse, unless it is among the selected ones; or else those.
    void remove_keys();

    /// As with_keys_replaced(), and selects the new ones. A drag gives the text from before it.
    void replace_keys(const std::string& action, std::span<const TrackKey> old, std::span<const TrackKey> fresh,
                      const std::optional<std::string>& before = {});

    /// Call it before an edit that sets a keyframe, or a drag would leave one on every frame.
    void pause() { preview_.set_playing(false); }

    [[nodiscard]] const Outline& outline() const { return outline_; }
    [[nodiscard]] const Entry* selected() const { return outline_.find(selection.node); }
    [[nodiscard]] std::vector<Setting> settings(std::string_view node) const;

    /// The last scene that had no fault, or null.
    [[nodiscard]] const std::shared_ptr<const scene::Scene>& scene() const { return cache_.scene(); }
    [[nodiscard]] scene::SceneSource source() const;
    [[nodiscard]] const std::string& fault() const;
    [[nodiscard]] const std::string& loading() const { return cache_.loading(); }

    /// The playhead's time.
    [[nodiscard]] double time() const { return scene() ? scene()->frame_time(preview_.status().frame) : 0; }

    /// The present, as that setting's keyframes count it.
    [[nodiscard]] double time_for(const Setting& setting) const {
        return setting.is_on_clock() && scene() ? scene()->frame_clock(preview_.status().frame) : time();
    }

    /// The scene's own camera, at the time of the picture that is shown.
    [[nodiscard]] brasa_camera_def camera() const;

    /// Rises with each open(), so that a panel can drop what it kept for the previous scene.
    [[nodiscard]] uint64_t generation() const { return generation_; }

    std::optional<Document> document;
    Selection selection;

private:
    bool apply(const std::string& action, const std::function<std::string(const std::string&)>& change);
    std::string select(const Added& added);
    bool reread();

    Preview& preview_;
    Notices& notices_;
    SceneCache cache_;
    Outline outline_;
    uint64_t gesture_ = 1, generation_ = 0;
};

enum class View : uint8_t { scene, picture, slices, sprite, flipbook, graph };

/// The middle of the window.
struct Viewport {
    View view = View::scene;
    std::optional<brasa_camera_def> free_camera;  ///< set once the user has moved away from the scene's camera
    Framing framing;                              ///< the visible view sets it in every frame

    [[nodiscard]] brasa_camera_def camera(const Editor& editor) const {
        return free_camera ? *free_camera : editor.camera();
    }
};

}  // namespace brasa::studio

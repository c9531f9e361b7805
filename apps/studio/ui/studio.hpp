// What the panels share: the open scene, the selection, the preview and the exports, and the actions on them.
#pragma once

#include <chrono>
#include <list>

#include "model/handles.hpp"
#include "model/node_edits.hpp"
#include "model/recovery.hpp"
#include "model/scene_cache.hpp"
#include "model/task.hpp"
#include "preview/preview.hpp"

namespace brasa::studio {

struct ExportPlan;
enum class Product : uint8_t;

enum class View : uint8_t { scene, picture, slices, sprite, flipbook, graph };

struct FileRequest {
    std::string title;
    std::vector<std::string> endings;
    std::optional<std::string> name_to_save;  ///< without it, the file must exist
    std::function<void(const std::filesystem::path&)> then;
};

struct Notice {
    std::string text;
    bool is_fault = false;
    std::chrono::steady_clock::time_point until;
};

/// A moment in the keyframes of one parameter. There may be no keyframe at it.
struct KeyPlace {
    std::string node;
    scene::KeyPath path;
    double time = 0;
};

struct RunningExport {
    std::filesystem::path output;
    std::shared_ptr<std::string> remarks;
    std::unique_ptr<Task> task;
};

class Studio {
public:
    /// `on_news` is called from other threads, when there is something new to show.
    Studio(std::string device_choice, std::function<void()> on_news);
    ~Studio();
    Studio(const Studio&) = delete;
    Studio& operator=(const Studio&) = delete;

    // ---- The loop ----

    /// Follows files on disk, and keeps the copy for a crash. Returns whether there is something new to show.
    bool poll();
    void begin_frame();
    void end_frame(bool gesture_goes_on);

    /// For what moves by itself.
    void redraw_in(double seconds) { next_redraw_ = std::min(next_redraw_, seconds); }
    [[nodiscard]] double next_redraw() const { return next_redraw_; }

    // ---- Files. A failure of any action becomes a notice. ----

    /// A scene file, a preset's name, a VDB file or a model. This one throws.
    void open(const std::string& name, std::span<const std::string> overrides = {});
    void start(Document opened);
    void close();
    void recover(const LostWork& work);

    /// Opens a scene, or adds what another kind of file holds.
    void take_file(const std::filesystem::path& path);
    void ask_to_open();

    /// Asks for a name if it must. `then` runs once the file is saved.
    void save(bool under_new_name, const std::function<void()>& then = {});

    /// Runs it now if nothing is unsaved, and else after asking.
    void when_safe(std::function<void()> action);
    void quit();

    bool attempt(const std::function<void()>& action);
    void notify(std::string text, bool is_fault = false);

    // ---- The scene. Edits show in outline() and scene() from the next frame. ----

    using Change = std::function<std::string(const std::string& text)>;
    bool edit(const std::string& action, const Change& change);
    void set(const Setting& setting, const Triple& value);
    void add(NewNode node);
    void duplicate(const std::string& name);
    void remove(const std::string& name);
    void remove_key(const KeyPlace& place);

    [[nodiscard]] const Outline& outline() const { return outline_; }
    [[nodiscard]] const Entry* selection() const { return outline_.find(selected); }

    /// The last good one, or null.
    [[nodiscard]] const std::shared_ptr<const scene::Scene>& scene() const { return cache_.scene(); }
    [[nodiscard]] scene::SceneSource source() const;
    [[nodiscard]] const std::string& fault() const { return cache_.fault().empty() ? status.fault : cache_.fault(); }
    [[nodiscard]] const std::string& loading() const { return cache_.loading(); }

    /// Of the playhead.
    [[nodiscard]] double time() const { return scene() ? scene()->frame_time(status.frame) : 0; }
    [[nodiscard]] brasa_camera_def view_camera() const;

    void start_export();

    const std::string device;
    const std::function<void()> wake;

    std::optional<Document> document;
    uint64_t documents_opened = 0;
    std::string selected, renamed;
    /// Delete acts on a keyframe, and not on the node, while the mouse is on one or after a click among them.
    std::optional<KeyPlace> pointed_key, picked_key;
    View view = View::scene;
    Tool tool = Tool::move;
    std::optional<brasa_camera_def> free_camera;  ///< once the user has left the scene's own
    float zoom = 1;                               ///< of the interface

    Preview preview;
    PreviewStatus status;
    Framing framing;  ///< the view that is drawn sets it, in every frame
    bool loops = true;

    // What the dialogs have to ask.
    std::optional<FileRequest> file_request;
    std::function<void()> waits_for_save;
    std::vector<LostWork> lost_work;
    bool shows_export = false, shows_keys = false, asks_about_exports = false;
    std::unique_ptr<ExportPlan> plan;

    std::list<RunningExport> exports;
    std::optional<Notice> notice;
    bool has_quit = false;

private:
    void refresh();
    bool collect_exports();

    Recovery recovery_;
    SceneCache cache_;
    Outline outline_;
    uint64_t gesture_ = 1;
    double next_redraw_ = 0;
};

}  // namespace brasa::studio

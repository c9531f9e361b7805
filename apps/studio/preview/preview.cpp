#include "preview/preview.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>

#include "preview/live_scene.hpp"

namespace brasa::studio {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Clock::time_point never = Clock::time_point::max();
constexpr size_t most_cached_frames = 600;  // each may hold a file descriptor, of which a process may have 1,024

bool changes_with_time(const scene::Scene& scene) {
    return scene.simulates() || std::ranges::any_of(scene.nodes, [](const scene::Node& node) {
               return !node.channels.empty() || node.geometry.clip ||
                      (node.volume.voxels && node.volume.voxels->facts().frames > 1);
           });
}

std::optional<brasa_result> code_of(const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    return ours != nullptr ? std::optional(ours->code()) : std::nullopt;
}

bool is_device_fault(const std::exception& error) {
    return code_of(error) == BRASA_ERROR_DEVICE;
}

/// Dynamic resolution: picks a picture's size from the time that earlier ones took.
class PixelBudget {
public:
    void start(bool is_cpu) {
        pixels_ = is_cpu ? 4e4 : 2e6;
        quickest_lately_ = seconds_ = is_cpu ? 0.12 : 0.025;
    }

    /// A paused picture may take longer than a playing one, but not too long, since an edit has to wait for it.
    [[nodiscard]] glm::uvec2 fitted(glm::uvec2 size, bool stays) const {
        constexpr double longest_wait = 2;
        const double gain = stays ? std::clamp(longest_wait / quickest_lately_, 2.0, 32.0) : 1;
        const double scale = std::sqrt(pixels_ * gain / (static_cast<double>(size.x) * size.y));
        return scale >= 0.9 ? size : glm::max(glm::uvec2(glm::round(glm::dvec2(size) * scale)), 1U);
    }

    /// The budget only halves or doubles, since each new size allocates. It waits for three slow or quick pictures in
    /// a row, since the first picture also compiles kernels.
    void learn(glm::uvec2 size, double seconds) {
        const double pixels = static_cast<double>(size.x) * size.y;
        quickest_lately_ = std::min(seconds * pixels_ / pixels, 1.5 * quickest_lately_);
        const bool is_quick = seconds < seconds_ / 2.5 && pixels > 0.9 * pixels_;
        streak_ = seconds > 1.5 * seconds_ ? std::min(streak_, 0) - 1 : is_quick ? std::max(streak_, 0) + 1 : 0;
        if (std::abs(streak_) < 3) return;
        pixels_ = std::max(std::exchange(streak_, 0) > 0 ? 2 * pixels_ : std::min(pixels, pixels_) / 2, 2e4);
    }

private:
    double pixels_ = 1, seconds_ = 1;
    double quickest_lately_ = 1;  ///< seconds for `pixels_`
    int streak_ = 0;
};

}  // namespace

bool Framing::operator==(const Framing& other) const {
    const auto numbers = [](const brasa_camera_def& of) {
        return std::tuple(of.projection, std::to_array(of.position), std::to_array(of.target), std::to_array(of.up),
                          of.fov, of.height);
    };
    const bool same_camera =
        camera && other.camera ? numbers(*camera) == numbers(*other.camera) : !camera && !other.camera;
    return same_camera && size == other.size && all_samples == other.all_samples && slice == other.slice;
}

class Preview::Worker {
public:
    struct Request {
        std::shared_ptr<const scene::Scene> scene;
        Framing framing;
        std::optional<Quality> quality;
        std::optional<Display> display;
        uint64_t scenes_ended = 0, restarts = 0;
        uint64_t serial = 0;  ///< rises with every request
    };

    Worker(std::string device_choice, std::function<void()> on_update)
        : on_update_(std::move(on_update)), thread_([this, choice = std::move(device_choice)] { run(choice); }) {}

    ~Worker() {
        request([&](Request& /*wanted*/, PreviewStatus& /*status*/) { return is_ending_ = true; });
        thread_.join();
    }

    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// `change` returns whether it changed anything.
    template <typename Change>
    void request(Change change) {
        const std::lock_guard lock(mutex_);
        if (!change(wanted_, status_)) return;
        ++wanted_.serial;
        status_.is_settled = false;
        changed_.notify_one();
    }

    /// A frame that was drawn before shows at once, while the simulation catches up.
    void seek(int frame) {
        request([&](Request& /*wanted*/, PreviewStatus& status) {
            const auto known = frame_cache_.find(frame);
            if (known != frame_cache_.end()) status.latest = known->second;
            return std::exchange(status.frame, frame) != frame;
        });
    }

    [[nodiscard]] PreviewStatus status() const {
        const std::lock_guard lock(mutex_);
        PreviewStatus now = status_;
        for (const auto& [frame, picture] : frame_cache_) now.drawn_frames.push_back(frame);
        return now;
    }

private:
    /// The picture's level of refinement. While paused, it goes up a level after a moment with no new request.
    enum class Refinement : uint8_t { nothing, quick, fine, full };

    template <typename Change>
    void report(Change change) {
        {
            const std::lock_guard lock(mutex_);
            if (wanted_.scenes_ended == applied_.scenes_ended) change(status_);
        }
        if (on_update_) on_update_();
    }

    /// A driver resets its card after a hang or an update. The scene then starts again on a new device.
    void run(const std::string& device_choice) {
        constexpr int most_tries = 4;
        constexpr std::chrono::minutes counts_as_healthy(1);
        for (int failures = 1;; ++failures) {
            const Clock::time_point start = Clock::now();
            std::string fault;
            try {
                return serve_on_new_device(device_choice);
            } catch (const std::exception& error) {
                fault = error.what();
            }
            if (Clock::now() - start > counts_as_healthy) failures = 1;
            std::unique_lock lock(mutex_);
            frame_cache_.clear();
            if (status_.latest && status_.latest->picture.on_card) status_.latest.reset();  // lost with its device
            // A scene that hangs the card must not reset it for ever.
            const bool gives_up = failures >= most_tries || status_.device.empty();
            if (!status_.device.empty())
                fault += gives_up ? ". Change the scene or restart it to try again" : ". Opening it again";
            status_.fault = fault;
            lock.unlock();
            if (on_update_) on_update_();
            lock.lock();
            const auto has_changed = [&, before = wanted_] {
                return is_ending_ || wanted_.scene != before.scene || wanted_.quality != before.quality ||
                       wanted_.restarts != before.restarts;
            };
            if (gives_up) {
                changed_.wait(lock, has_changed);
                failures = 0;
            } else {
                changed_.wait_for(lock, Seconds(0.5 * failures * failures), [&] { return is_ending_; });
            }
            if (is_ending_) return;
        }
    }

    void serve_on_new_device(const std::string& device_choice) {
        host::SharedImages images({.choice = device_choice});
        host::Device& device = images.device();
        LiveScene live(device, &images);
        is_cpu_ = device.info().type == "cpu";
        frame_cache_bytes_ = std::clamp<uint64_t>(device.info().memory_bytes / 16, 256U << 20U, 2048U << 20U);
        budget_.start(is_cpu_);
        applied_ = {};  // so that every setting is applied again
        drawn_frame_.reset();
        {
            const std::lock_guard lock(mutex_);
            status_.device = device.info().name;
            status_.is_cpu = is_cpu_;
            status_.quality = quality();
            status_.fault.clear();
        }
        if (on_update_) on_update_();
        serve(live, images);
    }

    void serve(LiveScene& live, host::SharedImages& images) {
        Clock::time_point due = Clock::now();
        for (;;) {
            std::unique_lock lock(mutex_);
            const auto has_request = [&] { return wanted_.serial != applied_.serial; };
            if (due != never) changed_.wait_until(lock, due, has_request);
            if (due == never) changed_.wait(lock, has_request);
            if (is_ending_) return;
            const Request before = std::exchange(applied_, wanted_);
            lock.unlock();
            try {
                apply(live, before);
                due = live.has_scene() && applied_.framing.size.x > 0 ? work(live) : never;
            } catch (const std::exception& error) {
                if (is_device_fault(error)) throw;
                const bool tries_again = code_of(error) == BRASA_ERROR_OUT_OF_MEMORY && give_up_cache();
                due = tries_again ? Clock::now() : never;
                if (!tries_again) report([&](PreviewStatus& status) { status.fault = error.what(); });
            }
            if (images.free_spare() && on_update_) on_update_();  // the window's imports also hold that memory
        }
    }

    /// When memory is short, the scene comes first. Returns whether any frame was cached.
    bool give_up_cache() {
        const std::lock_guard lock(mutex_);
        if (frame_cache_.empty()) return false;
        frame_cache_bytes_ = cached_bytes() / 2;
        frame_cache_.clear();
        return true;
    }

    [[nodiscard]] Quality quality() const {
        return applied_.quality.value_or(is_cpu_ ? Quality::draft : Quality::full);
    }

    void apply(LiveScene& live, const Request& before) {
        const bool is_new = applied_.scenes_ended != before.scenes_ended;
        const bool has_changed = is_new || applied_.scene != before.scene || applied_.quality != before.quality;
        const bool restarts = applied_.restarts != before.restarts;
        const bool stops_sharing =
            before.display && !(applied_.display && applied_.display->card == before.display->card);
        if (has_changed || restarts || stops_sharing || applied_.framing != before.framing) {
            refinement_ = Refinement::nothing;
            const std::lock_guard lock(mutex_);
            frame_cache_.clear();
        }
        if (is_new) live.clear();
        if (restarts && live.has_scene()) live.rewind(1);
        if (!has_changed) return;
        std::string fault;
        bool is_at_start = true;
        try {
            if (applied_.scene) is_at_start = live.set_scene(applied_.scene, quality());
        } catch (const std::exception& error) {
            if (is_device_fault(error)) throw;
            fault = error.what();
        }
        // Long enough for a drag to show its look at once, before the gas is made again.
        redo_due_ = Clock::now() + std::chrono::milliseconds(300);
        report([&](PreviewStatus& status) {
            status.fault = fault;
            status.is_stale = status.is_stale || live.is_stale();
            status.quality = quality();
            if (is_at_start && status.is_playing) status.frame = 1;
        });
    }

    /// Moves the playhead, unless the user has just moved it, and returns its frame.
    int move_playhead(int from, int to) {
        const std::lock_guard lock(mutex_);
        if (status_.frame == from) status_.frame = to;
        return status_.frame;
    }

    int advance(const PreviewStatus& now, const scene::SceneSettings& settings, Clock::time_point start) {
        const Seconds period(1 / settings.fps);
        next_frame_due_ = std::max(next_frame_due_ + std::chrono::duration_cast<Clock::duration>(period), start);
        return move_playhead(now.frame, now.loops && now.frame >= settings.frames ? 1 : now.frame + 1);
    }

    /// Returns when there is more to do.
    Clock::time_point work(LiveScene& live) {
        const Clock::time_point start = Clock::now();
        const scene::SceneSettings& settings = live.scene().settings();
        PreviewStatus now = status();
        const bool moves = now.is_playing && changes_with_time(live.scene());
        if (moves && drawn_frame_ == now.frame && start >= next_frame_due_) now.frame = advance(now, settings, start);
        const bool redoes = !moves && live.is_stale();
        // Past its end, a scene that burns on could take hours to make again.
        if (redoes && now.frame > settings.frames) now.frame = move_playhead(now.frame, settings.frames);
        const double goal = live.scene().frame_time(now.frame);
        if (goal < live.time() || (redoes && (start >= redo_due_ || !drawn_frame_))) live.rewind(now.frame);
        if (goal > live.time()) live.skip_toward(now.frame);
        if (goal != live.time() || drawn_frame_ != now.frame) refinement_ = Refinement::nothing;
        while (live.step_toward(now.frame)) {
            // On a GPU, keeping a state would show as a hitch in what plays.
            live.keep_state(moves && !is_cpu_ ? HUGE_VAL : 0.2);
            if (live.time() == goal || Clock::now() - start < Seconds(0.05)) continue;
            show_progress(live, now.frame);
            return start;
        }
        if (refinement_ == Refinement::nothing) {
            show(live, now.frame, Refinement::quick);
        } else if (!moves && !redoes && refinement_ != Refinement::full && start >= refinement_due_) {
            show(live, now.frame, refinement_ == Refinement::quick ? Refinement::fine : Refinement::full);
        }
        if (moves) return next_frame_due_;
        if (redoes && live.is_stale()) return redo_due_;
        if (refinement_ != Refinement::full) return refinement_due_;
        report([&](PreviewStatus& status) { status.is_settled = wanted_.serial == applied_.serial; });
        return never;
    }

    std::shared_ptr<const PreviewFrame> render(LiveScene& live, Refinement how) {
        const bool fine = how != Refinement::quick;
        const Framing& framing = applied_.framing;
        const Clock::time_point start = Clock::now();
        PreviewFrame latest{.time = live.time(), .is_free_view = framing.camera.has_value()};
        if (framing.slice) {
            latest.slice = live.slice(*framing.slice);
            latest.picture.pixels = latest.slice->picture();
            latest.picture.size = {latest.picture.pixels.width, latest.picture.pixels.height};
        } else {
            const glm::uvec2 size = how == Refinement::full ? framing.size : budget_.fitted(framing.size, fine);
            latest.picture = live.draw(framing.camera, size, fine && framing.all_samples, applied_.display);
            if (!fine) budget_.learn(size, Seconds(Clock::now() - start).count());
        }
        latest.step_ms = live.step_ms();
        latest.draw_ms = live.draw_ms();
        latest.bytes = live.bytes();
        latest.voxels = live.voxels();
        latest.warning = live.warning();
        // While it catches up, pictures get a quarter of the time.
        progress_picture_due_ =
            Clock::now() + 3 * std::min<Clock::duration>(Clock::now() - start, std::chrono::seconds(1));
        return std::make_shared<const PreviewFrame>(std::move(latest));
    }

    void show(LiveScene& live, int frame, Refinement how) {
        const std::shared_ptr<const PreviewFrame> latest = render(live, how);
        // A draft must respond quickly, so it skips the full-size picture.
        const bool is_enough = quality() == Quality::draft || latest->picture.size.x == applied_.framing.size.x;
        refinement_ = latest->slice || (how == Refinement::fine && is_enough) ? Refinement::full : how;
        drawn_frame_ = frame;
        refinement_due_ = Clock::now() + std::chrono::milliseconds(how == Refinement::fine ? 2000
                                                                   : is_cpu_               ? 600
                                                                                           : 150);
        report([&](PreviewStatus& status) {
            if (status.frame == frame || !frame_cache_.contains(status.frame)) status.latest = latest;
            status.catching_up.reset();
            status.is_stale = live.is_stale();
            if (!status.is_stale && frame <= live.scene().settings().frames) cache(frame, latest);
        });
    }

    /// Under the mutex, as is the next.
    [[nodiscard]] uint64_t cached_bytes() const {
        uint64_t bytes = 0;
        for (const auto& [number, kept] : frame_cache_) bytes += kept->picture.bytes() * (kept->slice ? 2 : 1);
        return bytes;
    }

    void cache(int frame, const std::shared_ptr<const PreviewFrame>& drawn) {
        frame_cache_.erase(frame);
        if (cached_bytes() < frame_cache_bytes_ && frame_cache_.size() < most_cached_frames)
            frame_cache_[frame] = drawn;
    }

    void show_progress(LiveScene& live, int frame) {
        drawn_frame_.reset();
        if (live.time() > live.scene().frame_time(frame - 1) && frame > 1) return;  // an ordinary, slow frame
        std::shared_ptr<const PreviewFrame> latest;
        {
            const std::lock_guard lock(mutex_);
            if (const auto known = frame_cache_.find(frame); known != frame_cache_.end()) latest = known->second;
            if (!latest && status_.is_stale) latest = status_.latest;  // nearer the result than the start is
        }
        if (!latest && Clock::now() >= progress_picture_due_) latest = render(live, Refinement::quick);
        report([&](PreviewStatus& status) {
            if (latest && status.frame == frame) status.latest = latest;
            status.catching_up = live.time() / live.scene().frame_time(frame);
        });
    }

    std::function<void()> on_update_;

    // Shared, under the mutex.
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Request wanted_;
    PreviewStatus status_;
    std::map<int, std::shared_ptr<const PreviewFrame>> frame_cache_;
    bool is_ending_ = false;

    // Used only by the worker's thread.
    Request applied_;
    bool is_cpu_ = false;
    uint64_t frame_cache_bytes_ = 0;
    PixelBudget budget_;
    Refinement refinement_ = Refinement::nothing;
    std::optional<int> drawn_frame_;
    Clock::time_point next_frame_due_, refinement_due_, progress_picture_due_, redo_due_;

    std::thread thread_;  ///< last, since it starts at once
};

Preview::Preview(std::string device_choice, std::function<void()> on_update)
    : worker_(std::make_unique<Worker>(std::move(device_choice), std::move(on_update))) {}

Preview::~Preview() = default;

void Preview::show(const std::shared_ptr<const scene::Scene>& scene, const Framing& framing) {
    worker_->request([&](Worker::Request& wanted, PreviewStatus& status) {
        if (wanted.scene == scene && wanted.framing == framing) return false;
        if (wanted.scene && !scene) {
            ++wanted.scenes_ended;
            status.latest.reset();
            status.catching_up.reset();
            status.is_stale = false;
            status.frame = 1;
        }
        wanted.scene = scene;
        wanted.framing = framing;
        return true;
    });
}

void Preview::set_quality(std::optional<Quality> quality) {
    worker_->request([&](Worker::Request& wanted, auto&) { return std::exchange(wanted.quality, quality) != quality; });
}

void Preview::set_display(const std::optional<Display>& display) {
    worker_->request([&](Worker::Request& wanted, auto&) { return std::exchange(wanted.display, display) != display; });
}

void Preview::set_looping(bool loops) {
    worker_->request([&](auto&, PreviewStatus& status) { return std::exchange(status.loops, loops) != loops; });
}

void Preview::set_playing(bool plays) {
    worker_->request([&](auto&, PreviewStatus& status) { return std::exchange(status.is_playing, plays) != plays; });
}

void Preview::seek(int frame) {
    worker_->seek(std::max(frame, 0));
}

void Preview::restart() {
    worker_->request([](Worker::Request& wanted, PreviewStatus& status) {
        ++wanted.restarts;
        status.frame = 1;
        return true;
    });
}

const PreviewStatus& Preview::poll() {
    return status_ = worker_->status();
}

}  // namespace brasa::studio

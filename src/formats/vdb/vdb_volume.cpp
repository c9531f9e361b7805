// A sequence of VDB files, read one frame at a time.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <mutex>
#include <utility>

#include "formats/parallel.hpp"
#include "formats/vdb/vdb_frame.hpp"
#include "formats/vdb/vdb_layout.hpp"
#include "formats/vdb/vdb_sequence.hpp"
#include "formats/vdb/volume.hpp"
#include "os/read_file.hpp"
#include "voxels/fade.hpp"

namespace brasa::formats {
namespace {

using scene::Up;
using voxels::VoxelFrame;

constexpr size_t most_kept = 3;

/// Several at a time. The error is that of the first bad file, whichever thread met it.
std::vector<FileSurvey> survey_all(std::span<const std::filesystem::path> paths, const scene::VolumeRequest& request) {
    std::vector<FileSurvey> files(paths.size());
    std::vector<std::exception_ptr> errors(paths.size());
    std::atomic<size_t> bad_file = paths.size();
    in_parallel(paths.size(), [&](size_t i) {
        try {
            if (i < bad_file) files[i] = survey_vdb(paths[i], request);
            if (i > 0) files[i].look.clear();
        } catch (...) {
            errors[i] = std::current_exception();
            bad_file = i;
        }
    });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
    return files;
}

/// Where no writer is known: fire and moving smoke rise, so they are tallest along the axis that is up.
std::pair<Up, std::string> guess_up(std::span<const FileSurvey> files) {
    scene::Bounds all;
    bool rises = files.size() > 1;
    for (const FileSurvey& file : files) {
        if (file.writer.up != Up::automatic) return {file.writer.up, file.writer.reason};
        for (const GridSurvey& grid : file.grids) {
            all.add(grid.visible.moved(grid.index_to_world));
            rises = rises || grid.role != scene::Role::density;
        }
    }
    constexpr double clearly = 1.4;
    if (rises && !all.empty() && all.size().z > clearly * std::max(all.size().x, all.size().y)) {
        return {Up::z, "guessed, as it is much the tallest that way"};
    }
    return {Up::y, "guessed, as nothing shows its writer"};
}

class VdbVolume final : public voxels::Sequence {
public:
    explicit VdbVolume(const scene::VolumeRequest& request) : plan_{.request = request} {
        take_sequence(find_vdb_sequence(request.path, request.files, request.every));
        const std::vector<FileSurvey> files = survey_all(paths_, request);
        check_files(files);
        warn_of_adaptive_domain(files);
        note_grids(files);

        const auto [up, reason] =
            request.up == Up::automatic ? guess_up(files) : std::pair<Up, std::string>(request.up, "as given");
        facts_.notes.push_back(fmt::format("up is {}, {}", up == Up::z ? 'z' : 'y', reason));
        lay_out_voxels(files, request, up, facts_);
        plan_.size = facts_.size;
        const glm::dmat4 to_metres(glm::dmat3(1 / units_per_metre(files.front())));
        facts_.voxel_to_own = to_metres * facts_.voxel_to_own;
        facts_.box = facts_.box.moved(to_metres);
        facts_.visible = facts_.visible.moved(to_metres);
        plan_.file_to_own = to_metres * turn_upright(up);
        plan_.own_to_voxel = glm::inverse(facts_.voxel_to_own);
        plan_.look = choose_look(files);
        facts_.look = plan_.look.def;
        facts_.density_unit = plan_.look.density_unit;
        for (const FileSurvey& file : files) slopes_.push_back(file.solid ? file.grids.front().slope : 0);
    }

    /// The same files, read with their velocity.
    explicit VdbVolume(const VdbVolume* still)
        : paths_(still->paths_),
          slopes_(still->slopes_),
          fade_(still->fade_),
          has_velocity_(true),
          plan_(still->plan_),
          facts_(still->facts_) {
        plan_.request.with_velocity = true;
    }

    [[nodiscard]] std::shared_ptr<const Sequence> with_velocity() const override {
        return has_velocity_ ? std::make_shared<VdbVolume>(this) : nullptr;
    }

    [[nodiscard]] const scene::VolumeFacts& facts() const override { return facts_; }

    [[nodiscard]] std::shared_ptr<const VoxelFrame> frame(int index) const override {
        const auto own = static_cast<size_t>(std::clamp(index, 0, facts_.frames - 1));
        if (own >= fade_) return file(own);
        return std::make_shared<VoxelFrame>(voxels::fade_loop(*file(paths_.size() - fade_ + own), *file(own),
                                                              static_cast<int>(own), static_cast<int>(fade_)));
    }

private:
    void take_sequence(VdbSequence sequence) {
        constexpr size_t most_named = 8;
        const scene::VolumeRequest& request = plan_.request;
        paths_ = std::move(sequence.files);
        const std::span gaps = std::span(sequence.missing).first(std::min(sequence.missing.size(), most_named));
        if (!gaps.empty()) {
            facts_.warnings.push_back(fmt::format("missing from the sequence, and skipped: {}{}", fmt::join(gaps, ", "),
                                                  gaps.size() < sequence.missing.size() ? " and more" : ""));
        }
        if (paths_.size() < static_cast<size_t>(request.files)) {
            facts_.warnings.push_back(
                fmt::format("{} files were asked for, and the sequence has only {}{}", request.files, paths_.size(),
                            request.every > 1 ? fmt::format(", at one in every {}", request.every) : ""));
        }
        fade_ = std::min(static_cast<size_t>(request.fade), paths_.size() / 2);
        if (fade_ < static_cast<size_t>(request.fade)) {
            facts_.warnings.push_back(fmt::format("the fade is cut to {}, half of the files", fade_));
        }
        facts_.frames = static_cast<int>(paths_.size() - fade_);
    }

    void check_files(std::span<const FileSurvey> files) {
        if (std::ranges::none_of(files, [](const FileSurvey& file) { return file.why_empty.empty(); })) {
            os::fail_to_read(paths_.front(), files.front().why_empty);
        }
        // An empty grid with no class is of neither kind.
        const auto is_filled = [](const FileSurvey& file) {
            return std::ranges::any_of(file.grids, [](const GridSurvey& grid) { return !grid.box.empty(); });
        };
        const auto first_filled = std::ranges::find_if(files, is_filled);
        bool warned_of_values = false, warned_of_empty = false;
        for (size_t i = 0; i < files.size(); ++i) {
            const FileSurvey& file = files[i];
            const std::string name = paths_[i].filename().string();
            if (!file.why_empty.empty() && !std::exchange(warned_of_empty, true)) {
                facts_.warnings.push_back(fmt::format("{}: {}", name, file.why_empty));
            }
            if (is_filled(file) && file.solid != first_filled->solid) {
                os::fail_to_read(paths_[i], "its sequence mixes level sets with fog");
            }
            for (const GridSurvey& grid : file.grids) {
                if (grid.non_finite == 0 || std::exchange(warned_of_values, true)) continue;
                facts_.warnings.push_back(fmt::format(
                    "{}: {} voxels are not finite; infinity is drawn as the highest value, and NaN as empty", name,
                    grid.non_finite));
            }
        }
        if (first_filled == files.end()) {
            facts_.warnings.emplace_back("it is empty: no voxel of those grids holds anything to draw");
        }
    }

    void warn_of_adaptive_domain(std::span<const FileSurvey> files) {
        const auto differ = [](const FileSurvey& a, const FileSurvey& b) {
            return a.writer.program == VdbWriter::Program::mantaflow && !a.grids.empty() && !b.grids.empty() &&
                   a.grids.front().index_to_world != b.grids.front().index_to_world;
        };
        if (std::ranges::adjacent_find(files, differ) == files.end()) return;
        facts_.warnings.emplace_back(
            "Blender's adaptive domain does not store where each frame lies, so the frames will jump; bake without it");
    }

    void note_grids(std::span<const FileSurvey> files) {
        for (size_t role = 0; role < scene::role_names.size(); ++role) {
            const auto first =
                std::ranges::find_if(files, [&](const FileSurvey& file) { return !file.choices[role].empty(); });
            if (first == files.end()) continue;
            facts_.notes.push_back(first->choices[role]);
            has_velocity_ = has_velocity_ || role == static_cast<size_t>(scene::Role::velocity);
        }
    }

    std::shared_ptr<const VoxelFrame> file(size_t index) const {
        std::unique_lock lock(mutex_);
        if (std::ranges::find(kept_, index, &Kept::index) == kept_.end()) {
            if (kept_.size() == most_kept) kept_.pop_front();
            // The first thread to wait for a file reads it, outside the lock, so other files can be read meanwhile.
            kept_.push_back({index, std::async(std::launch::deferred, [this, index] {
                                 return std::make_shared<const VoxelFrame>(
                                     read_vdb_frame(paths_[index], plan_, slopes_[index]));
                             })});
        }
        const auto voxels = std::ranges::find(kept_, index, &Kept::index)->voxels;
        lock.unlock();
        return voxels.get();
    }

    struct Kept {
        size_t index;
        std::shared_future<std::shared_ptr<const VoxelFrame>> voxels;
    };

    std::vector<std::filesystem::path> paths_;
    std::vector<double> slopes_;
    size_t fade_ = 0;
    bool has_velocity_ = false;
    FramePlan plan_;
    scene::VolumeFacts facts_;
    mutable std::mutex mutex_;
    mutable std::deque<Kept> kept_;
};

}  // namespace

std::shared_ptr<const voxels::Sequence> open_vdb_volume(const scene::VolumeRequest& request) {
    return std::make_shared<VdbVolume>(request);
}

}  // namespace brasa::formats

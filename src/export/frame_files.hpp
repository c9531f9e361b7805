// The numbered files of a sequence, which never holds frames of two jobs.
#pragma once

#include "export/manifest.hpp"
#include "export/output.hpp"

namespace brasa::exports {

class FrameFiles {
public:
    struct Plan {
        FrameRange range;      ///< the files that this run writes
        int count = 0;         ///< in the whole sequence
        uint32_t job = 0;      ///< the same for runs whose frames belong together
        bool is_part = false;  ///< other runs of the job may write the rest, also at the same time
        bool resumes = false;  ///< from a checkpoint, which may be older than manifests
    };

    /// Throws if a file is an input or cannot be written, if another job is writing the sequence, or if a frame that
    /// this run may not remove would be left in it. A name without # is one file, and needs only the first checks.
    FrameFiles(std::filesystem::path pattern, const Plan& plan, const host::Inputs& inputs);

    /// Before the first frame.
    void set_device(const host::Device& device);

    /// Runs `writer`, on any thread. Another job's frames are removed just before the first new one appears.
    void write(const std::function<void()>& writer);

    [[nodiscard]] bool is_listed(const std::filesystem::path& file) const;

    /// Whether this job wrote the file, and it is unchanged.
    [[nodiscard]] bool is_intact(const std::filesystem::path& file) const;
    void adopt(const std::filesystem::path& file);

    /// After the last frame.
    [[nodiscard]] Remarks remarks();

private:
    [[nodiscard]] bool is_in_range(int frame) const { return frame >= plan_.range.first && frame <= plan_.range.last; }
    void check_other_frame(int frame) const;
    void remove_old_frames();

    std::filesystem::path pattern_;
    Plan plan_;
    std::optional<Manifest> manifest_;
    uint32_t device_ = 0;

    std::mutex mutex_;
    std::vector<int> old_frames_;  ///< that are still to be removed
    std::vector<int> removed_;     ///< past the end of the sequence
};

}  // namespace brasa::exports

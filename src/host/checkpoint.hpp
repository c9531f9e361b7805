// The checkpoint of one bake: what the job is, how far it has come, and the simulation's state there.
#pragma once

#include "formats/checkpoint_file.hpp"
#include "host/buffer.hpp"
#include "host/job_facts.hpp"
#include "host/runner.hpp"

namespace brasa::host {

/// A simulation's state on the host, which any thread may write out.
struct TakenState {
    Runner::Position position;
    int32_t next_frame = 0;  ///< the first whose file may be missing
    std::string device;
    std::unique_ptr<HostBuffer> bytes;

    /// In place. It returns what is left of `bytes`.
    [[nodiscard]] std::span<const std::byte> pack() const;
};

TakenState take_state(Runner& runner, int next_frame);

/// From a staging buffer. If the state is refused, brasa_last_error() says why.
[[nodiscard]] brasa_result restore_state(Runner& runner, const Runner::Position& position, const HostBuffer& state);

/// With no state, it says only that the job has begun.
void write_checkpoint(const std::filesystem::path& path, const JobFacts& job, const TakenState* state);

class Checkpoint {
public:
    /// Throws if the file is damaged, or is another job's.
    Checkpoint(const std::filesystem::path& path, const JobFacts& job);

    [[nodiscard]] bool has_state() const { return file_.has("state"); }

    /// Whether the bake that saved it listed its frames in a manifest. The first release did not.
    [[nodiscard]] bool has_manifest() const { return file_.has("manifest"); }
    [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }

    /// The scene's time, and the first frame whose file may be missing; both 0 with no state.
    [[nodiscard]] double time() const { return position_.time(); }
    [[nodiscard]] int next_frame() const { return next_frame_; }

    /// The device and driver that saved the state, unless they are these.
    [[nodiscard]] std::optional<std::string> other_device(const Device& device) const;

    void restore(Runner& runner) const;

private:
    formats::CheckpointFile file_;
    Runner::Position position_;
    int32_t next_frame_ = 0;
};

}  // namespace brasa::host

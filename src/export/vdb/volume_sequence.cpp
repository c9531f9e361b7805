#include "export/vdb/volume_sequence.hpp"

#include "formats/checkpoint_file.hpp"
#include "formats/frame_name.hpp"
#include "formats/vdb/level_set.hpp"
#include "formats/vdb/vdb_reader.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"
#include "voxels/fade.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;

FrameRange checked_range(const fs::path& pattern, int frames, const VolumeJob& job) {
    const bool numbered = formats::has_frame_number(pattern);
    if (!numbered && (job.range || job.loop != 0)) {
        os::fail_to_write(pattern, fmt::format("{} needs #### in the name", job.range ? "--range" : "--loop"));
    }
    if (job.loop < 0 || job.loop > frames / 2) {
        fail(BRASA_ERROR_ARGUMENT, "--loop is {}, outside its range of 0 to {}, half of scene.frames", job.loop,
             frames / 2);
    }
    const int count = frames - job.loop;
    const FrameRange range = job.range.value_or(FrameRange{numbered ? 1 : count, count});
    check_range(range, count, job.loop > 0 ? "loop" : "scene");
    return range;
}

/// Calls `visit(section, values)` for the frame's origin and voxel size, and each block's place.
void for_each_fact(auto& gas, const auto& visit) {
    visit("origin", std::span(&gas.origin, 1));
    visit("voxel size", std::span(&gas.voxel_size, 1));
    visit("detail", std::span(&gas.detail, 1));
    for (size_t i = 0; i < gas.blocks.size(); ++i) {
        visit(fmt::format("{}/first", i), std::span(&gas.blocks[i].first, 1));
        visit(fmt::format("{}/size", i), std::span(&gas.blocks[i].size, 1));
    }
}

/// Calls `visit(section, vector, its length)` for each field of each block.
void for_each_field(auto& gas, const auto& visit) {
    for (size_t i = 0; i < gas.blocks.size(); ++i) {
        auto& block = gas.blocks[i];
        visit(fmt::format("{}/velocity", i), block.velocity, voxels::voxel_count(block.size));
        visit(fmt::format("{}/cells", i), block.cells, voxels::voxel_count(block.size));
        visit(fmt::format("{}/scalars", i), block.scalars, voxels::voxel_count(block.size * gas.detail));
        if (!block.dye.empty()) visit(fmt::format("{}/dye", i), block.dye, voxels::voxel_count(block.size));
    }
}

void write_held_frame(const fs::path& path, const voxels::VoxelFrame& gas) {
    formats::Sections sections;
    for_each_fact(gas, [&](const std::string& name, auto values) { sections[name] = std::as_bytes(values); });
    for_each_field(gas, [&](const std::string& name, const auto& field, size_t /*length*/) {
        sections[name] = std::as_bytes(std::span(field));
    });
    formats::write_checkpoint_file(path, sections);
}

voxels::VoxelFrame read_held_frame(const fs::path& path) {
    const formats::CheckpointFile file(path);
    voxels::VoxelFrame gas;
    while (file.has(fmt::format("{}/first", gas.blocks.size()))) gas.blocks.emplace_back();
    if (file.has("0/dye")) {
        for (voxels::Block& block : gas.blocks) block.dye.resize(1);  // so that it is visited
    }
    for_each_fact(gas,
                  [&](const std::string& name, auto values) { file.unpack(name, std::as_writable_bytes(values)); });
    for_each_field(gas, [&](const std::string& name, auto& field, size_t length) {
        field.resize(file.size_of(name) / sizeof field[0]);
        if (field.size() != length) os::fail_to_read(path, "it is damaged: a block's voxels do not fit its size");
        file.unpack(name, std::as_writable_bytes(std::span(field)));
    });
    return gas;
}

template <typename Reader>
bool opens_as(const fs::path& path) {
    try {
        const Reader file(path);
        return true;
    } catch (const Error&) {
        return false;
    }
}

void refuse_users_file(const fs::path& path) {
    std::error_code missing;
    if (!fs::is_regular_file(path, missing) || formats::starts_as_checkpoint_file(path)) return;
    os::fail_to_write(path, "the bake needs that name for its checkpoint, and the file there is none; move it");
}

bool is_there(const fs::path& path) {
    std::error_code missing;
    return fs::exists(path, missing);
}

}  // namespace

void check_range(FrameRange range, int count, const char* whose) {
    if (range.first >= 1 && range.first <= range.last && range.last <= count) return;
    fail(BRASA_ERROR_ARGUMENT, "--range is {}-{}, but the {} has the frames 1-{}", range.first, range.last, whose,
         count);
}

double pace_of(const scene::Scene& scene, int frame) {
    return scene.time_stretch() * scene.mean_speed(scene.frame_clock(frame), 0);
}

bool is_mesh_file(const fs::path& path) {
    const std::string type = formats::extension_of(path);
    return type == ".ply" || type == ".obj" || type == ".glb";
}

VolumeSequence::VolumeSequence(JobRun& run, int frames, const VolumeJob& job, uint32_t identity)
    : pattern_(run.job().output),
      options_(job.vdb),
      fade_(job.loop),
      file_count_(frames - job.loop),
      range_(checked_range(pattern_, frames, job)),
      // The ranges of a farm share a folder.
      checkpoint_(pattern_.string() + (job.range ? fmt::format(".{}-{}", range_.first, range_.last) : "") +
                  ".checkpoint"),
      files_(run, {.range = range_,
                   .count = file_count_,
                   .job = identity,
                   .is_part = job.range.has_value(),
                   .resumes = job.checkpoints.resume && is_there(checkpoint_)}) {
    refuse_users_file(checkpoint_);
    for (int frame = range_.first; frame <= range_.last; ++frame) frames_.push_back(frame);
    for (int frame = range_.first; frame <= std::min(range_.last, fade_); ++frame) {
        refuse_users_file(path_of(frame));
        frames_.push_back(file_count_ + frame);
    }
}

fs::path VolumeSequence::path_of(int frame) const {
    if (is_held(frame)) return formats::frame_path(held_pattern(), frame);
    return formats::frame_path(pattern_, frame > file_count_ ? frame - file_count_ : frame);
}

void VolumeSequence::write(int frame, const voxels::VoxelFrame& gas) {
    const fs::path path = path_of(frame);
    if (is_held(frame)) {
        write_held_frame(path, gas);
    } else if (frame > file_count_) {
        const int file = frame - file_count_;
        const voxels::VoxelFrame faded = voxels::fade_loop(gas, read_held_frame(path_of(file)), file - 1, fade_);
        files_.write([&] { formats::write_vdb(path, faded, options_); });
    } else if (is_mesh_file(path)) {
        files_.write([&] { formats::write_mesh(path, formats::surface_mesh(gas, options_)); });
    } else {
        files_.write([&] { formats::write_vdb(path, gas, options_); });
    }
}

void VolumeSequence::write(int frame, std::span<const formats::Point> points) {
    files_.write([&] { formats::write_point_cloud(path_of(frame), points); });
}

bool VolumeSequence::has_survived(int frame, const host::Checkpoint& checkpoint) {
    const fs::path path = path_of(frame);
    if (is_held(frame)) return opens_as<formats::CheckpointFile>(path);
    if (checkpoint.has_manifest() || files_.is_listed(path)) return files_.is_intact(path);
    // There is no checksum. A VDB file is accepted if it opens, and a mesh if it is no newer than the checkpoint.
    std::error_code missing;
    const bool is_whole = is_mesh_file(path) ? is_there(path) && fs::last_write_time(path, missing) <=
                                                                     fs::last_write_time(checkpoint.path(), missing)
                                             : opens_as<formats::VdbReader>(path);
    if (is_whole) files_.adopt(path);
    return is_whole;
}

std::optional<fs::path> VolumeSequence::find_loss(const host::Checkpoint& checkpoint) {
    for (const int frame : frames_) {
        if (frame >= checkpoint.next_frame()) break;
        if (!has_survived(frame, checkpoint)) return path_of(frame);
    }
    return std::nullopt;
}

void VolumeSequence::remove_held_frames() const {
    for (const int frame : formats::frames_present(held_pattern())) {
        const fs::path file = formats::frame_path(held_pattern(), frame);
        std::error_code ignored;
        if (formats::starts_as_checkpoint_file(file)) fs::remove(file, ignored);
    }
}

}  // namespace brasa::exports

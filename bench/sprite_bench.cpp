// Times `brasa sprite` on a character, compares the two ray marches, and measures the memory of long sequences.
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <glm/gtc/packing.hpp>

#include "base/error.hpp"
#include "bench/scalar_march.hpp"
#include "export/sheet/assets.hpp"
#include "export/sheet/flags.hpp"
#include "formats/vdb/vdb.hpp"
#include "sprite/survey.hpp"
#include "voxels/frame.hpp"

namespace brasa::bench {
namespace {

namespace fs = std::filesystem;

struct Cost {
    double wall = 0, cpu = 0, peak_mib = 0;
};

rusage wait_for(pid_t child, std::string_view what) {
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) != child || status != 0) fail(BRASA_ERROR_ARGUMENT, "{} failed", what);
    return usage;
}

/// The whole program, from its start to its exit.
Cost run_sprite(std::vector<std::string> words) {
    words.insert(words.begin(), {(fs::read_symlink("/proc/self/exe").parent_path() / "brasa").string(), "sprite"});
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t quiet{};
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    const int error = posix_spawn(&child, arguments[0], &quiet, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&quiet);
    if (error != 0) fail(BRASA_ERROR_ARGUMENT, "cannot run {}", words[0]);
    const rusage usage = wait_for(child, words[0]);
    const auto seconds = [](const timeval& time) {
        return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    };
    return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024};
}

/// A burning ball that goes round, in 96^3 voxels. The 200 files repeat the first 20.
void write_sequence(const fs::path& folder) {
    constexpr glm::ivec3 size(96);
    const auto name = [&](int frame) { return folder / fmt::format("ball_{:04}.vdb", frame + 1); };
    for (int frame = 0; frame < 20; ++frame) {
        const float angle = glm::radians(18.F * static_cast<float>(frame));
        const glm::vec3 centre(48 + 14 * std::cos(angle), 48 + 14 * std::sin(angle), 48);
        std::vector<uint64_t> scalars;
        voxels::for_each_voxel({}, size, [&](const glm::ivec3& voxel) {
            const float depth = std::max(0.F, 1 - glm::distance(glm::vec3(voxel), centre) / 32);
            scalars.push_back(glm::packHalf4x16({2 * depth, 0, depth, depth * depth}));
        });
        const std::vector<uint64_t> velocity(scalars.size(),
                                             glm::packHalf4x16({-std::sin(angle), std::cos(angle), 0, 0}));
        const std::vector<uint8_t> cells(scalars.size(), UINT8_MAX);
        formats::write_vdb(name(frame), {.voxel_size = 0.01F, .blocks = {{{}, size, velocity, cells, scalars}}});
    }
    for (int frame = 20; frame < 200; ++frame) fs::create_hard_link(name(frame % 20), name(frame));
}

// A child's peak starts from its parent's, so this comes first, and another process writes the files.
void measure_memory(const fs::path& folder) {
    const pid_t writer = fork();
    if (writer == 0) {
        write_sequence(folder);
        _exit(0);
    }
    wait_for(writer, "writing a sequence");
    for (const int files : {20, 200}) {
        const Cost cost = run_sprite(
            {"--volume", fmt::format("{}:::{}", (folder / "ball_0001.vdb").string(), files), "-o", folder / "a.png"});
        fmt::print("{:3} files of 96^3 at 32 px: peak {:.1f} MiB, {:.2f} s wall, {:.2f} s CPU\n", files, cost.peak_mib,
                   cost.wall, cost.cpu);
    }
}

void time_character(const std::string& model, const fs::path& folder) {
    std::vector<Cost> runs(7);
    for (Cost& run : runs) {
        run = run_sprite({model, "--clip", "Walking_A", "--volume", "flame:0.7:0,0.4,0@hand.r", "--size", "64",
                          "--directions", "8", "--frames", "8", "-o", folder / "a.png"});
    }
    std::ranges::sort(runs, {}, &Cost::wall);
    fmt::print("Character with a torch, 8 directions x 8 frames at 64 px, median of 7: {:.2f} s wall, {:.2f} s CPU\n",
               runs[3].wall, runs[3].cpu);
}

template <typename March>
double best_milliseconds(const March& march) {
    double best = 1e30;
    for (int run = 0; run < 15; ++run) {
        const std::clock_t start = std::clock();
        const sprite::RayResults results = march();
        best = std::min(best, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        if (std::ranges::max(results.amount) <= 0) fail(BRASA_ERROR_ARGUMENT, "the rays missed the volume");
    }
    return best;
}

/// As a 64 px frame does, from one side and a little above.
void compare_marches(const std::string& built_in) {
    const scene::Scene scene = sheet::read_sprite_scene(sheet::source_for({.volumes = {built_in + ":1,1,1"}}), {});
    const sprite::Volume volume = sheet::volume_of(scene.nodes[scene.volumes().front()]);
    const sprite::Field field = sprite::make_field(volume.load(0, 96), sprite::survey_levels(volume));
    const glm::vec3 forward = glm::normalize(glm::vec3(0.68F, -0.26F, -0.68F));
    const glm::vec3 right = glm::normalize(glm::cross(forward, {0, 1, 0}));
    sprite::Rays rays{.step = forward / 2.F, .step_metres = 0.5F / 96, .threshold = 0.2F};
    for (int y = -32; y < 32; ++y) {
        for (int x = -32; x < 32; ++x)
            rays.add(49.F +
                     1.5F * (static_cast<float>(x) * right + static_cast<float>(y) * glm::cross(forward, right)));
    }
    const double scalar = best_milliseconds([&] { return scalar_march(field, rays); });
    const double vector = best_milliseconds([&] { return sprite::march(field, rays); });
    fmt::print(
        "64x64 rays through a {} of 96^3, CPU time, best of 15: scalar {:.2f} ms, {} {:.2f} ms, {:.1f} times as fast\n",
        built_in, scalar, sprite::vector_instructions(), vector, scalar / vector);
}

int run(std::span<char*> arguments) {
    const fs::path folder = fs::temp_directory_path() / fmt::format("brasa-sprite-bench-{}", getpid());
    int status = 0;
    try {
        fs::create_directory(folder);
        measure_memory(folder);
        if (arguments.size() > 1) time_character(arguments[1], folder);
        if (arguments.size() <= 1)
            fmt::print("To time a character, name a model with the clip Walking_A and the bone hand.r\n");
        for (const char* built_in : {"puff", "flame"}) compare_marches(built_in);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        status = 1;
    }
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    return status;
}

}  // namespace
}  // namespace brasa::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if there is no temporary folder
    return brasa::bench::run({argv, static_cast<size_t>(argc)});
}

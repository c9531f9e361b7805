// Runs the real program, as a user would.
#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include "support/files.hpp"

namespace brasa::test {

struct Outcome {
    int status = 0;  ///< the exit status, or 128 plus the signal that ended it
    std::string out;
    std::string err;
};

struct Command {
    std::vector<std::string> arguments;
    std::vector<std::string> environment;  ///< NAME=VALUE
    std::string program;                   ///< by default BRASA_PROGRAM, or else `brasa` beside the tests
    std::string stderr_path;               ///< a terminal, to use instead of a file
};

/// A running program, with the validation layer on. One that outlives the object is killed.
class Process {
public:
    Process(const std::filesystem::path& folder, const Command& command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    void send(int signal) const;
    [[nodiscard]] std::string output_so_far() const;

    /// Also returns if the program ends first.
    void wait_until(const std::function<bool()>& ready) const;

    /// A message from the validation layer fails the test.
    Outcome wait();

private:
    [[nodiscard]] bool running() const;

    TempDir streams_;
    pid_t id_ = 0;
};

/// Each test has a folder of its own, in which the program runs.
class Cli : public testing::Test {
protected:
    [[nodiscard]] Outcome run(const std::vector<std::string>& arguments,
                              const std::vector<std::string>& environment = {}) const;

    /// Expects status 0 and a silent stderr, and returns stdout. Only the tiny scene may warn, that its box cuts it
    /// off.
    std::string succeed(const std::vector<std::string>& arguments) const;

    /// Expects status 1, and returns stderr. There is no Vulkan driver, so the fault was found before any simulation.
    [[nodiscard]] std::string refuse_early(const std::vector<std::string>& arguments) const;

    /// Writes "tiny.toml": three frames of a 16^3 fire, in a picture of 48 by 32.
    void write_tiny_scene(std::string_view more = "") const;

    [[nodiscard]] const TempDir& folder() const { return folder_; }

    static std::vector<std::string> no_driver() { return {"VK_ICD_FILENAMES=none.json", "VK_DRIVER_FILES=none.json"}; }

private:
    TempDir folder_;
};

}  // namespace brasa::test

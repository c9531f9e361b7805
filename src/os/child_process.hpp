// Starts other programs. It is written here because Debian 12 has no reproc, and Boost.Process 1.74 adds a library
// to link (Boost.Filesystem) and 7 s of compiling.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "os/atomic_file.hpp"

namespace brasa::os {

/// Another program, found on PATH and started without a shell. Destroying it early kills it.
class ChildProcess {
public:
    struct Ending {
        std::string printed;  ///< on stdout and stderr
        std::string fault;    ///< such as "exit status 1"; empty if it succeeded
    };

    /// The child can open `file` by its name_for_child(). Throws std::system_error if it cannot start.
    explicit ChildProcess(std::vector<std::string> arguments, const AtomicFile* file = nullptr);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Writes to its standard input. Returns false if it has stopped reading.
    [[nodiscard]] bool send(std::span<const unsigned char> bytes) const;

    [[nodiscard]] bool has_ended() const;

    /// Ends its input and waits.
    Ending finish();

private:
    int input_ = -1, output_ = -1;
    int process_ = 0;
};

/// Runs another program in place of this one. Throws std::system_error if it cannot start.
[[noreturn]] void replace_process(std::vector<std::string> arguments);

}  // namespace brasa::os

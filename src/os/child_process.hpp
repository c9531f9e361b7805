// Starts other programs. It is written here because Debian 12 has no reproc, and Boost.Process 1.74 adds a library
// to link (Boost.Filesystem) and 7 s of compiling.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace brasa::os {

/// Another program, found on PATH and started without a shell. Destroying it early kills it.
class ChildProcess {
public:
    /// The child can open `file` by this name.
    static constexpr const char* file_name = "/dev/fd/3";

    /// Throws std::system_error if it cannot start.
    ChildProcess(std::vector<std::string> arguments, int file);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Writes to its standard input. Returns false if it has stopped reading.
    [[nodiscard]] bool send(std::span<const unsigned char> bytes) const;

    /// Ends its input and waits. Returns what it printed and, if it failed, how it ended; so empty means all is well.
    std::string finish();

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_;
    int input_ = -1;
    pid_t id_ = 0;
};

/// Runs another program in place of this one. Throws std::system_error if it cannot start.
[[noreturn]] void replace_process(std::vector<std::string> arguments);

}  // namespace brasa::os

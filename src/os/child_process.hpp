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

    /// To its standard input. False if it has stopped reading.
    [[nodiscard]] bool send(std::span<const unsigned char> bytes) const;

    /// Ends its input and waits. Returns what it printed and, if it failed, how it ended; so empty means all is well.
    std::string finish();

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_;
    int input_ = -1;
    pid_t id_ = 0;
};

}  // namespace brasa::os

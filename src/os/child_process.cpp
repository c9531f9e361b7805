#include "os/child_process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

namespace brasa::os {
namespace {

std::vector<char*> as_argv(std::vector<std::string>& arguments) {
    std::vector<char*> argv(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
    return argv;
}

int wait_for(pid_t id) {
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

}  // namespace

// Its output goes to a file in memory, which cannot fill up and block it as a pipe would.
ChildProcess::ChildProcess(std::vector<std::string> arguments, int file)
    : output_(fdopen(memfd_create("output", MFD_CLOEXEC), "r"), std::fclose) {
    // A socket rather than a pipe, because send() can turn SIGPIPE off.
    std::array<int, 2> ends{};
    if (!output_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    const std::vector<char*> argv = as_argv(arguments);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, file, 3);
    const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) {
        close(ends[0]);
        throw std::system_error(error, std::generic_category());
    }
    input_ = ends[0];
}

ChildProcess::~ChildProcess() {
    if (input_ < 0) return;
    kill(id_, SIGKILL);
    close(input_);
    wait_for(id_);
}

bool ChildProcess::send(std::span<const unsigned char> bytes) const {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) return false;
        bytes = bytes.subspan(static_cast<size_t>(sent));
    }
    return true;
}

std::string ChildProcess::finish() {
    if (input_ < 0) return "it has already ended";
    close(std::exchange(input_, -1));
    const int status = wait_for(id_);

    std::string printed(600, '\0');  // the first lines name the cause
    const ssize_t size = pread(fileno(output_.get()), printed.data(), printed.size(), 0);
    printed.resize(size > 0 ? static_cast<size_t>(size) : 0);
    if (WIFSIGNALED(status)) return printed + strsignal(WTERMSIG(status));
    if (WEXITSTATUS(status) != 0 && printed.empty()) return fmt::format("exit status {}", WEXITSTATUS(status));
    if (printed.size() > 1 && printed.back() == '\n') printed.pop_back();
    return printed;
}

void replace_process(std::vector<std::string> arguments) {
    const std::vector<char*> argv = as_argv(arguments);
    execv(argv[0], argv.data());
    throw std::system_error(errno, std::generic_category());
}

}  // namespace brasa::os

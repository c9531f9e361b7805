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

#include "os/read_file.hpp"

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
ChildProcess::ChildProcess(std::vector<std::string> arguments, const AtomicFile* file)
    : output_(memfd_create("output", MFD_CLOEXEC)) {
    // A socket rather than a pipe, because send() can turn SIGPIPE off.
    std::array<int, 2> ends{-1, -1};
    int error = output_ < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ? errno : 0;
    const std::vector<char*> argv = as_argv(arguments);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_, STDERR_FILENO);
    if (file != nullptr) posix_spawn_file_actions_adddup2(&actions, file->descriptor(), 3);
    if (error == 0) error = posix_spawnp(&process_, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) {
        close(ends[0]);
        close(output_);
        throw std::system_error(error, std::generic_category());
    }
    input_ = ends[0];
}

ChildProcess::~ChildProcess() {
    close(output_);
    if (input_ < 0) return;
    kill(process_, SIGKILL);
    close(input_);
    wait_for(process_);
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

bool ChildProcess::has_ended() const {
    siginfo_t info{};
    return waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

ChildProcess::Ending ChildProcess::finish() {
    if (input_ < 0) return {.fault = "it has already ended"};
    close(std::exchange(input_, -1));
    const int status = wait_for(process_);
    Ending ending;
    read_in_parts(output_, [&](std::string_view part) { ending.printed += part; });
    if (WIFSIGNALED(status)) ending.fault = strsignal(WTERMSIG(status));
    if (WIFEXITED(status) && WEXITSTATUS(status) != 0)
        ending.fault = fmt::format("exit status {}", WEXITSTATUS(status));
    return ending;
}

void replace_process(std::vector<std::string> arguments) {
    const std::vector<char*> argv = as_argv(arguments);
    execv(argv[0], argv.data());
    throw std::system_error(errno, std::generic_category());
}

}  // namespace brasa::os

#include "cli/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <regex>
#include <thread>

namespace brasa::test {
namespace {

std::string brasa_program() {
    const char* given = std::getenv("BRASA_PROGRAM");
    if (given != nullptr) return std::filesystem::absolute(given);
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "brasa";
}

std::vector<std::string> environment_with(std::vector<std::string> entries) {
    entries.emplace_back("BRASA_VALIDATE=1");
    for (char** inherited = environ; *inherited != nullptr; ++inherited) {
        const std::string entry = *inherited;
        const std::string name = entry.substr(0, entry.find('=') + 1);
        const auto same_name = [&](const std::string& other) { return other.starts_with(name); };
        if (std::ranges::none_of(entries, same_name)) entries.push_back(entry);
    }
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

}  // namespace

Process::Process(const std::filesystem::path& folder, const Command& command) {
    std::vector<std::string> arguments = command.arguments;
    arguments.insert(arguments.begin(), command.program.empty() ? brasa_program() : command.program);
    std::vector<std::string> environment = environment_with(command.environment);
    const std::string out = streams_.write("out", "");
    const std::string err = streams_.write("err", "");

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO,
                                     (command.stderr_path.empty() ? err : command.stderr_path).c_str(),
                                     O_WRONLY | O_NOCTTY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    // A shell starts background jobs with SIGINT ignored, and children would inherit that.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t every_signal;
    sigfillset(&every_signal);
    posix_spawnattr_setsigdefault(&attributes, &every_signal);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(&id_, arguments[0].c_str(), &actions, &attributes, pointers_to(arguments).data(),
                                   pointers_to(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), arguments[0]);
}

Process::~Process() {
    if (id_ == 0) return;
    send(SIGKILL);
    waitpid(id_, nullptr, 0);
}

void Process::send(int signal) const {
    if (id_ != 0) kill(id_, signal);
}

bool Process::running() const {
    siginfo_t info{};
    return id_ != 0 && waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid == 0;
}

std::string Process::output_so_far() const {
    return read_file(streams_ / "out");
}

void Process::wait_until(const std::function<bool()>& ready) const {
    while (running() && !ready()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

Outcome Process::wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    Outcome outcome{.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                    .out = output_so_far(),
                    .err = read_file(streams_ / "err")};
    EXPECT_THAT(outcome.err, testing::Not(testing::ContainsRegex("[Vv]alidation|VUID")));
    return outcome;
}

Outcome Cli::run(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) const {
    return Process(folder_.path(), {.arguments = arguments, .environment = environment}).wait();
}

std::string Cli::succeed(const std::vector<std::string>& arguments) const {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0);
    static const std::regex tiny_box(R"(brasa: warning: [^:]*:4: gas "fire": its box cuts it off at .*\n)");
    EXPECT_EQ(std::regex_replace(outcome.err, tiny_box, ""), "");
    return outcome.out;
}

std::string Cli::refuse_early(const std::vector<std::string>& arguments) const {
    const Outcome outcome = run(arguments, no_driver());
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    return outcome.err;
}

void Cli::write_tiny_scene(std::string_view more) const {
    folder_.write("tiny.toml", R"(format = 1
scene = { fps = 20, frames = 3 }
render = { width = 48, height = 32 }
gas.fire = { size = [1, 1, 1], position = [0, 0.5, 0], voxel_size = 0.0625 }
emitter.burner = { position = [0, 0.25, 0], radius = 0.2, temperature = 1500 }
)" + std::string(more));
}

}  // namespace brasa::test

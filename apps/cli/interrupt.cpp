#include "interrupt.hpp"

#include <atomic>
#include <csignal>
#include <stdexcept>

#include "terminal.hpp"

namespace brasa::cli {
namespace {

std::atomic<int> noted_signal{0};

void note(int number) {
    noted_signal = number;
}

}  // namespace

void defer_interrupts() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;  // as under nohup
        action.sa_handler = note;
        action.sa_flags = SA_RESTART;
        sigaction(number, &action, nullptr);
    }
    // A file past the size limit should fail to write, as on a full disk, rather than end the program.
    std::signal(SIGXFSZ, SIG_IGN);
}

void throw_if_interrupted() {
    if (noted_signal != 0) throw std::runtime_error("interrupted");
}

void end_if_interrupted() {
    if (noted_signal == 0) return;
    report("interrupted");
    std::signal(noted_signal, SIG_DFL);
    std::raise(noted_signal);
}

}  // namespace brasa::cli

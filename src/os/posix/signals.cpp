#include "os/signals.hpp"

#include <atomic>
#include <csignal>

namespace brasa::os {
namespace {

std::atomic<int> deferred_signal{0};

}  // namespace

void defer_interrupts() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler == SIG_IGN) continue;  // as under nohup
        action.sa_handler = [](int received) { deferred_signal = received; };
        action.sa_flags = SA_RESTART;
        sigaction(number, &action, nullptr);
    }
    std::signal(SIGXFSZ, SIG_IGN);
}

bool is_interrupted() {
    return deferred_signal != 0;
}

void end_if_interrupted() {
    if (!is_interrupted()) return;
    std::signal(deferred_signal, SIG_DFL);
    std::raise(deferred_signal);
}

}  // namespace brasa::os

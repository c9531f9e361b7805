#include "os/signals.hpp"

#include <atomic>

#include "os/windows/system.hpp"

namespace brasa::os {
namespace {

std::atomic<bool> has_been_interrupted{false};

BOOL WINAPI on_event(DWORD event) {
    has_been_interrupted = true;
    // When the console closes, Windows ends the program as soon as this returns, or after 5 s.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

void defer_interrupts() {
    SetConsoleCtrlHandler(on_event, TRUE);
}

bool is_interrupted() {
    return has_been_interrupted;
}

void end_if_interrupted() {
    if (is_interrupted()) std::exit(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

}  // namespace brasa::os

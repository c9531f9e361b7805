// Ctrl-C as an exception, so that open files are finished or removed on the way out.
#pragma once

namespace brasa::cli {

/// From now on SIGINT, SIGTERM and SIGHUP are only noted.
void defer_interrupts();

void throw_if_interrupted();

/// Ends the program by the signal that was noted, if any, so that a shell's loop stops too.
void end_if_interrupted();

}  // namespace brasa::cli

// Lets a program finish or remove its open files before Ctrl-C ends it.
#pragma once

namespace brasa::os {

/// From now on, SIGINT, SIGTERM and SIGHUP, or on Windows the console's events, only set is_interrupted(). A file that
/// passes the size limit fails to write, as on a full disk, rather than end the program.
void defer_interrupts();

bool is_interrupted();

/// Ends the program by the signal that was deferred, if there is one, so that a shell's loop stops too.
void end_if_interrupted();

}  // namespace brasa::os

"""The `brasa` command, which the package installs."""

import os
import signal
import sys

from ._native import call


def main() -> int:
    """Runs the command line, and returns its exit status."""
    # As in the stand-alone program, which handles them itself once it has files to tidy.
    for name in ("SIGINT", "SIGPIPE"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    os.environ.setdefault("BRASA_PYTHON", sys.executable)
    return int(call("command_line", words=sys.argv[1:]).result)


if __name__ == "__main__":
    sys.exit(main())

"""The `tiltyard` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python would only note a Ctrl-C, and act on it once the command is over. One that is being ignored stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command(["tiltyard", *sys.argv[1:]]))


if __name__ == "__main__":
    main()

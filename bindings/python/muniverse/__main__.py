"""The `muniverse` command."""

import signal
import sys

from . import _native
from .ctf import load_policy


def main() -> None:
    # Python's own handler would run only after the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # With this ignored, as a parent may have left it, the command would not learn how `ffmpeg` ended.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    sys.exit(_native.command(["muniverse", *sys.argv[1:]], load_policy))


if __name__ == "__main__":
    main()

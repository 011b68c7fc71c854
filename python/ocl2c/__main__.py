"""The `ocl2c` command that the package puts on the PATH."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # Python ignores these, and a program under `ocl2c exec` would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    command = Path(__file__).parent / "bin" / "ocl2c"
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()

"""The `ocl2c` command that the package puts on the PATH."""

import os
import sys

from ocl2c._tools import TRANSLATOR


def main() -> None:
    os.execv(TRANSLATOR, [str(TRANSLATOR), *sys.argv[1:]])


if __name__ == "__main__":
    main()

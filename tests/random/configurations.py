"""How a program is built: ocl2c's options, the C compiler and its flags. They vary with the program's number."""

import os
import random
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, replace

TRAPS = ("-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")
COMPILERS = ["gcc -ftrack-macro-expansion=0", os.environ.get("OCL2C_CLANG") or "clang-19"]
ROTA = 5  # so many programs in a row run once with every optimisation on, and once with each off


@dataclass(frozen=True)
class Configuration:
    options: tuple
    disabled: tuple
    compiler: str
    c_flags: tuple

    def words(self):
        return [*self.options, *[f"--disable={','.join(self.disabled)}"] * bool(self.disabled)]

    def extended(self, options):
        """With the user's options for ocl2c, and flags for the compiler."""
        c_flags = (*self.c_flags, *shlex.split(os.environ.get("OCL2C_CFLAGS", "")))
        return replace(self, options=(*self.options, *shlex.split(options)), c_flags=c_flags)


def optimisations():
    """The names that the ocl2c under test knows."""
    done = subprocess.run([sys.executable, "-m", "ocl2c", "--help"], capture_output=True, text=True, check=True)
    return re.search(r"^Optimisations:\n((?: .*\n)+)", done.stdout, re.M)[1].split()


def disabled_set(number, names):
    rng, turn = random.Random(f"disabled {number}"), number % ROTA
    if turn == 0:
        return ()
    # The cost model leaves many a small kernel out of the lanes, which would test little.
    chosen = {"scalar-choice"} if rng.random() < 0.85 else set()
    if turn == 1:
        chosen |= set(rng.sample(names, rng.choice([0, 0, 1])))
    else:
        chosen |= set(random.Random(f"rota {number // ROTA}").sample(names, len(names))[turn - 2 :: ROTA - 2])
        chosen |= set(rng.sample(names, rng.choice([0, 0, 0, 0, 0, len(names) * 2 // 3])))
    return tuple(name for name in names if name in chosen)


def configurations(number, names, needs_version_2):
    """Those of the vector path and the scalar path."""
    rng = random.Random(f"program {number}")
    dialect = rng.choice([["-cl-std=CL2.0"], ["-cl-std=CL3.0"]] if needs_version_2 else [[]] * 4 + [["-cl-std=CL2.0"]])
    common = ("--verify", *dialect, *["-g"] * (rng.random() < 0.15))
    level = rng.choices([("-O0",), ("-O0", *TRAPS), ("-O2",)], [87, 7, 6])[0]  # optimising takes most of the time
    width = rng.choice([[], [], [], ["-DOCL2C_REGISTER_BYTES=16"], ["-DOCL2C_REGISTER_BYTES=64"], ["-mno-avx"]])
    targets = ["--multi-target"] * (level == ("-O0",) and rng.random() < 0.04)
    compiler = rng.choices(COMPILERS, [1, 2])[0]  # clang takes half the time
    vector = Configuration(("--explain", *common, *targets), disabled_set(number, names), compiler, (*level, *width))
    scalar = Configuration(("--scalar", *common), (), rng.choice(COMPILERS), ("-O0", *TRAPS * (rng.random() < 0.3)))
    return {"vector": vector, "scalar": scalar}

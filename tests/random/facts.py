"""True facts about a launch, as options for ocl2c. The launch's `facts` seeds which are given."""

import random

import launches
from signature import ALIASES, SCALARS, kernel_name


def options(source, launch, given):
    rng, (size, local, offset) = random.Random(launch["facts"]), launches.sizes(launch)
    words = [f"--kernel={kernel_name(source)}", f"--register-bytes={rng.choice([16, 32, 64])}"]
    if local and rng.random() < 0.8:
        words.append(f"--local-size={','.join(map(str, local))}")
    if rng.random() < 0.6:
        words.append(f"--global-size={','.join(rng.choice([str(extent), 'any']) for extent in size)}")
    words += [
        f"--argument={name}={given[name]}"
        for name in given
        if SCALARS.get(name) in ("int", "uint", "long", "char") and rng.random() < 0.3
    ]
    words += [f"--long-dimensions={rng.randint(1, 7)}"] * (rng.random() < 0.5)
    holds = ["small-buffers", "few-groups"]
    holds += ["small-ids"] * all(start + extent < 2**31 for start, extent in zip(offset, size, strict=True))
    holds += ["disjoint"] * (not given.keys() & ALIASES.keys())
    if rng.random() < 0.8:
        words.append(f"--assume={','.join(['nothing', *(fact for fact in holds if rng.random() < 0.8)])}")
    return words

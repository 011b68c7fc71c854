"""What a suite is made of. A suite is a folder with kernels/NAME.cl and a module that lists a maker for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class Local:
    """A __local argument of this many bytes."""

    nbytes: int


@dataclass
class Workload:
    """One launch. `result` indexes the argument that must equal `expected()` after the first launch."""

    global_size: tuple[int, ...]
    local_size: tuple[int, ...] | None
    args: list[Any]
    result: int
    expected: Callable[[], Any]
    tolerance: float = 1e-4  # of the largest expected value
    stray_fraction: float = 0.0  # results that rounding may legally flip


Maker = Callable[[np.random.Generator], Workload]

"""Finds the workloads of the suites in this folder."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from breadth import breadth_workloads
from core import core_workloads
from workloads import Maker, Workload


@dataclass(frozen=True)
class Case:
    suite: str
    maker: Maker

    @property
    def name(self) -> str:
        return self.maker.__name__

    @property
    def source(self) -> Path:
        return Path(__file__).resolve().parent / self.suite / "kernels" / f"{self.name}.cl"

    def workload(self) -> Workload:
        return self.maker(np.random.default_rng(1))


SUITES = {"core": core_workloads.ALL, "breadth": breadth_workloads.ALL}
CASES = {maker.__name__: Case(suite, maker) for suite, makers in SUITES.items() for maker in makers}

"""The stored results of compare.py."""

import json
import os
import platform
import shlex
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

VERSION = 1


@dataclass
class Results:
    machine: dict[str, str]
    runtimes: list[Any]
    seconds: dict[str, dict[str, dict[str, float | None]]]  # by suite, kernel and runtime; None is a failure

    def speed_ups(self, suite: str) -> dict[str, float]:
        ratios = {kernel: speed_up(row) for kernel, row in self.seconds[suite].items()}
        return {kernel: ratio for kernel, ratio in ratios.items() if ratio}

    def mean_speed_up(self, suite: str) -> float:
        return geometric_mean(self.speed_ups(suite).values())

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"version": VERSION, **asdict(self)}, indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> "Results":
        fields = json.loads(path.read_text())
        if fields.pop("version", None) != VERSION:
            raise SystemExit(f"{path} does not hold benchmark results of version {VERSION}")
        return cls(**fields)


def speed_up(row: dict[str, float | None]) -> float | None:
    """Of ocl2c over the fastest peer that gave a right result."""
    peers = [seconds for runtime, seconds in row.items() if seconds and runtime != "ocl2c"]
    return min(peers) / row["ocl2c"] if row["ocl2c"] and peers else None


def describe_machine(runtimes: list[Any]) -> dict[str, str]:
    compiler = next(runtime["driver"] for runtime in runtimes if runtime["name"] == "ocl2c").partition(" -")[0]
    names = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    return {
        "cpu": names[0].partition(": ")[2] if names else platform.machine(),
        "cores": str(len(os.sched_getaffinity(0))),
        "compiler": subprocess.check_output([*shlex.split(compiler), "--version"], text=True).splitlines()[0],
    }

"""The OpenCL runtimes that ocl2c is compared with."""

import argparse
import os
from pathlib import Path

SYSTEM_POCL = Path("/etc/OpenCL/vendors/pocl.icd")
VENDORS = "etc/OpenCL/vendors"

Peers = dict[str, Path]  # by name: an .icd file or a conda prefix


def add_peer_options(parser: argparse.ArgumentParser) -> None:
    default = Path(__file__).resolve().parents[1] / "build-peers"
    parser.add_argument("--peers", type=Path, default=default, metavar="FOLDER", help="where setup-peers installed")
    parser.add_argument("--against", nargs="+", metavar="PEER", help="only these, such as pocl, pocl7 or intel")


def chosen_peers(options: argparse.Namespace) -> Peers:
    found = {"pocl": SYSTEM_POCL} if SYSTEM_POCL.exists() else {}
    found |= {
        prefix.name: prefix.resolve() for prefix in sorted(options.peers.glob("*")) if (prefix / VENDORS).exists()
    }
    names = options.against or list(found)
    if not names or set(names) - set(found):
        raise SystemExit(f"the peers here are: {', '.join(found) or 'none'}; run bench/setup-peers or give --peers")
    return {name: found[name] for name in names}


def pyopencl_environment(place: Path) -> dict[str, str]:
    """Shows pyopencl this peer alone, with every cache of kernels off."""
    environment = dict(os.environ, OCL_ICD_VENDORS=str(place), PYOPENCL_NO_CACHE="1", POCL_KERNEL_CACHE="0")
    if place.is_dir():
        environment["OCL_ICD_VENDORS"] = str(place / VENDORS)
        environment["LD_PRELOAD"] = str(place / "lib/libstdc++.so.6")  # newer than the one that Python would load
    return environment

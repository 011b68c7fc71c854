import shutil

import numpy as np
from desk import HEADER, SAXPY, Desk, needs_pocl

# What cc and make call, and the linker that PoCL needs.
TOOLS = ("cc", "as", "ld", "make", "mkdir", "cat")


@needs_pocl
def test_there_and_back_with_only_cc_and_make(desk, tmp_path):
    desk.write("project/saxpy.cl", '#include "../shared/body.h"\n')
    desk.write("shared/body.h", SAXPY)
    np.save(desk.folder / "shared/x.npy", np.arange(100, dtype=np.float32))
    desk.write("project/saxpy.launch", HEADER + "x = ../shared/x.npy\nn = size(x)\nglobal n\ny[n] = random\na = 1")
    desk.ocl2c("export", "project", "a=3", "-o", "trip")

    away = Desk((desk.folder / "trip").rename(tmp_path / "far away"))
    (desk.folder / "shared").rename(desk.folder / "hidden")
    (tmp_path / "bin").mkdir()
    for tool in TOOLS:
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    options = ("HARNESS_CFLAGS=", "OPTIONS=--driver far=pocl.icd", "BENCH_OPTIONS=--seconds 0.001")
    printed = away.start("make", *options, PATH=tmp_path / "bin", OCL2C=None, MAKEFLAGS=None)
    assert "Recorded 1 golden" in printed and "with copies counted" in printed
    assert "<svg" in (away.folder / "results/benchmark.html").read_text()

    (desk.folder / "hidden").rename(desk.folder / "shared")
    assert "Imported 1 golden into goldens/far" in desk.ocl2c("import", away.folder, "--goldens", "goldens")
    assert "with copies counted" in (desk.folder / "goldens/far/benchmark.txt").read_text()
    assert "ocl2c and recorded far: " in desk.ocl2c("check", "project", "a=3", "--goldens", "goldens")

    golden = away.folder / "results/goldens/far/saxpy.saxpy.golden"
    golden.write_bytes(golden.read_bytes()[:-4])
    assert "cut short" in desk.ocl2c("import", away.folder / "results", "--goldens", "goldens", status=2)
    desk.ocl2c("check", "project", "a=3", "--goldens", "goldens")


def test_a_folder_in_use_is_left_alone(desk):
    desk.write("saxpy.cl", SAXPY)
    desk.write("Makefile", "mine")
    assert "neither empty nor an exported folder" in desk.ocl2c("export", "saxpy.cl", "-o", ".", status=2)
    assert (desk.folder / "Makefile").read_text() == "mine"

"""Odd ranges on arrays that lie against unreadable pages: an idle lane must touch nothing."""

import shutil
from pathlib import Path

import pytest
from workshop import CLANG, SANITIZER_FLAGS

BUILDS = [("gcc", "-march=native"), ("gcc", "-O2")] + ([] if SANITIZER_FLAGS else [(CLANG, "-march=native")])


@pytest.mark.parametrize("compiler, flag", BUILDS)
def test_no_access_strays_past_either_end(shop, compiler, flag):
    shutil.copytree(Path(__file__).with_name("page_edges"), shop.folder, dirs_exist_ok=True)
    shop.run("ocl2c", "edges.cl")
    shop.link(flag, "main.c", "edges.c", compiler=compiler)
    assert shop.run("./program") == "right\n"

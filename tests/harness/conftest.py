import os

import pytest
from desk import BUILD, HERE, Desk


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("plugin"))
    desk.ocl2c(HERE / "arguments.cl", "--scalar", "-o", "arguments.c")
    flags = ["-fPIC", "-shared", "-DOCL2C_PLUGIN", "-I", BUILD / "include", *os.environ.get("OCL2C_CFLAGS", "").split()]
    desk.start("cc", *flags, "arguments.c", "-o", "arguments.so", "-lm")
    return desk.folder / "arguments.so"


@pytest.fixture
def desk(tmp_path, plugin):
    (tmp_path / "my données").mkdir()
    return Desk(tmp_path / "my données", plugin)

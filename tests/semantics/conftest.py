import faulthandler
import sys

import ocl2c
import pytest

SCHEDULES = {"chosen": [], "lanes": ["--disable=scalar-choice"], "scalar": ["--scalar"]}


@pytest.fixture(scope="module", params=SCHEDULES)
def program(request, tmp_path_factory):
    """The module's SOURCE, as the cost model schedules it, forced into lanes, and one work-item at a time."""
    options = ["--verify", "-w", "-cl-std=CL2.0", "--assume=nothing", *SCHEDULES[request.param]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCL2C_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("OCL2C_CFLAGS", "-O2" if request.param == "chosen" else "-O0")
        return ocl2c.build(request.module.SOURCE, options=options)


@pytest.fixture(autouse=True)
def end_a_hang():
    faulthandler.dump_traceback_later(120, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()

import numpy as np
import pytest


@pytest.fixture(scope="session", params=["vector", "scalar"])
def path(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCL2C_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield request.param


@pytest.fixture
def random():
    with np.errstate(all="ignore"):
        yield np.random.default_rng(1)

import pytest


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCL2C_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("LD_PRELOAD", raising=False)  # the sanitizer is for this process, not for compilers
        yield


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OCL2C_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"

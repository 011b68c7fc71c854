import subprocess

import pytest
from workshop import BUILD, Workshop


@pytest.fixture
def shop(tmp_path):
    return Workshop(tmp_path)


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    """An installed tree, moved to a path with a space in it."""
    folder = tmp_path_factory.mktemp("installation")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True, capture_output=True)
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture
def newcomer(tmp_path, installation):
    (tmp_path / "my project").mkdir()
    return Workshop(tmp_path / "my project", installation)

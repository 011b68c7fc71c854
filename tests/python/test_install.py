"""Installs the package as users do, outside the checkout.

One compilation serves all routes: the source package becomes a repository, pip installs from that, and the wheel that
pip made on the way goes into a second environment. pip fetches the build backend from its usual index.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[2]
ANSWER_SCRIPT = PROJECT / "tests/exec/answer.py"
SOURCE = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }"
SCRIPT = f"""
import array, ocl2c
x = array.array("i", [1, 2, 3])
ocl2c.build({SOURCE!r}).twice((3,), None, x)
print(*x, ocl2c.__file__)
"""


def test_source_package_repository_and_wheel(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"SKBUILD_CMAKE_DEFINE": "CMAKE_C_FLAGS_RELEASE=-O0", "PIP_CACHE_DIR": str(tmp_path / "pip")}
    environment.pop("PIP_NO_CACHE_DIR", None)

    def run(*command, folder=tmp_path):
        return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()

    from_git, from_wheel = tmp_path / "from git", tmp_path / "from wheel"
    run(sys.executable, "-m", "venv", from_git)
    run(sys.executable, "-m", "venv", "--without-pip", from_wheel)
    pip = from_git / "bin/python", "-m", "pip"
    run(*pip, "install", "scikit-build-core")
    make_sdist = f"from scikit_build_core.build import build_sdist; build_sdist({str(tmp_path)!r})"
    run(from_git / "bin/python", "-c", make_sdist, folder=PROJECT)
    shutil.unpack_archive(next(tmp_path.glob("ocl2c-*.tar.gz")), tmp_path / "unpacked")

    repository = next((tmp_path / "unpacked").iterdir())
    git = "git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "The source package"]):
        run(*git, *words)
    run(*pip, "install", f"git+file://{repository}@{run(*git, 'rev-parse', 'HEAD')}")
    shutil.rmtree(repository)
    run(*pip, "--python", from_wheel / "bin/python", "install", next(tmp_path.glob("pip/wheels/**/ocl2c-*.whl")))

    (tmp_path / "twice.cl").write_text(SOURCE)
    for prefix in (from_git, from_wheel):
        package = next(prefix.glob("lib/*/site-packages/ocl2c"))
        assert run(prefix / "bin/python", "-c", SCRIPT) == f"2 4 6 {package / '__init__.py'}"
        assert (package / "py.typed").exists() and (package / "_native.pyi").exists()
        run(prefix / "bin/ocl2c", "--standalone", "twice.cl", "-o", prefix / "twice.c")
        assert "twice_launch" in (prefix / "twice.h").read_text()
        assert run(prefix / "bin/ocl2c", "exec", "-DVALUE=5", "--", sys.executable, ANSWER_SCRIPT) == "5"

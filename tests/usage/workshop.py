"""A user's folder, with the tools that they would run in it."""

import os
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["OCL2C"]).parents[1]
CLANG = os.environ["OCL2C_CLANG"]
COMPILERS = ["gcc", CLANG]
SANITIZER_FLAGS = shlex.split(os.environ["OCL2C_CFLAGS"])
STRICT = ["-Wall", "-Wextra", "-Werror"]

SAXPY = """
kernel void saxpy(global const float *x, global float *y, float a)
{
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
"""


class Workshop:
    def __init__(self, folder, prefix=BUILD):
        self.folder = folder
        self.prefix = prefix
        self.environment = os.environ | {
            "PATH": f"{prefix}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
            "CMAKE_PREFIX_PATH": str(prefix),
            "LC_ALL": "C",
        }

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def attempt(self, *command):
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def run(self, *command):
        result = self.attempt(*command)
        assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
        return result.stdout

    def error(self, *command):
        result = self.attempt(*command)
        assert result.returncode in (1, 2), f"{command}\n{result.stdout}{result.stderr}"
        return result.stderr

    def translate(self, name, source, *options):
        self.write(f"{name}.cl", source)
        self.run("ocl2c", *options, f"{name}.cl", "-o", f"{name}.c")

    def compile(self, *arguments, compiler="gcc"):
        self.run(compiler, *STRICT, f"-I{self.prefix}/include", *arguments)

    def link(self, *arguments, compiler="gcc"):
        """Builds ./program with the runtime library."""
        libraries = [f"-L{self.prefix}/lib", "-locl2c", "-fopenmp", "-lm"]
        self.compile("-O1", *SANITIZER_FLAGS, *arguments, *libraries, "-o", "program", compiler=compiler)


def program(headers, body):
    """The text of a main() whose asserts are the test."""
    includes = "".join(f'#include "{header}"\n' for header in headers)
    return f"#include <assert.h>\n#include <string.h>\n{includes}int main(void)\n{{\n{body}\n    return 0;\n}}\n"

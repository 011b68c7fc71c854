"""Make, CMake and the packages, from an installation that has been moved."""

import os
import re

from workshop import BUILD, ROOT, SAXPY, program

SCALE = '#include "factor.h"\nkernel void scale(global int *x) { *x *= FACTOR; }\n'
PRINT_SCALED = 'int x = 1; scale_launch(ocl2c_range_1d(1), &x); printf("%d", x);'


def edit(user, name, text):
    """Ages everything else first, in case the file system's clock is coarse."""
    for path in user.folder.rglob("*"):
        status = path.stat()
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns - 10**7))
    user.write(name, text)


def test_the_installation_points_nowhere_into_the_checkout(installation):
    for path in installation.rglob("*"):
        assert not path.is_symlink()
        if path.is_file():
            assert not re.search(re.escape(bytes(ROOT)) + b"/|" + re.escape(bytes(BUILD)) + b"/", path.read_bytes()), (
                path
            )


def test_the_man_page_renders(newcomer):
    result = newcomer.attempt("man", "--warnings", "-l", newcomer.prefix / "share/man/man1/ocl2c.1")
    assert "--standalone" in result.stdout and result.stderr == ""


def test_standalone_output_comes_from_the_installed_sources(newcomer):
    newcomer.translate("saxpy", SAXPY, "--standalone")
    newcomer.run("cc", "-fsyntax-only", "saxpy.c")


def test_the_make_rule_follows_included_files(newcomer):
    rule = re.search(r"^%\.c %\.h: .*\n.*\n.*\n", (ROOT / "samples/nelder_mead/Makefile").read_text(), re.M)[0]
    newcomer.write(
        "Makefile",
        "CFLAGS = $(shell pkg-config --cflags ocl2c)\n"
        "main: main.o my\\ scale.c\n\t$(CC) $(CFLAGS) main.o 'my scale.c' $(shell pkg-config --libs ocl2c) -o $@\n"
        "main.o: my\\ scale.h\n" + rule,
    )
    newcomer.write("main.c", program(["stdio.h", "my scale.h"], PRINT_SCALED))
    newcomer.write("my scale.cl", SCALE)
    newcomer.write("factor.h", '#include "deep down/value.h"\n')
    newcomer.write("deep down/value.h", "#define FACTOR 3\n")
    assert newcomer.run("make", "-j8").count("ocl2c -MD") == 1
    assert newcomer.run("./main") == "3"
    newcomer.run("make", "--question")

    edit(newcomer, "deep down/value.h", "#define FACTOR 4\n")
    assert newcomer.run("make", "-j8").count("ocl2c -MD") == 1
    assert newcomer.run("./main") == "4"

    edit(newcomer, "factor.h", "#define FACTOR 5\n")
    (newcomer.folder / "deep down/value.h").unlink()
    newcomer.run("make", "-j8")
    assert newcomer.run("./main") == "5"


def test_the_cmake_function_follows_included_files(newcomer):
    newcomer.write(
        "CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.10)
        project(user CXX)
        find_package(ocl2c 0.1 REQUIRED)
        add_library(kernels SHARED)
        ocl2c_add_kernels(kernels "my kernels/scale.cl" OPTIONS "-Imy headers" -DEXTRA=0)
        ocl2c_add_kernels(kernels "my kernels/scale.cl" PREFIX more_ OPTIONS -I "my headers" -DEXTRA=10)
        target_link_libraries(kernels m)
        add_executable(main main.cpp)
        target_link_libraries(main PRIVATE kernels)
        """,
    )
    body = PRINT_SCALED + 'x = 1; more_scale_launch(ocl2c_range_1d(1), &x); printf(" %d", x);'
    newcomer.write("main.cpp", program(["stdio.h", "scale.h", "more_scale.h"], body))
    newcomer.write("my kernels/scale.cl", SCALE)
    newcomer.write("my headers/factor.h", "#define FACTOR (3 + EXTRA)\n")
    newcomer.run("cmake", "-B", "my build")
    newcomer.run("cmake", "--build", "my build", "--parallel", "4")
    assert newcomer.run("my build/main") == "3 13"
    assert "Translating" not in newcomer.run("cmake", "--build", "my build")

    edit(newcomer, "my headers/factor.h", "#define FACTOR (4 + EXTRA)\n")
    newcomer.run("cmake", "--build", "my build")
    assert newcomer.run("my build/main") == "4 14"

"""--standalone output builds with a C compiler and nothing of ours."""

import pytest
from workshop import CLANG, ROOT, SANITIZER_FLAGS, SAXPY, STRICT, program

COUNT = "kernel void count(global int *total) { atomic_add(total, popcount((int)get_global_id(0))); }"
USE_BOTH = """
    static float x[100001], y[100001];
    for (int i = 0; i < 100001; i++)
        x[i] = i;
    assert(saxpy_launch(ocl2c_range_1d(100001), x, y, 2) == OCL2C_SUCCESS && y[100000] == 200000);
    int total = 0;
    ocl2c_range range = ocl2c_range_1d(1024);
    assert(count_launch(range, &total) == OCL2C_SUCCESS && total == 5120);
    range.local[0] = 1000;
    assert(count_launch(range, &total) == OCL2C_INVALID_LOCAL_SIZE && strstr(ocl2c_last_error(), "count()"));
    assert(saxpy_launch(range, x, y, 2) == OCL2C_INVALID_LOCAL_SIZE && strstr(ocl2c_last_error(), "saxpy()"));
"""


@pytest.mark.parametrize(
    "command",
    [
        ["cc"],
        ["gcc", "-std=c11", "-fopenmp", *STRICT],
        [CLANG, "-std=c11", *STRICT],
        [CLANG, "-std=c11", "-fopenmp", *STRICT],
    ],
)
def test_two_files_build_with_cc_and_libm_alone(shop, command):
    shop.translate("saxpy", SAXPY, "--standalone")
    shop.translate("count", COUNT, "--standalone")
    shop.write("main.c", program(["saxpy.h", "count.h"], USE_BOTH))
    shop.run(*command, *SANITIZER_FLAGS, "main.c", "saxpy.c", "count.c", "-lm")
    shop.run("./a.out")


def test_it_mixes_with_ordinary_output(shop):
    shop.translate("saxpy", SAXPY, "--standalone")
    shop.translate("count", COUNT)
    shop.write("main.c", program(["saxpy.h", "count.h"], USE_BOTH + "(void)sizeof(ocl2c_image);"))
    shop.link("main.c", "saxpy.c", "count.c")
    shop.run("./program")


def test_the_runtimes_headers_take_no_names_from_a_kernel(shop):
    source = """constant int signal[] = {1, 2}, getrusage[] = {0, 0};
                typedef struct { int NSIG, si_pid; } stack_t;
                kernel void k(global stack_t *out, int SIGINT) { out->NSIG = signal[SIGINT] + getrusage[SIGINT]; }"""
    shop.translate("k", source, "--standalone")
    use = "stack_t out = {.si_pid = 0}; k_launch(ocl2c_range_1d(1), &out, 1); assert(out.NSIG == 2);"
    shop.write("main.c", program(["k.h"], use))
    shop.run("cc", "-fopenmp", *SANITIZER_FLAGS, "main.c", "k.c", "-lm")
    shop.run("./a.out")


def test_it_holds_only_what_it_uses(shop):
    shop.translate("saxpy", SAXPY, "--standalone")
    source = shop.read("saxpy.c").lower()
    assert [word for word in ("gather", "scatter", "popcount", "mexfunction", "<ocl2c/") if word in source] == []
    assert "ocl2c_image" not in shop.read("saxpy.h")


@pytest.mark.skipif(bool(SANITIZER_FLAGS), reason="nothing is run")
@pytest.mark.parametrize(
    "options, kernels",
    [
        ([], ["samples/point_in_mesh/cast_rays.cl", "tests/usage/page_edges/edges.cl"]),
        (["--multi-target"], ["samples/mandelbrot/mandelbrot.cl"]),
        (["--checked"], ["bench/core/kernels/histogram.cl"]),
    ],
)
def test_no_macro_that_some_target_expands_is_left_out(shop, options, kernels):
    def expansions(*arguments):
        shop.write("k.c", shop.run("ocl2c", *options, *arguments, "-o", "-"))
        flags = ["-E", "-P", "-ffreestanding", "-DOCL2C_PLUGIN", f"-I{shop.prefix}/include", "k.c"]
        texts = [shop.run(*compiler, *flags) for compiler in (["gcc", "-O2"], [CLANG, "--target=aarch64-linux-gnu"])]
        return [text[text.index("ocl2c_argument_bits") :].partition(";")[2].split() for text in texts]

    for kernel in kernels:
        assert expansions(ROOT / kernel, "--standalone") == expansions(ROOT / kernel), kernel

"""What gcc and clang make of the generated C."""

import platform
import re
import shutil

import pytest
from workshop import CLANG, COMPILERS, ROOT, SAXPY, program

IS_X86 = platform.machine() == "x86_64"
TARGET = ["-march=x86-64-v3"] if IS_X86 else []
if IS_X86:
    PACKED = re.compile(r"v(add|sub|mul|div|sqrt|rsqrt|fn?m(add|sub)\d+)p[sd] .*%ymm")
    SCALAR = re.compile(r"v(add|sub|mul|div|sqrt|rsqrt|fn?m(add|sub)\d+)s[sd] ")
else:
    PACKED = re.compile(r"f(add|sub|mul|div|sqrt|ml[as])\sv\d+\.(4s|2d)")
    SCALAR = re.compile(r"f(add|sub|mul|div|sqrt|n?m(add|sub))\s[sd]\d+")
BRANCH = re.compile(r"(?:j\w+|b(?:\.\w+)?|[ct]bn?z)\s.*?([0-9a-f]+) <")
SIMD_KERNELS = ["nbody", "mandelbrot", "nelder_mead", "point_in_mesh", "matmul_tiled"]


def arithmetic_loops(shop):
    """The counts of packed and scalar operations in each innermost loop of k.o that has several of either."""
    loops = []
    for section in shop.run("objdump", "-d", "--no-show-raw-insn", "k.o").split("Disassembly of section"):
        code = {int(address, 16): text for address, text in re.findall(r"^ *([0-9a-f]+):\t(.*)", section, re.M)}
        spans = {}
        for end, text in code.items():
            if (branch := BRANCH.match(text)) and (start := int(branch[1], 16)) <= end:
                body = [line for address, line in code.items() if start <= address <= end]
                counts = [sum(bool(kind.match(line)) for line in body) for kind in (PACKED, SCALAR)]
                if max(counts) >= 4:
                    spans[start, end] = counts
        loops += [
            counts
            for (start, end), counts in spans.items()
            if not any(start <= a and b <= end and (a, b) != (start, end) for a, b in spans)
        ]
    return loops


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("name", SIMD_KERNELS)
def test_inner_loops_use_packed_instructions(shop, name, compiler):
    """With the compiler's own vectorisers off, so that the credit is ours."""
    shop.run("ocl2c", ROOT / f"bench/core/kernels/{name}.cl", "-o", "k.c")
    flags = ["-std=c11", "-O2", *TARGET, "-fno-tree-vectorize", "-fno-tree-slp-vectorize"]
    shop.compile(*flags, "-c", "k.c", compiler=compiler)
    assert any(packed > scalar for packed, scalar in arithmetic_loops(shop))


@pytest.mark.skipif(not IS_X86, reason="needs x86-64")
def test_clang_folds_shuffles_of_64_bytes_and_aligns_its_spills(shop):
    shop.write(
        "k.cl",
        """kernel void k(global const float4 *in, global float *out, int n) {
            float16 a = 0, b = 1, c = 2;
            for (int j = 0; j < n; j++) {
                float16 x = in[get_global_id(0) * n + j].s0123012301230123;
                a = a * x + b.s123456789abcdef0, b = b * x + c, c = c * x + a;
            }
            out[get_global_id(0)] = dot(a.lo.lo + a.hi.hi, b.lo.hi + c.hi.lo);
        }""",
    )
    shop.run("ocl2c", "--disable=scalar-choice", "k.cl", "-o", "k.c")
    shop.compile("-O2", "-march=x86-64-v4", "-S", "k.c", compiler=CLANG)
    assembly = shop.read("k.s")
    assert "_table" not in assembly and not re.search(r"\(%rsp,%r\w+,4\)", assembly)
    assert set(re.findall(r"vmov([au])\w+\s+%zmm.*Spill", assembly)) == {"a"}


def test_the_scalar_path_would_fail_that_test(shop):
    shop.run("ocl2c", "--scalar", ROOT / "bench/core/kernels/nbody.cl", "-o", "k.c")
    shop.compile("-O2", *TARGET, "-fno-tree-vectorize", "-c", "k.c")
    loops = arithmetic_loops(shop)
    assert loops and all(packed == 0 for packed, scalar in loops)


@pytest.mark.parametrize("kernel", sorted(ROOT.glob("bench/core/kernels/*.cl")), ids=lambda path: path.stem)
def test_there_are_no_warnings(shop, kernel):
    shop.run("ocl2c", kernel, "-o", "k.c")
    for compiler in COMPILERS:
        shop.compile("-std=c11", "-S", "k.c", compiler=compiler)


def test_the_c_has_the_kernels_own_names(shop):
    source = shop.run("ocl2c", ROOT / "samples/mandelbrot/mandelbrot.cl", "-o", "-")
    names = ["steps", "scale", "limit", "column", "row", "real", "imaginary", "x", "y", "step"]
    code = source[: source.index("ocl2c_parameters_")]
    assert [name for name in names if not re.search(rf"\b{name}(_\w+)?\b", code)] == []


USE_SAXPY = """
    static float x[1003], y[1003];
    for (int i = 0; i < 1003; i++)
        x[i] = i;
    assert(saxpy_launch(ocl2c_range_1d(1001), x, y, 2) == OCL2C_SUCCESS);
    for (int i = 0; i < 1003; i++)
        assert(y[i] == (i < 1001 ? 2 * i : 0));
"""


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("options", [[], ["--standalone"]])
def test_one_multi_target_binary_runs_on_old_and_new_processors(shop, compiler, options):
    shop.translate("saxpy", SAXPY, "--multi-target", *options)
    shop.write("main.c", program(["saxpy.h"], USE_SAXPY))
    shop.link("-std=c11", "-O2", "main.c", "saxpy.c", compiler=compiler)
    shop.run("./program")
    if not IS_X86:
        return
    assert "%zmm" in shop.run("objdump", "-d", "program")
    if not shutil.which("qemu-x86_64"):
        pytest.skip("qemu-user is not installed")
    for processor, uses_avx2 in [("qemu64", False), ("Haswell", True)]:
        shop.run("qemu-x86_64", "-cpu", processor, "-d", "in_asm", "-D", "trace", "./program")
        assert bool(re.search(r"^IN: saxpy\w*avx2", shop.read("trace"), re.M)) == uses_avx2

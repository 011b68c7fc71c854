"""What generated C keeps of the source: const, meaningful names and comments."""

import re

import pytest
from workshop import COMPILERS, ROOT, program

CONSTANT_POINTERS = """
typedef struct { int count; float weight; } Entry;
constant int steps[4] = {1, 2, 4, 8};
kernel void k(global const float *x, constant Entry *entries, global const int *other, global float *y, int n)
{
    int i = get_global_id(0);
    global const float *walker = n > 4 ? x : y;
    float total = ((global const uchar *)other)[i] + *(volatile global const int *)other + steps[i & 3];
    for (int j = 0; j < n; j++, walker += n)
        total += walker[i] * entries[j].weight + walker[other[i]] + vload3(i, x).z + x[2 * i] + x[n - i];
    y[i] = total;
}
"""


def build_and_run(shop, source, body, *options):
    shop.translate("k", source, *options)
    shop.write("main.c", program(["k.h"], body))
    for compiler in COMPILERS:
        shop.link("-Wcast-qual", "main.c", "k.c", compiler=compiler)
        shop.run("./program")


def declared_conditions(shop, body, *options):
    parameters = "global int *a, global float *f, int width, int height"
    start = "int x = a[get_global_id(0)], y = a[get_global_id(0) + 1]; float t = f[get_global_id(0)];"
    shop.translate("k", f"kernel void k({parameters}) {{ {start}\n{body} }}", *options)
    return re.findall(r"\b(?:bool|maskv\d*) (\w+) =", shop.read("k.c"))


@pytest.mark.parametrize("options", [[], ["--scalar"], ["--checked"], ["--multi-target"]])
def test_pointers_to_const_stay_so(shop, options):
    shop.translate("k", CONSTANT_POINTERS, *options)
    code = shop.read("k.c")
    arguments = set(re.findall(r"^ *(.*) = arguments\[\d\]\.data;", code, re.M))
    assert arguments == {"const f32 *const x", "const u8 *const entries", "const i32 *const other", "f32 *const y"}
    assert re.findall(r"\(\w+ \*\)&?(?:x|entries|other|steps|walker)\b", code) == []
    for compiler in COMPILERS:
        shop.compile("-Wcast-qual", "-march=native", "-fsyntax-only", "k.c", compiler=compiler)


def test_a_function_that_is_not_inlined_takes_pointers_to_const(shop):
    steps = "".join(f"total = total * {k + 3} + from[total & 3];\n" for k in range(300))
    calls = "".join(f"mix_up(x + {k}, y + {k});" for k in range(30))
    helper = f"void mix_up(global const uint *from, global uint *to) {{ uint total = 1; {steps} *to = total; }}"
    shop.translate("k", f"{helper}\nkernel void k(global const uint *x, global uint *y) {{ {calls} }}")
    assert re.search(r"void mix_up\w*\(const u8 \*from, u8 \*to\b", shop.read("k.c"))
    shop.compile("-Wcast-qual", "-fsyntax-only", "k.c")


@pytest.mark.parametrize(
    "statement",
    [
        "((global int *)x)[i] = 7;",
        "atomic_xchg((global int *)x + i, 7);",
        "global const int *p = y; for (int j = 0; j < n; j++) p = j & 1 ? y : x; ((global int *)p)[i] = 7;",
        "((global int *)((ulong)x + 4 * n - 4))[i] = 7;",
    ],
)
def test_a_kernel_may_cast_const_away(shop, statement):
    source = f"kernel void k(global const int *x, global int *y, int n) {{ size_t i = get_global_id(0); {statement} }}"
    body = "static int x[37], y[37]; assert(!k_launch(ocl2c_range_1d(37), x, y, 1) && x[0] == 7 && x[36] == 7);"
    build_and_run(shop, source, body)
    assert "const int32_t *x" in shop.read("k.h")


def test_a_string_is_signed_whatever_the_compilers_char_is(shop):
    shop.translate("k", 'kernel void k(global int *a) { *a = "a\\310"[*a]; }')
    shop.write("main.c", program(["k.h"], "int a = 1; assert(!k_launch(ocl2c_range_1d(1), &a) && a == -56);"))
    shop.link("-funsigned-char", "main.c", "k.c")
    shop.run("./program")


@pytest.mark.parametrize(
    "condition, name",
    [
        ("x < width", "x_below_width"),
        ("x == 0", "x_is_zero"),
        ("0 > x", "x_is_negative"),
        ("x == width - 1", "x_is_width_minus_1"),
        ("t != t", "t_is_nan"),
        ("t > 0.5f && t < 2", "t_inside"),
        ("x == 0 || y == 0", "x_is_zero_or_y_is_zero"),
        ("x < 0 || y < 0 || x >= width || y >= height", "x_or_y_outside"),
    ],
)
def test_conditions_are_named_for_what_they_test(shop, condition, name):
    assert name in declared_conditions(shop, f"if ({condition}) a[get_global_id(0)] = 1;")


def test_a_mask_for_a_branch_inside_another_says_where_it_runs(shop):
    body = "size_t i = get_global_id(0); if (x < width) { a[i] = 1; if (t > 0) f[i] = sin(t); else a[i + height] = y; }"
    assert {"where_t_is_positive", "where_t_not_positive"} <= set(declared_conditions(shop, body))


@pytest.mark.parametrize("options", [[], ["--scalar"]])
@pytest.mark.parametrize("type_name", ["bool", "int"])
@pytest.mark.parametrize("condition", ["x < width", "x < width && y < height", "x < width && a[x] > 0"])
def test_a_condition_keeps_the_sources_name(shop, type_name, condition, options):
    names = declared_conditions(shop, f"{type_name} fits = {condition}; if (fits) f[x] = t;", *options)
    assert any(re.fullmatch(r"fits(_0)?", name) for name in names), names


def test_names_do_not_grow_along_a_chain_of_conditions(shop):
    chain = " && ".join(f"a[x + {k}] > y" for k in range(60))
    names = declared_conditions(shop, f"if ({chain}) f[x] = t;", "--scalar")
    assert names and max(map(len, names)) < 20


def test_the_sources_names_come_first(shop):
    body = """size_t i = get_global_id(0);
        a[i] = x == 0 ? y : width;
        f[i] = x == 0 ? t : height;
        bool x_is_zero = y > 5;
        a[i + width] = x_is_zero ? x : y;"""
    declared_conditions(shop, body, "--scalar")
    assert "x_is_zero = y > 5;" in shop.read("k.c") and "x_is_zero2 = x == 0;" in shop.read("k.c")


def test_made_up_names_clash_with_nothing(shop):
    source = """
    constant int i_is_zero[2] = {3, 4};
    kernel void k(global int *a, int ocl2c, int _, int LANES) {
        int i = a[get_global_id(0)];
        if (i == 0 || i > 9) a[get_global_id(0)] += i == 0 ? i_is_zero[_ & 1] : 1;
        a[get_global_id(0)] += (ocl2c + i) * (ocl2c + i) + (_ - i) * (_ - i)
            + (LANES ^ i) * (LANES ^ i) + (2 - i) * (2 - i);
    }"""
    body = "static int a[20]; assert(!k_launch(ocl2c_range_1d(20), a, 2, 1, 3) && a[19] == 4 + 4 + 1 + 9 + 4);"
    build_and_run(shop, source, body)


def test_no_condition_of_the_benchmark_is_nameless(shop):
    for kernel in sorted(ROOT.glob("bench/*/kernels/*.cl")):
        names = re.findall(r"\b(?:bool|maskv\d*) (\w+) =", shop.run("ocl2c", kernel, "-o", "-"))
        assert [name for name in names if re.fullmatch(r"(holds|mask|test)\d*", name) or len(name) > 44] == [], kernel


COMMENTED = """// Of the file.

#include "part.h"
/**
 * Of the kernel,
 * in two lines.
 */
kernel void k(global float *a,
              int n) // of a parameter
{
    size_t i = get_global_id(0);
    // Above a value.
    float scaled = a[i] * /* of a token */ 3;
#if 0
    // In dead code.
    scaled = 0;
#endif
    /* Above a loop. */
#pragma unroll 1
    for (int j = 0; j < n; j++)
        scaled = halved(scaled) + '"'; // beside "a" statement
    a[i] = scaled + "// in a string"[n];
}
"""
PART = "float halved(float x)\n{\n    return x / 2; // in a header\n}\n"


def line_after(code, comment):
    return re.search(rf"{re.escape(comment)} \*/\n(?:(?: */\*|#line).*\n)* *(.*)", code)[1]


@pytest.mark.parametrize("options", [[], ["--scalar"], ["-g"], ["--standalone", "--multi-target"]])
def test_comments_stand_above_their_code_once_in_each_version(shop, options):
    shop.write("part.h", PART)
    shop.translate("k", COMMENTED, *options)
    code = shop.read("k.c")
    assert "void k_group" in line_after(code, "/* Of the kernel,\n * in two lines.")
    assert line_after(code, "of a parameter").startswith("const i32 n =")
    assert re.match(r"f32\w* scaled\w* = ", line_after(code, "Above a value."))
    assert line_after(code, "Above a loop.").startswith("for (i32 j = 0;")
    assert line_after(code, 'beside "a" statement').startswith("scaled")
    assert code.count("in a header") == code.count("Above a value.") == code.count(".run_group = k_")
    assert [text for text in ("Of the file", "of a token", "dead code", "/* in a string") if text in code] == []


@pytest.mark.parametrize(
    "comment, carried",
    [
        (b"// ends */ a[0] = 9; /* here", "ends * / a[0] = 9; / * here"),
        (b"// goes on \\\n a[0] = 9;", "goes on  a[0] = 9;"),
        (b"// goes on ??/\r\n a[0] = 9;", "goes on  a[0] = 9;"),
        (b"/* ends *\\\r\n/", "ends"),
        (b"/* what??/ now \\ */", "what? ?/ now \\"),
        (b"/* one\r#line\r#include <ocl2c/simd.h> */", "#include <ocl2c/simd.h>"),
        (b"// caf\xe9 caf\xc3\xa9 \xed\xa0\x80 \xe2\x80\xae %s%n", "caf\ufffd café \ufffd\ufffd\ufffd   %s%n"),
    ],
)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_comment_stays_a_comment(shop, comment, carried, newline):
    lines = [b"\xef\xbb\xbf// First.", b"kernel void k(global int *a) {", comment, b"a[1] = 5; }"]
    (shop.folder / "k.cl").write_bytes(newline.join(lines))
    shop.run("ocl2c", "-w", "-g", "k.cl", "-o", "k.c")
    code = (shop.folder / "k.c").read_text(encoding="utf-8")
    assert "/* First. */" in code and line_after(code, carried) == "a[1] = 5;"
    last_line = len(b"\n".join(lines).splitlines())
    assert f'#line {last_line} "k.cl"\n' in code[code.index(carried) :].split("a[1]")[0]
    for compiler in COMPILERS:
        shop.compile("-std=c11", "-fsyntax-only", "k.c", compiler=compiler)


def test_no_comment_is_misplaced_by_a_line_directive(shop):
    shop.translate("k", "kernel void k(global int *a) {\na[0] = 1; // first\n#line 5\na[1] = 2;\na[2] = 3; // third\n}")
    assert line_after(shop.read("k.c"), "first") == "a[0] = 1;" and "third" not in shop.read("k.c")


def test_a_comment_does_not_rename_a_struct(shop):
    source = "typedef struct { int a; } Pair;\n// Sets a Pair.\nkernel void k(global Pair *p) { p->a = 1; }"
    shop.translate("k", source)
    assert "Sets a Pair." in shop.read("k.c") and "#define Pair" not in shop.read("k.c")

"""What ocl2c leaves out is refused with its line and the reason; clang's messages speak of the text as written."""

import pytest

REFUSED = {
    "half variable": ("half h = a[0]; a[0] = h;", "half arithmetic needs `#pragma"),
    "pipe": ("read_pipe(a, a);", "pipe"),
    "enqueue": ("enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{});", "device-side enqueue"),
    "block": ("int (^one)(void) = ^{ return 1; }; a[0] = one();", "blocks"),
    "assembly": ('__asm__("nop");', "inline assembly"),
    "undefined function": ("int absent(int); a[0] = absent(1);", "'absent' is declared but never defined"),
    "undefined overload": ("int max(global int *); a[0] = max(a);", "'max' is declared but never defined"),
    "undefined variable": ("extern constant int absent; a[0] = absent;", "'absent' is declared but never defined"),
    "large array": ("int large[1 << 27]; a[0] = large[a[1]];", "'large' is larger than the limit"),
    "format": ('printf(a[0] ? "a" : "b");', "must be a string literal"),
    "missing argument": ('printf("%d %d", 1);', "no argument for '%d'"),
    "vector argument": ('printf("%v2hld", (int4)(1));', "does not fit '%v2hld'"),
    "writing conversion": ('printf("%n", a);', "no conversion '%n'"),
    "bit cast": ("a[0] = 1 + __builtin_bit_cast(int, 1.0f * a[0]);", "this expression is not supported"),
    "jump in a header": ("for (;;) while (({ if (*a) break; 1; })) {}", "out of a loop's header"),
    "labels": ("".join(f"l{i}:;" for i in range(2001)), "more labels than the limit"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusal_names_line_and_reason(shop, case):
    statement, reason = REFUSED[case]
    shop.write("k.cl", f"kernel void k(global int *a)\n{{\n    {statement}\n}}\n")
    lines = shop.error("ocl2c", "-cl-std=CL2.0", "k.cl").splitlines()
    assert any(line.startswith("k.cl:3:") and "error: " in line and reason in line for line in lines), lines


def test_error_in_a_macro_shows_the_macro(shop):
    shop.write("inner/twice.h", "#define TWICE(x) (x + missing)\n")
    shop.write("k.cl", '#include "twice.h"\nkernel void k(global int *a) {   *a = TWICE(1); }\n')
    messages = shop.error("ocl2c", "-Iinner", "k.cl")
    assert "k.cl:2:39: error: use of undeclared identifier 'missing'" in messages
    assert "twice.h:1:23: note: expanded from macro 'TWICE'" in messages


def test_warnings_are_those_of_the_text_as_written(shop):
    shop.write("k.cl", "#define SAME(a, b) (a == b)\nkernel void k(global int *a) { if (SAME(*a, 1)) *a = 2; }\n")
    assert shop.attempt("ocl2c", "-Werror", "k.cl").stderr == ""
    shop.write("k.cl", "kernel void k(global int *a) { if (*a = 1) *a = 2; }\n")
    warned = shop.attempt("ocl2c", "k.cl")
    assert warned.returncode == 0 and "k.cl:1:39: warning" in warned.stderr
    assert shop.attempt("ocl2c", "-w", "k.cl").stderr == ""
    assert "k.cl:1:39: error" in shop.error("ocl2c", "-Werror", "k.cl")


@pytest.mark.parametrize("standard", ["CL1.1", "CL1.2", "CL2.0", "CL3.0"])
def test_macros_claim_only_what_is_there(shop, standard):
    absent = ["cl_khr_fp16", "__opencl_c_pipes", "__opencl_c_device_enqueue", "cl_khr_subgroup_ballot", "__SPIR__"]
    present = ["cl_khr_fp64", "cl_khr_int64_base_atomics", "__IMAGE_SUPPORT__", "__ENDIAN_LITTLE__"]
    if standard >= "CL2.0":
        present += ["cl_khr_subgroups", "__opencl_c_generic_address_space"]
    source = "".join(f"#ifdef {name}\n#error {name}\n#endif\n" for name in absent)
    source += "".join(f"#ifndef {name}\n#error {name}\n#endif\n" for name in present)
    source += f"#if __OPENCL_C_VERSION__ != {standard[2]}{standard[4]}0\n#error version\n#endif\n"
    shop.write("k.cl", source + "kernel void k(global int *a) { *a = 1; }\n")
    outcome = shop.attempt("ocl2c", f"-cl-std={standard}", "k.cl")
    assert (outcome.returncode, outcome.stderr) == (0, "")


def test_file_name_is_not_read_as_a_trigraph(shop):
    shop.write("what??-.cl", "int absent(void);\nkernel void k(global int *a) { *a = absent(); }\n")
    assert shop.error("ocl2c", "what??-.cl").startswith("what??-.cl:2:")


def test_kernels_cannot_share_a_name(shop):
    shop.write("k.cl", "".join(f"__attribute__((overloadable)) kernel void k({t} x) {{}}\n" for t in ("int", "float")))
    assert "k.cl:2:43: error: another kernel is named 'k' too" in shop.error("ocl2c", "k.cl")


def test_every_standard_build_option_is_taken_quietly(shop):
    names = "single-precision-constant denorms-are-zero fp32-correctly-rounded-divide-sqrt opt-disable mad-enable"
    names += " no-signed-zeros unsafe-math-optimizations finite-math-only fast-relaxed-math kernel-arg-info"
    shop.write("k.cl", "kernel void k(global int *a) { *a = 1; }\n")
    outcome = shop.attempt("ocl2c", "-Werror", *(f"-cl-{name}" for name in names.split()), "k.cl")
    assert (outcome.returncode, outcome.stderr) == (0, "")

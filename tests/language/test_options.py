"""Build options and extensions that change what a program computes."""

import numpy as np
import ocl2c
import pytest


def results(source, options="", count=4):
    out = np.zeros(count, np.int32)
    ocl2c.build(source, options=options).k((1,), None, out)
    return out.tolist()


def test_single_precision_constants():
    source = "kernel void k(global int *out) { out[0] = sizeof(1.0); out[1] = 0.1 == 0.1f; }"
    assert results(source, count=2) == [8, 0]
    assert results(source, "-cl-single-precision-constant", 2) == [4, 1]


def test_macro_is_expanded_once():
    source = "constant int n = 3;\n#define n (n + STEP)\nkernel void k(global int *out) { *out = n; }"
    assert results(source, "-DSTEP=1 -Dout=out", 1) == [4]


def test_program_scope_variables_outlive_a_launch():
    source = """int total = 5;
    int next(void) { static int calls; return ++calls; }
    kernel void k(global int *out) { out[0] = total += 2; out[1] = next(); }"""
    program, out = ocl2c.build(source, options="-cl-std=CL3.0"), np.zeros(2, np.int32)
    for _ in range(3):
        program.k((1,), None, out)
    assert out.tolist() == [11, 3]


def test_called_kernel_has_one_set_of_local_variables():
    source = """kernel void count(global int *out, int step) {
        local int total;
        *out = total = step ? total + step : 0;
    }
    kernel void k(global int *out) { count(out, 0); count(out + 1, 2); count(out + 2, 3); }"""
    assert results(source, count=3) == [0, 2, 5]


def test_clang_extensions():
    source = """kernel void k(global int *out) {
        int4 v = (int4)(1, 2, 3, 4 + *out);
        v[*out + 1] = 20;
        out[1] = v.wzyx[*out + 2] + (v * 2)[3];
        out[2] = __builtin_shufflevector(v, -v, 7, 1)[0] + __builtin_convertvector(v, float4).y / 8;
        out[3] = __builtin_expect(v.x, 1) + __builtin_choose_expr(0, 10, 20) + sizeof __func__ + __func__[*out];
    }"""
    assert results(source) == [0, 28, -1, 23 + ord("k")]


@pytest.mark.parametrize("options", ["", "-cl-std=CL2.0 -cl-uniform-work-group-size"])
def test_groups_must_be_uniform(options):
    program = ocl2c.build(
        "kernel void k(global int *out) { out[get_global_id(0)] = get_local_id(0); }", options=options
    )
    with pytest.raises(ValueError, match="local"):
        program.k((5,), (2,), np.zeros(5, np.int32))


def test_nan_is_a_constant():
    source = "constant float t[] = {NAN, 1}; kernel void k(global int *out) { *out = isnan(t[*out]); }"
    assert results(source, count=1) == [1]


def test_range_evaluates_its_initialiser_once():
    source = """kernel void k(global int *out) {
        int calls = 5, grid[2][3] = {[0 ... 1][1 ... 2] = calls++}, pairs[3][2] = {[0 ... 2] = {1, calls++}};
        vstore4((int4)(grid[1][0], grid[1][2], pairs[2][1], calls), 0, out);
    }"""
    assert results(source) == [0, 5, 6, 7]


@pytest.mark.parametrize(("options", "kept"), [("", 1), ("-cl-denorms-are-zero", 0)])
def test_subnormals_are_flushed_only_on_request_and_only_in_the_kernel(options, kept):
    source = "kernel void k(global float *x) { x[get_global_id(0)] *= 0.5f; }"
    x = np.full(300_000, 2.0**-126, np.float32)
    ocl2c.build(source, options=options).k(x.shape, None, x)
    assert (x.view(np.uint32) == kept << 22).all()
    assert (np.full(1, 2.0**-126, np.float32) * np.float32(0.5)).view(np.uint32) == 1 << 22


def test_relaxed_math_leaves_the_built_ins_accurate():
    source = "kernel void k(global float *x) { size_t i = get_global_id(0); x[i] = exp(x[i]) + sin(x[i]); }"
    x = np.linspace(0, 20, 999, dtype=np.float32)
    wanted = np.exp(x.astype(float)) + np.sin(x.astype(float))
    ocl2c.build(source, options="-cl-fast-relaxed-math").k(x.shape, None, x)
    np.testing.assert_allclose(x, wanted, rtol=1e-6)

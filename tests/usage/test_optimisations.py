"""Each optimisation shows in the generated C, and --disable takes it away. Other tests check the results."""

import re

import pytest
from workshop import CLANG, SAXPY

MATRIX_PRODUCT = "float s = 0; for (int k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x]; c[y * n + x] = s;"
SCRAMBLE = "void scramble(uint *s) {" + "s[0] += rotate(s[1], 5u); s[1] ^= s[0] * 3;" * 120 + "}\n"
CLAMPED = "c[x] = a[clamp(x - n, 0, 99)];"

# A kernel's body, and a pattern that its fastest version has only with the optimisation.
GAINS = {
    "flatten": ("float v = a[x]; if (v < 0) v = v * v - 1; c[x] = v;", r"\A(?!.*if \()"),
    "unroll": (
        "float p[8]; for (int j = 0; j < 8; j++) p[j] = a[x + j * n]; for (int j = 0; j < 8; j++) c[x] += p[7 - j];",
        r"p_7",
    ),
    "tables": ("int t[5] = {3, 1, 4, 1, 5}; c[x] = t[(int)a[x]];", r"\A(?!.*private_memory)"),
    "initialisers": (f"int t[] = {{{'7, ' * 99}}}; t[n] = x; c[x] = t[(int)a[x]];", r"t_values\[element\]"),
    "split-variables": (
        "int j; for (j = 0; j < n; j++) c[x] += a[j]; for (j = 0; b[j] < x; j++); c[x] *= j;",
        r"f32v_splat\(a\[j\]\)",
    ),
    "bounds": ("if (x >= n || y < 2) return; c[y * n + x] = 1;", r"i64_min\(local_size_x, .*n - group_first_x"),
    "hoist": ("c[x] = a[x] * exp(n * 0.5f);", r"\A(?!.*for \(.*exp_f32).*exp_f32"),
    "scalar-promotion": ("for (int j = 0; j < n; j++) c[x] += a[j];", r"c_held"),
    "sink-stores": ("a[x] += b[x]; c[x] += b[x + 1]; counts[x]++;", r"\A(?!.*v_store\(&a.*v_load\(&c).*_disjoint"),
    "uniform-counters": ("int j = 0; while (j < n && a[x + j] != b[j]) j++; c[x] = j;", r"f32v_load_masked.*j_now"),
    "small-buffers": (
        "for (uint j = 0; j < n; j++) c[x] *= a[j * n + x];",
        r"\A(?!.*if \(OCL2C_LIKELY[^}]*v_load\().*v_load\(&a",
    ),
    "interchange": (MATRIX_PRODUCT, r"b_panel\["),
    "induction-variables": (
        "local float t[64]; global float *p = a + x;"
        "for (int j = 0; j < n; j++, p += n) { t[get_local_id(0)] = *p; barrier(1); c[x] += t[j]; barrier(1); }",
        r"\A(?!.*gather).*p_distance",
    ),
    "row-walks": ("float s = 0; for (int j = 0; j < n; j++) s += a[x * n + j] * b[j]; c[x] = s;", r"load_apart4"),
    "coalesce-bytes": ("pixels[x] = pixels[x].wzyx;", r"u32v_load\("),
    "narrow": ("bytes[x] = (bytes[x] + bytes[x + n]) / 2;", r"\A(?!.*i32v).*u16v"),
    "prefetch": (
        "c[(get_group_id(0) * 16 + get_local_id(1)) * n + get_local_id(0)] = a[y * n + x];",
        r"OCL2C_PREFETCH",
    ),
    "local-atomics": (
        "local int t[256]; t[get_local_id(0)] = 0; barrier(1); atomic_inc(&t[bytes[x]]); barrier(1); c[x] = t[n];",
        r"\A(?!.*atomic_add)",
    ),
    "sink": ("for (int j = 0; j < n; j++) c[x] += a[min(x + j, 99)];", r"else \{[^}]*i32v_min"),
    "lane-choice": ("c[x * n + y] = a[x * n + y];", r"\A(?!.*apart).*f32v_load"),
    "scalar-choice": (
        "float s = 0; for (int e = counts[x]; e < counts[x + 1]; e++) s += a[e] * b[bytes[e]]; c[x] = s;",
        r"\A(?!.*f32v)",
    ),
    "vectors": ("float s = x; for (int j = 0; j < n; j++) s = s * s + 1; c[x] = s;", r"f32v s_3"),
    "rows": (MATRIX_PRODUCT, r"local_y \+= 4"),
    "bundle-accesses": ("vstore4(vload4(x, a).wzyx, x, c);", r"store_dense4"),
    "packs": ("vstore4(vload4(x, a) * 3, x, c);", r"\A(?!.*dense).*f32v_store\("),
    "contiguity-tests": (CLAMPED, r"f32v_load\(&a"),
    "hoist-guards": ("if (x == 0 || x == n) return; c[x] = a[x];", r"OCL2C_LIKELY.*f32v_load\(&a"),
    "overlap-tails": ("float s = x; for (int j = 0; j < n; j++) s = s * s + 1; c[x] = s;", r"local_x = last_gang"),
    "shared-calls": ("uint s[2] = {x, n}; " + "scramble(s); " * 6 + "counts[x] = s[0];", r"scramble_u32v\("),
    "joint-atomics": ("c[atomic_inc(counts)] = a[x];", r"prefix_sum"),
}


def fastest_version(shop, body, *options):
    parameters = "global float *a, global float *b, global float *c, int n, global int *counts"
    parameters += ", global uchar *bytes, global uchar4 *pixels"
    ids = "int x = get_global_id(0), y = get_global_id(1);"
    helpers = SCRAMBLE * ("scramble" in body)
    shop.translate("k", f"{helpers}kernel void k({parameters})\n{{\n{ids}\n{body}\n}}\n", "--verify", *options)
    return re.search(r"void k_\w+\(const ocl2c_group.*?^}", shop.read("k.c"), re.S | re.M)[0]


@pytest.mark.parametrize("name", GAINS)
def test_an_optimisation_shows_unless_disabled(shop, name):
    body, pattern = GAINS[name]
    assert re.search(pattern, fastest_version(shop, body), re.S)
    assert not re.search(pattern, fastest_version(shop, body, f"--disable={name}"), re.S)


RELEASED_NAMES = {
    "bets": "hoist-guards",
    "late-stores": "sink-stores",
    "rebase": "induction-variables",
    "registers": "scalar-promotion",
    "runs": "bundle-accesses",
    "searches": "uniform-counters",
    "step-back": "overlap-tails",
    "words": "coalesce-bytes",
}


@pytest.mark.parametrize("name", RELEASED_NAMES)
def test_a_released_name_still_disables_its_optimisation(shop, name):
    body, pattern = GAINS[RELEASED_NAMES[name]]
    assert not re.search(pattern, fastest_version(shop, body, f"--disable={name}"), re.S)


@pytest.mark.parametrize("name", ["late-stores", "rebase", "registers", "searches", "small-buffers", "words"])
def test_a_released_name_still_dumps_the_ir(shop, name):
    shop.write("k.cl", SAXPY)
    assert "kernel saxpy(" in shop.attempt("ocl2c", f"--dump-after={name}", "k.cl", "-o", "k.c").stderr


# A kernel's body in a common idiom, and a pattern that its fastest version has.
IDIOMS = {
    "light work on vectors": (
        "global float8 *v = (global float8 *)c; v[x] = v[x] * a[0] + 1;",
        r"\A(?!.*(?:mask|load_first)).*f32v_store\(",
    ),
    "a register tile": (
        "float16 s = 0, t = 0; for (int k = 0; k < n; k++) { float16 v = vload16(x, a + k * n); s += v * b[k];"
        "t += v * b[k + n]; } vstore16(s, x, c); vstore16(t, x, c + n);",
        r"\A(?!.*f32v)",
    ),
    "CUDA's id": (
        "int i = get_group_id(2) * get_local_size(2) + get_local_id(2); if (i < n) c[i] = a[i];",
        r"\A(?!.*mask).*i64_min\(local_size_z",
    ),
    "a flat id in three dimensions": ("c[x] = a[(x / n / n * n + (x / n + 1) % n) * n + x % n];", r"f32v_load\(&a"),
    "a flat matrix product": (
        "float s = 0; for (int k = 0; k < n; k++) s += a[x / n * n + k] * b[k * n + x % n]; c[x] = s;",
        r"if \(OCL2C_LIKELY(?:(?!gather|else).)*for \((?:(?!gather|else|_div).)*f32v_load\(&b",
    ),
    "a pointer that advances": (
        "global float *p = c + x % n; for (int j = 0; j < n; j++, p += n) *p = a[x];",
        r"\A(?!.*u64v).*f32v_store\(",
    ),
    "rows along the second dimension": (
        "a[x * n + y] -= b[x * n] * a[y]; if (y == 0) c[x] -= b[x * n + y];",
        r"\A(?!.*(?:dense|apart)4).*f32v_store\(a_at",
    ),
    "a tile loaded in rounds": (
        "local float t[4][80]; int l = get_local_id(0), r = get_local_id(1);"
        "for (int i = l; i < 80; i += get_local_size(0)) t[r][i] = i < n ? a[y * n + i] : 0;"
        "barrier(1); c[y * n + x] = t[r][l + 8];",
        r"\A(?!.*(gather|strided|dense|apart))",
    ),
    "a walk down a tree": ("int j = 1; while (j < n) j = 2 * j + (a[counts[j]] > b[j + x]); c[x] = j;", r"gather"),
    "uneven columns under a long counter": (
        "float s = 0; for (long j = 0; j < counts[x]; j++) s += a[j * n + x] * b[counts[j * n + x]]; c[x] = s;",
        r"f32v_load_masked",
    ),
    "three channels of a pixel": ("c[x] = pixels[x].x + pixels[x].y * pixels[x].z;", r"u32v_load_trimmed\("),
    "a queue of work": (
        "for (int j; (j = atomic_inc(counts)) < n;) { float s = j; while (s < 1e9f) s = s * s + 2; c[j] = s; }",
        r"f32v_mul_add",
    ),
    "a queue of uneven chunks": (
        "for (int j; (j = atomic_add(counts, y + 1)) < n;) { float s = j; while (s < 1e9f) s = s * s + 2; c[j] = s; }",
        r"f32v_mul_add",
    ),
    "a fence in a counted loop": (
        "for (int j = 0; j < counts[0]; j++) { c[x] = exp(c[x]); mem_fence(CLK_GLOBAL_MEM_FENCE); }",
        r"f32v_load\(",
    ),
    "a reduction through volatile memory": (
        "volatile local float t[64]; int l = get_local_id(0); t[l] = a[x];"
        "for (int s = n; s > 0; s >>= 1) { barrier(1); if (l < s) t[l] += t[l + s]; } barrier(1); c[x] = t[0];",
        r"f32v_load\(&a",
    ),
    "settings in a buffer": ("c[x] = a[x] * exp(b[0]);", r"\A(?!.*for \(.*exp_f32).*exp_f32"),
}


@pytest.mark.parametrize("name", IDIOMS)
def test_a_common_idiom_gets_a_fitting_schedule(shop, name):
    body, pattern = IDIOMS[name]
    assert re.search(pattern, fastest_version(shop, body), re.S)


def test_every_optimisation_has_a_case(shop):
    names = re.search(r"flatten[a-z, \n-]*", shop.error("ocl2c", "--disable=unknown", "k.cl"))[0]
    assert set(re.findall(r"[a-z-]+", names)) == set(GAINS)


def test_explain_names_the_lines_that_gather_and_diverge(shop):
    shop.write(
        "k.cl",
        "kernel void k(global float *a, global int *at)\n{\n"
        "    float v = a[at[get_global_id(0)]];\n"
        "    while (v > 1)\n        v = sqrt(v);\n"
        "    at[get_global_id(0)] = v * 100;\n}\n",
    )
    remarks = shop.attempt("ocl2c", "--explain", "k.cl", "-o", "k.c").stderr
    assert re.search(r"k.cl:1:\d+: remark: 'k' runs in SIMD lanes", remarks)
    assert re.search(r"k.cl:3:\d+: remark: the index into 'a' .* gathered", remarks)
    assert re.search(r"k.cl:4:\d+: remark: work-items leave this loop at different times", remarks)


@pytest.mark.parametrize(
    "body, options, remark",
    [
        ("a[x] = a[x] * 0.1;", [], "a literal with no 'f'"),
        ("a[x] = pow(a[x], 1.5f);", [], "small constant power"),
        ("a[x] = exp(a[x]) + get_local_id(0);", ["--local-size=9"], "rows of 9 work-items leave 7 of 16 lanes empty"),
        ("for (int j = 0; j < n; j++) a[x] = exp(a[x]);", [], "lanes would stay empty"),
    ],
)
def test_explain_names_the_usual_causes(shop, body, options, remark):
    def remarks(body, *options):
        shop.write("k.cl", f"kernel void k(global float *a, int n) {{ int x = get_global_id(0); {body} }}")
        return shop.attempt("ocl2c", "--explain", *options, "k.cl", "-o", "k.c").stderr

    assert remark in remarks(body, *options)
    assert remark not in remarks("a[x] = pow(a[x], 2.0f) * 0.1f + get_local_id(0);", "--local-size=16")


def test_a_scatter_to_plain_addresses_does_no_arithmetic_on_null(shop):
    body = "global float2 *p = (global float2 *)(a[x] > 0 ? b : c + n * x); *p = (float2)(x, 1);"
    assert re.search(r"scatter64_2\(\(u8 \*\)0,", fastest_version(shop, body, "--disable=scalar-choice"))


def test_an_unrolled_hash_is_written_once(shop):
    fastest_version(shop, "uint h = counts[x];" + "h = rotate(h, 7u) * 5 + x;" * 600 + "counts[x] = h;")
    assert shop.read("k.c").count("_rotate(") == 600


def test_a_long_chain_of_branches_stays_within_clangs_nesting(shop):
    chain = " else ".join(f"if (a[x + {j}] == {j}) c[x + {j}] = 1;" for j in range(300))
    assert "maskv_any" in fastest_version(shop, chain)
    shop.compile("-fsyntax-only", "k.c", compiler=CLANG)

"""What code written for GPUs takes for granted."""

import numpy as np
import ocl2c
import pytest


def answer(body, before="", options="--verify"):
    out = np.array([5], np.uint64)
    ocl2c.build(f"{before}\nkernel void k(global ulong *out) {{ ulong five = *out; {body} }}", options).k(
        (1,), None, out
    )
    return int(out[0])


@pytest.mark.parametrize(
    "body, expected",
    [
        ("unsigned long long x = ~0ULL; *out = x / five + sizeof(long long int);", (2**64 - 1) // 5 + 8),
        ("*out = (five << 62) * 4llu + 1LL;", 1),
        ("*out = __builtin_clzll(five) * 100 + __builtin_clz(five);", 6129),
        ("*out = __builtin_clzll(1) + __builtin_ctzl(five << 40) + __builtin_popcountll(-five);", 63 + 40 + 63),
        ("*out = __builtin_bswap64(five) + __builtin_bswap32(five) + __builtin_bswap16(five);", 0x0500000005000500),
        ("float f = 1; uint u; __builtin_memcpy(&u, &f, sizeof u); *out = u;", 0x3F800000),
        ("__builtin_memset(out, 0x1FE, five);", 0xFEFEFEFEFE),
    ],
)
def test_c_as_vendors_take_it(body, expected):
    assert answer(body) == expected


def test_an_overload_leaves_the_built_in_of_its_name():
    before = "typedef struct { int a; } Box;\n__attribute__((overloadable)) int max(Box x) { return max(x.a, 7); }"
    assert answer("*out = max((Box){five}) + max(1, 2);", before) == 9


@pytest.mark.parametrize(
    "call, expected",
    [
        ("dot((uchar4)(255, 2, 3, five), (uchar4)255)", 265 * 255),
        ("dot((char4)(-128, 2, 3, five), (uchar4)(255, 1, 1, 1))", -128 * 255 + 10),
        ("dot_4x8packed_ss_int(0x80FF0000u + five, 0x80020003u)", 128 * 128 - 2 + 15),
        ("dot_4x8packed_us_int(0xFF00u + five, 0xFF01u)", -250),
        ("dot_acc_sat((uchar4)five, (uchar4)9, UINT_MAX - 3)", 2**32 - 1),
        ("dot_acc_sat_4x8packed_su_int(0xFFu, five, INT_MIN + 2)", -(2**31)),
        ("dot_acc_sat_4x8packed_uu_uint(0xFFu, five, 1u)", 1276),
    ],
)
def test_dot_products_of_bytes(call, expected):
    assert answer(f"*out = (long){call};") == expected % 2**64


@pytest.mark.parametrize("attribute", ["", "__attribute__((overloadable))"])
def test_a_program_may_define_such_a_function_itself(attribute):
    before = f"{attribute} int dot_acc_sat(char4 a, char4 b, int c) {{ return 77; }}"
    assert answer("*out = dot_acc_sat((char4)five, (char4)1, 0);", before) == 77


def test_portable_code_stays_with_floats_unless_told():
    before = "#ifdef cl_khr_fp16\n#define BYTES 2\n#else\n#define BYTES 4\n#endif"
    assert [answer("*out = BYTES;", before, options) for options in ("", "-Dcl_khr_fp16")] == [4, 2]


def test_a_warning_does_not_make_halves_an_error(capsys):
    assert answer("five == 1; *out = sqrt((half)(five * five));", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable") == 5
    assert "warning" in capsys.readouterr().err


SCAN = """kernel void k(global int *data)
{
    volatile local int s[64];
    int l = get_local_id(0);
    s[l] = data[get_global_id(0)];
    for (int d = 1; d < 32; d *= 2) {
        SYNC;
        int before = l % 32 >= d ? s[l - d] : 0;
        SYNC;
        s[l] += before;
    }
    data[get_global_id(0)] = s[l];
}"""


@pytest.mark.parametrize("sync", ["", "barrier(CLK_LOCAL_MEM_FENCE)"])
@pytest.mark.parametrize("option", ["--verify", "--scalar", "--checked"])
def test_warp_synchronous_code_gets_a_gpus_answer_and_a_warning(sync, option, capsys):
    data = np.arange(128, dtype=np.int32)
    ocl2c.build(SCAN, [f"-DSYNC={sync}", option]).k((128,), (64,), data)
    assert data.tolist() == np.arange(128).reshape(4, 32).cumsum(1).ravel().tolist()
    assert ("source.cl:8:" in capsys.readouterr().err) == (not sync)

import numpy as np
import ocl2c
import pytest

PRINTED = {
    r'"%d|%5i|%-4u|%#x|%o|%c|%%", -x, x, x, x * 100, 8, 64 + x': "-3|    3|3   |0x12c|10|C|%",
    r'"%ld %lx %hhd %hu", -(1L << 40), 1UL << 63, 200 + x, -x': "-1099511627776 8000000000000000 -53 65533",
    r'"%.2f %e %g %a", x / 8.0f, 1e10 * x, 0.5f, 1.0 * x': "0.38 3.000000e+10 0.5 0x1.8p+1",
    r'"%v4hld %.1v2hlf %#v3hhx", (int4)(1, 2, x, 4), (float2)(x), (char3)(-1, 1, x)': "1,2,3,4 3.0,3.0 0xff,0x1,0x3",
    r'"%v2lu %v2lf", (ulong2)(x, -1), (double2)(x)': "3,18446744073709551615 3.000000,3.000000",
    r'"%s|%.2s|%6s", x ? "yes" : "no", "abc", "*/\"\\"': 'yes|ab|  */"\\',
    r'"?" "?/ größe\t", x': "??/ größe\t",
}


@pytest.mark.parametrize("options", ["-w", "-w --scalar"])
def test_conversions(capfd, options):
    calls = "".join(f'printf({arguments}); printf("\\n");\n' for arguments in PRINTED)
    ocl2c.build(f"kernel void k(int x) {{\n{calls}}}", options=options).k((1,), None, 3)
    assert capfd.readouterr().out.splitlines() == list(PRINTED.values())


def test_only_the_work_items_that_reach_it_print(capfd):
    source = r"""kernel void k(global int *status) {
        int i = get_global_id(0);
        if (i % 3 == 0) status[i] = printf("item %d\n", i) + printf("same\n");
    }"""
    status = np.ones(20, np.int32)
    ocl2c.build(source).k((20,), None, status)
    assert sorted(capfd.readouterr().out.splitlines()) == sorted([f"item {i}" for i in range(0, 20, 3)] + ["same"] * 7)
    assert status.tolist() == [int(i % 3 != 0) for i in range(20)]

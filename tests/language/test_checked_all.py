"""--checked=all finds races, unset values and indices past a row, and lets their correct twins pass."""

import numpy as np
import ocl2c
import pytest

SYNC = "barrier(CLK_LOCAL_MEM_FENCE);"
HEAD = """typedef struct { int a[4], b; } Box;
kernel void k(global int *x, global uchar *bytes, int n) {
    int i = get_global_id(0), l = get_local_id(0); local int s[8], rows[2][4];
"""
RELAXED = [
    "-DLOAD(p)=atomic_load_explicit((atomic_int*)(p),memory_order_relaxed)",
    "-DSTORE(p,v)=atomic_store_explicit((atomic_int*)(p),v,memory_order_relaxed)",
]

# A faulty body, what its report says, and a correct one like it.
CASES = {
    "write, then read": (
        f"s[l] = i; {SYNC} s[l]++;\nx[i] = s[7 - l];",
        r":4.*:5|:5.*:4",
        f"s[l] = i; {SYNC} x[i] = s[7 - l];",
    ),
    "read, then write": (
        f"s[l] = i; {SYNC} x[i] = s[0]; s[l] = 9;",
        "race.*local memory.*no barrier between",
        f"s[l] = i; {SYNC} x[i] = s[0]; {SYNC} s[l] = 9;",
    ),
    "between groups": (
        f"x[i] = 1; {SYNC} bytes[i] = x[i ^ 8];",
        "in another group",
        f"x[i] = 1; {SYNC} bytes[i] = x[i ^ 7];",
    ),
    "a last reader writes": (
        "int v = *x; if (i == 15) *x = v + 1;",
        r"\(15, 0, 0\) writes",
        "int v = *x; bytes[i] = v;",
    ),
    "bytes": ("bytes[i / 2] = i + 1;", r"race.*\(8 times\)", "bytes[i] = i;"),
    "atomic and plain": ("atomic_inc(x); bytes[i] = *x;", "race", "bytes[i] = atomic_inc(x);"),
    "unequal writes": ("*x = i + 1;", "race", "*x = 5;"),
    "local, unset": (
        f"if (l) s[l] = 1; {SYNC} x[i] = s[7 - l];",
        "stores.*never written",
        f"if (l) s[l] = 1; {SYNC} int v = s[7 - l]; x[i] = l < 7 ? v : 0;",
    ),
    "private, unset": (
        "int p[4]; p[n] = 1; if (p[i & 3]) x[i] = 1; else bytes[i] = 1;",
        "branches.*never written",
        "int p[4]; p[n] = 1; x[i] = p[n];",
    ),
    "half a word": (
        "union { int w; short h[2]; } u; u.h[0] = i; x[i] = u.w;",
        "never written",
        "union { int w; short h[2]; } u; u.h[0] = i; x[i] = (short)u.w;",
    ),
    "a copied struct": (
        "Box a, b; a.a[n] = 1; b = a; x[i] = b.b;",
        "never written",
        "Box a, b; a.a[n] = 1; b = a; x[i] = b.a[n];",
    ),
    "a row": ("rows[0][l] = 1;", "element 4 of a row or field whose length is 4", "(&rows[0][0])[l] = 1;"),
    "a field": ("Box box = {0}; x[i] = box.a[n + 3];", "element 4", "Box box = {0}; x[i] = &box.a[n + 3] - box.a;"),
    "a lock": ("x[1]++;", "race", "while (atomic_xchg(x, 1)); x[1]++; atomic_xchg(x, 0);"),
    "past a lock and a barrier": (
        f"while (atomic_xchg(x, 1)); atomic_xchg(x, 0); {SYNC} s[0] = l;",
        "writes local",
        f"while (atomic_xchg(x, 1)); atomic_xchg(x, 0); {SYNC} s[l] = l;",
    ),
    "atomic loads and stores": (
        "*x = i + 1; bytes[i] = LOAD(x);",
        "race",
        "STORE(x, i + 1); bytes[i] = LOAD(x) + LOAD(x + 1) + x[1];",
    ),
    "set by atomics": (
        f"atomic_inc(&s[l]); {SYNC} x[i] = s[0];",
        "never written",
        f"if (l & 1) atomic_xchg(&s[l], 1); else STORE(&s[l], 2); {SYNC} x[i] = s[0] + s[1];",
    ),
    "group functions": (
        "x[i] = s[0];",
        "never written",
        "x[i] = work_group_reduce_add(i) + work_group_broadcast(i, 3);",
    ),
}


def launch(body, option="--checked=all"):
    program = ocl2c.build(f"{HEAD}{body} }}", ["-w", "--verify", "-cl-std=CL2.0", option, *RELAXED])
    program.k((16,), (8,), np.zeros(16, np.int32), np.zeros(16, np.uint8), 1)


@pytest.fixture(autouse=True)
def quick_builds(monkeypatch):
    monkeypatch.setenv("OCL2C_CFLAGS", "-O0")


@pytest.mark.parametrize("name", CASES)
def test_a_fault_is_found_and_its_mend_passes(name):
    faulty, report, mended = CASES[name]
    with pytest.raises(ocl2c.CheckError, match=report):
        launch(faulty)
    launch(mended)


def test_equal_writes_are_reported_on_request():
    with pytest.raises(ocl2c.CheckError, match=r"race.*\(15 times\)"):
        launch("*x = 5;", "--checked=strict")


def test_an_access_out_of_bounds_still_ends_the_launch():
    with pytest.raises(ocl2c.CheckError, match=r"writes x\[1000000\]"):
        launch("x[n * 1000000] = 1;")


@pytest.mark.parametrize("condition, warns", [("l < 4", True), ("n < 4", False)])
def test_wall_warns_of_a_barrier_that_ids_decide(condition, warns, capsys):
    ocl2c.build(f"{HEAD}if ({condition}) {SYNC} }}", "-Wall").k((8,), (8,), None, None, 1)
    assert ("source.cl:4:" in capsys.readouterr().err) == warns

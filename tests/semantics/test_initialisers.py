"""Long lists of constants in private objects that are also changed."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

COUNT = 100
NUMBERS = np.arange(COUNT) * 7919 % 101
LIST = ", ".join(map(str, NUMBERS))
ITEM = np.arange(COUNT)

# Declarations of `t`, an expression of it, and what that gives in work-item i.
CASES = {
    "plain": (f"int t[] = {{{LIST}}}; t[i] += 1;", "t[i] + t[99 - i]", NUMBERS + 1 + NUMBERS[::-1]),
    "with_gap": (f"short t[200] = {{{LIST}}}; t[i + 100] += 1;", "t[i] + t[i + 100]", NUMBERS + 1),
    "with_variable": (f"long t[] = {{{LIST}, i, {LIST}}};", "t[i] + t[100] + t[i + 101]", 2 * NUMBERS + ITEM),
    "overwritten": (
        f"int t[] = {{[3] = i, [0] = {LIST}, [5] = -1}}; t[i] *= 2;",
        "t[i]",
        2 * np.where(ITEM == 5, -1, NUMBERS),
    ),
    "read_between": (
        "int t[100]; t[99] = 5; t[i] = 6; int last = t[99 - i % 2 * (99 - i)]; "
        + "".join(f"t[{k}] = {n}; last += {k == 20:d} ? t[99 - i % 2 * (99 - i)] : 0;" for k, n in enumerate(NUMBERS)),
        "last + t[i]",
        NUMBERS + np.where(ITEM % 2, 6 + np.where(ITEM <= 20, NUMBERS, 6), 10),
    ),
    "structs": (
        "struct { char a; float b; int c, d; } t[] = {"
        + ", ".join(f"{{{n}, {n}.5f, {-n}, {k}}}" for k, n in enumerate(NUMBERS))
        + "}; t[i].a++;",
        "t[i].a + 2 * t[i].b + t[i].c * t[i].d",
        3 * NUMBERS + 2 - NUMBERS * ITEM,
    ),
}

SOURCE = "".join(
    f"kernel void {name}(global int *out) {{ int i = get_global_id(0); {start} out[i] = {value}; }}\n"
    for name, (start, value, _) in CASES.items()
)


@pytest.mark.parametrize("name", CASES)
def test_each_work_item_starts_with_the_whole_list(program, name):
    out = np.zeros(COUNT, np.int32)
    getattr(program, name)((COUNT,), None, out)
    same(out, CASES[name][2])

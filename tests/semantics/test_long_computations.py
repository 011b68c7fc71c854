"""An unrolled hash has one version, which must be right for any ids."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

ROUNDS, COUNT = 500, 100
STEPS = "".join(f"h = rotate(h, {k % 31 + 1}u) * 5 + i;\n" for k in range(ROUNDS))
SOURCE = f"""kernel void hash(global uint *out, uint first) {{
    int i = get_global_id(0);
    uint h = out[i - first] + (i < 0);
    {STEPS}
    out[i - first] = h;
}}"""


@pytest.mark.parametrize("first", [0, 2**31 - 37, 2**32 - 37, 2**40])
def test_ids_may_wrap_inside_a_gang(program, first):
    out = np.arange(COUNT, dtype=np.uint32)
    ids = (first + np.arange(COUNT)).astype(np.uint32)
    want = out + (ids >> 31)
    for k in range(ROUNDS):
        want = (want << k % 31 + 1 | want >> 31 - k % 31) * np.uint32(5) + ids
    program.hash((COUNT,), None, out, first % 2**32, global_offset=(first,))
    same(out, want)

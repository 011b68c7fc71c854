"""What the compiler concludes about an integer that was a float holds after every rounding."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal as same

F = np.float32
INPUTS = F([-1e30, -3.5, 0, 0.4, 17, 240, 249.9, 250, 1e30])

# What is done to x, which is clamped to 0 .. 250, in OpenCL C and in NumPy.
STEPS = {
    "rounds_up": ("(x + 0x1.8p27f) + -0x1.8p27f", lambda x: (x + F(1.5 * 2**27)) + F(-1.5 * 2**27)),
    "rounds_down": ("((x + 1) + 0x1p30f) + -0x1p30f", lambda x: ((x + F(1)) + F(2**30)) + F(-(2**30))),
    "scales": ("x * 1.0199999f", lambda x: x * F(1.0199999)),
    "underflows": ("((x + 1) * 0x1p-120f) * 0x1p-40f", lambda x: (x + F(1)) * F(2**-120) * F(2**-40)),
    "in_double": ("((double)x + 0x1.8p56) + -0x1.8p56", lambda x: (x.astype(float) + 1.5 * 2**56) - 1.5 * 2**56),
}

SOURCE = "".join(
    f"""kernel void {name}(global const float *in, global int4 *out) {{
        float x = clamp(in[get_global_id(0)], 0.0f, 250.0f);
        int level = (int)({text});
        out[get_global_id(0)] = (int4)(min(level, 255), max(level, 1), level & 255, level > 254);
    }}"""
    for name, (text, _) in STEPS.items()
)


@pytest.mark.parametrize("name", STEPS)
def test_a_rounded_float_is_still_clamped_and_compared(program, name):
    out = np.zeros((len(INPUTS), 4), np.int32)
    program[name]((len(INPUTS),), None, INPUTS, out)
    level = STEPS[name][1](INPUTS.clip(0, 250)).astype(np.int32)
    same(out.T, [np.minimum(level, 255), np.maximum(level, 1), level & 255, level > 254])

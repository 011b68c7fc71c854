"""With --line-directives, the C compiler's tools speak of the .cl file."""

import re

import pytest
from workshop import program

SHIFT = """void add(global int *to, global const int *from)
{
    *to += *from;
}

kernel void shift(global const int *in, global int *out, int by)
{
    int item = get_global_id(0);
    add(out + item, in + item + by);
    out[item] *= 3;
}
"""

MAIN = """    int *in = calloc(64, sizeof(int)), *out = calloc(64, sizeof(int));
    assert(shift_launch(ocl2c_range_1d(64), in, out, 1) == OCL2C_SUCCESS);"""


def build(shop, options, flags):
    shop.write('my "first" kernel.cl', SHIFT)
    shop.run("ocl2c", "--line-directives", *options, 'my "first" kernel.cl', "-o", "shift.c")
    shop.write("main.c", "#include <stdlib.h>\n" + program(["shift.h"], MAIN))
    shop.link("-O0", "-g", *flags, "main.c", "shift.c")


@pytest.mark.parametrize("options", [[], ["--scalar"]])
def test_sanitizer_names_the_line(shop, options):
    build(shop, options, ["-fsanitize=address"])
    report = shop.attempt("./program").stderr
    assert "ERROR: AddressSanitizer" in report and 'my "first" kernel.cl:3' in report, report


def test_gdb_stops_at_a_line_and_knows_the_variables(shop):
    build(shop, ["--scalar"], [])
    commands = ["break 'my \"first\" kernel.cl':10", "ignore 1 2", "run", "print item", "print by"]
    shop.environment["OMP_NUM_THREADS"] = "1"
    session = shop.run("gdb", "-batch", "-nx", *(f"-ex={command}" for command in commands), "./program")
    assert "out[item] *= 3;" in session, session
    assert re.findall(r"^\$\d = (.*)", session, re.MULTILINE) == ["2", "1"], session

#!/usr/bin/env python3
"""Measures how translation grows from a kernel to one ten times as long, and how fast the limits refuse."""

import argparse
import sys
import tempfile
from pathlib import Path

from command import kernel, translate

MOST_GROWTH, MOST_MEGABYTES, MOST_SECONDS_TO_REFUSE = 12, 1024, 3
START = "int i = get_global_id(0), me = get_local_id(0);\nuint x = a[i], y = n;\n"


def repeated(line, before="", start="", end=""):
    """A shape of kernel: `line` over and over, with # its number and ` the number before."""

    def source(lines):
        count = lines // (1 + line.count("\n") + before.count("\n"))
        numbered = [text.replace("#", str(k + 1)).replace("`", str(k)) for text in (before, line) for k in range(count)]
        body = "\n".join(numbered[count:])
        return kernel(f"{START}{start}{body}\n{end}a[i] = x + y;", "".join(numbered[:count]))

    return source


def wide(lines):
    """Many variables, each alive from the top to the bottom."""
    numbers = range(lines // 3)
    steps = [f"uint v{k} = a[i + {k}];" for k in numbers] + [f"if (v{k} > x) v{k} *= y;" for k in numbers]
    return kernel(START + "\n".join(steps + [f"x = x * 3 + v{k};" for k in numbers]) + "\na[i] = x;")


def listed(lines):
    """A private array with a value on each line, of which one is changed."""
    values = ",\n".join(str(k * 7919 % 1000) for k in range(lines))
    return kernel(f"{START}uint t[] = {{{values}}};\nt[x] = y;\na[i] = t[i];")


SHAPES = {
    "straight line": repeated("x = (x ^ y) * #u + (x >> 3); y += x;"),
    "loads and stores": repeated("a[i + # * n] += a[i + ` * n] + x;"),
    "pointer steps": repeated("*to++ = *from++ + x;", start="global int *to = a + i * n, *from = to + n;\n"),
    "branches": repeated("if (x & #) x += y * #; else y ^= x;"),
    "returns": repeated("if (x == #) return;\nx = x * 3 + y;"),
    "loops": repeated("for (int j = 0; j < (x & 3) + n; j++)\ny += x * # + j;"),
    "one long loop": repeated("if (x == #) break;\nx = x * 3 + j;", start="for (int j = 0; j < n; j++) {\n", end="}\n"),
    "cases": repeated("case #: y += x * #; break;", start="switch (x) {\n", end="}\n"),
    "gotos": repeated("if (x & #) goto past#;\nx = x * 3 + y;\npast#:;"),
    "helpers": repeated("x = f#(x, y);", before="uint f#(uint x, uint y) {\nreturn x > # ? x * y : x + #; }\n"),
    "barriers": repeated(
        "t[me] = x + #;\nbarrier(CLK_LOCAL_MEM_FENCE);\nx += t[me ^ 1] * y;\nbarrier(CLK_LOCAL_MEM_FENCE);",
        start="local uint t[64];\n",
    ),
    "built-ins": repeated("x += convert_uint_sat(exp(as_float(x)) + sin(y * #.0f));"),
    "variables": wide,
    "initialiser": listed,
}

DOUBLING_MACROS = "#define M0 n +\n" + "".join(f"#define M{k + 1} M{k} M{k}\n" for k in range(60))
DOUBLING_CALLS = "".join(f"int f{k + 1}(int x) {{ return f{k}(f{k}(x)); }}\n" for k in range(40))
MEETS = "int f0(int x) { barrier(CLK_LOCAL_MEM_FENCE); return x * x + 1; }\n"

PAST_LIMITS = {
    "size": kernel("a[0] += n;\n" * 1_000_000),
    "brackets": kernel(f"a[0] = {'(' * 100_000}n{')' * 100_000};"),
    "blocks": kernel("{" * 100_000 + "}" * 100_000),
    "sum": kernel(f"a[0] = {'n + ' * 500_000}n;"),
    "signs": kernel(f"a[0] = {'~' * 500_000}n;"),
    "nested branches": kernel("if (n) " * 100_000 + "a[0] = 1;"),
    "else if": kernel("if (n) a[0] = 1; else " * 100_000 + ";"),
    "macros": kernel("a[0] = M60 n;", DOUBLING_MACROS),
    "chain of calls": kernel(
        "a[0] = f20000(n);", MEETS + "".join(f"int f{k + 1}(int x) {{ return f{k}(x); }}\n" for k in range(20_000))
    ),
    "inlining": kernel("a[0] = f40(n);", MEETS + DOUBLING_CALLS),
}


def check_shape(folder, name, options):
    small, large = (translate(folder, SHAPES[name](lines)) for lines in (options.lines, options.lines * 10))
    times, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    print(f"{name:18}{small.seconds:6.2f} s {large.seconds:6.2f} s {times:5.1f}x ", end="")
    print(f"{small.megabytes:6.0f} MB {large.megabytes:6.0f} MB {memory:5.1f}x {large.messages[:200]}", flush=True)
    is_lean = memory <= MOST_GROWTH and large.megabytes < MOST_MEGABYTES
    return small.status == large.status == 0 and is_lean and (options.no_timing or times <= MOST_GROWTH)


def check_limit(folder, name):
    outcome = translate(folder, PAST_LIMITS[name])
    print(f"{name:18}{outcome.seconds:6.2f} s {outcome.megabytes:6.0f} MB  {outcome.messages[:200].splitlines()[:1]}")
    return outcome.is_clear_refusal() and outcome.seconds <= MOST_SECONDS_TO_REFUSE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*SHAPES, *PAST_LIMITS], help="only these shapes or limits")
    parser.add_argument("--lines", type=int, default=500, help="of the shorter kernel")
    parser.add_argument("--no-timing", action="store_true", help="judge only success and memory, and skip the limits")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        failed = [name for name in options.names if name in SHAPES and not check_shape(Path(folder), name, options)]
        limits = [] if options.no_timing else [name for name in options.names if name not in SHAPES]
        failed += [name for name in limits if not check_limit(Path(folder), name)]
    return f"failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())

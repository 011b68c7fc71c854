#!/usr/bin/env python3
"""Damages the project's kernels at random. Each must get a clear error, or translate to C that compiles."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from command import translate

ROOT = Path(__file__).resolve().parents[2]
TOKEN = re.compile(rb"\s+|[\w.]+|[-+*/%&|^<>=!]+|.", re.DOTALL)
# Most swaps within a family keep the source valid, so they reach the code behind clang's checks.
FAMILIES = [
    b"char uchar short ushort int uint long ulong float double bool size_t half void int2 float3 float4 uchar16",
    b"0 1 -1 3 255 65536 2147483647 0x80000000 0xffffffffffffffff 1.5f 1e308 'a' \"text\" sizeof(int) INFINITY",
    b"+ - * / % & | ^ << >> < <= == != && || , = += <<= /=",
    b"global local constant private const volatile restrict static extern inline typedef kernel",
    b"if while switch",
    b"min max pow fmod rotate mul_hi atomic_add vload4 dot step",
]
STATEMENTS = [b"break;", b"continue;", b"return;", b"goto out; out:;", b"for (;;);", b"barrier(1);", b"case 1:;", b"{}"]
NOISE = [b"\0", b"\xff", b"\\\n", b"\r", b'"', b"/*", b"\n#", b"\n#pragma pack(", b"\n#pragma unroll ", b"(", b"}"]
NOISE += [b"\n#line 0 ", b'\n# 7 "a\\\n"\n', b"__attribute__((aligned(", b"_Pragma(", b"??/", b"<:", b"\xc3\xa9", b"[]"]


def mutated(rng, text):
    tokens = TOKEN.findall(text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, choice = rng.randrange(len(tokens)), rng.random()
        if choice < 0.55:
            family = rng.choice(FAMILIES[:3] + FAMILIES).split()
            tokens[rng.choice([k for k, token in enumerate(tokens) if token in family] or [at])] = rng.choice(family)
        elif choice < 0.7:
            tokens[rng.choice([k for k, token in enumerate(tokens) if token == b";"] or [at])] += rng.choice(STATEMENTS)
        elif choice < 0.8:
            first, second = rng.choices([k for k, token in enumerate(tokens) if token.isalpha()] or [at], k=2)
            tokens[first] = tokens[second]
        elif choice < 0.9:
            tokens[at] += rng.choice(NOISE)
        else:
            tokens[at : at + rng.choice([1, 5, len(tokens)])] = [tokens[at] * rng.choice([0, 2, 300])]
    return b"".join(tokens)


def verdict(folder, source, options):
    outcome = translate(folder, source, "--verify", *options)
    if outcome.is_clear_refusal():
        return "refused"
    if outcome.status != 0 or outcome.is_our_fault():
        return f"status {outcome.status}: {outcome.messages[-400:]}"
    command = ["cc", "-std=c11", "-fsyntax-only", "-w", f"-I{ROOT / 'include'}", "k.c"]
    compiled = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    return "translated" if compiled.returncode == 0 else f"its C does not compile: {compiled.stderr[:400]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--keep", type=Path, default=Path("mutation-failures"), help="the folder for failures")
    options = parser.parse_args()
    files = sorted(path for place in ("bench", "tests/kernels") for path in (ROOT / place).rglob("*.cl"))
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(options.first, options.first + options.count):
            rng = random.Random(seed)
            file = rng.choice(files)
            source = mutated(rng, file.read_bytes())
            words = rng.choice([[], [], ["--scalar"], ["--checked"], ["-cl-std=CL2.0"], ["-g"]])
            answer = verdict(Path(folder), source, [f"-I{file.parent}", *words])
            if answer not in ("refused", "translated"):
                os.makedirs(options.keep, exist_ok=True)
                (options.keep / f"{seed}.cl").write_bytes(source)
                print(f"{options.keep / f'{seed}.cl'} {' '.join(words)}: {answer}", flush=True)
                answer = "failed"
            tally[answer] += 1
    print(", ".join(f"{count} {what}" for what, count in sorted(tally.items())))
    return 1 if tally["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())

"""Random tangles of goto, switch and loops take the path that they take in C."""

import ctypes
import os
import random

import numpy as np
import ocl2c
import pytest

FUNCTIONS, ITEMS, LABELS = 8, 67, 5


class Tangle:
    """The text of one function. Every way backwards burns fuel, so it ends."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.unplaced = list(range(LABELS))

    def test(self):
        return f"(path >> {self.random.randrange(8)} & 1)"

    def block(self, depth, exits, cases):
        return "{" + " ".join(self.labelled(depth, exits, cases) for _ in range(self.random.randint(1, 3))) + "}"

    def labelled(self, depth, exits, cases):
        label = f"l{self.unplaced.pop()}: " if self.unplaced and self.random.random() < 0.2 else ""
        case = f"{cases.pop()}: " if cases and self.random.random() < 0.5 else ""
        return case + label + self.statement(depth, exits, cases)

    def statement(self, depth, exits, cases):
        kind = self.random.choice(["visit", "goto", "exit"] + ["if", "while", "do", "for", "switch"] * (depth > 0))
        visit = f"path = path * 1664525 + {self.random.randrange(1000)}, path ^= path >> 13"
        goes_on, in_loop = f"fuel-- > 0 && {self.test()}", ["break", "continue", "return path"]
        if kind == "goto":
            return f"if ({goes_on}) goto l{self.random.randrange(LABELS)}; {visit};"
        if kind == "exit":
            return f"if ({self.test()} && {self.test()}) {self.random.choice(exits)}; {visit};"
        if kind == "if":
            return f"if {self.test()} {self.block(depth - 1, exits, cases)} else {self.block(depth - 1, exits, cases)}"
        if kind == "while":
            return f"while ({goes_on}) {self.block(depth - 1, in_loop, cases)}"
        if kind == "do":
            return f"do {self.block(depth - 1, in_loop, cases)} while ({goes_on});"
        if kind == "for":
            return f"for ({visit}; {goes_on}; path += 77) {self.block(depth - 1, in_loop, cases)}"
        if kind == "switch":
            own = self.random.sample(["case 0", "case 1", "case 2", "default"], 4)
            return f"switch (path % 4) {self.block(depth - 1, [*exits, 'break'], own)}"
        return f"{visit};"

    def function(self, name):
        body = self.block(3, ["return path"], []) + self.block(3, ["return path"], [])
        rest = " ".join(f"l{label}: path += {label};" for label in self.unplaced)
        return f"unsigned {name}(unsigned path) {{ int fuel = 30; {body} {rest} return path; }}\n"


@pytest.mark.parametrize("seed", range(int(os.environ.get("OCL2C_TANGLES", "2"))))
def test_path_is_that_of_c(shop, seed):
    functions = "".join(Tangle(seed * FUNCTIONS + k).function(f"f{k}") for k in range(FUNCTIONS))
    shop.write("tangles.c", functions)
    shop.run("gcc", "-w", "-shared", "-fPIC", "tangles.c", "-o", "tangles.so")
    in_c = ctypes.CDLL(shop.folder / "tangles.so")
    kernels = "".join(
        f"kernel void k{k}(global int *paths) {{ paths[get_global_id(0)] = f{k}(paths[get_global_id(0)]); }}\n"
        for k in range(FUNCTIONS)
    )
    program = ocl2c.build(functions + kernels, options="-w --verify --assume=nothing")
    starts = np.random.default_rng(seed).integers(0, 2**31, ITEMS, dtype=np.int32)
    for k in range(FUNCTIONS):
        paths = starts.copy()
        program[f"k{k}"]((ITEMS,), None, paths)
        assert paths.tolist() == [in_c[f"f{k}"](start) for start in starts.tolist()], f"f{k} of {shop.folder}/tangles.c"

"""A grown kernel, and how kernels are printed as a program."""

import re
from dataclasses import dataclass

import barriers
import grammar
from shapes import Shape, arranged
from signature import mentions
from tree import Node, printed

NOINLINE = "__attribute__((noinline)) "
EXACT = "#pragma OPENCL FP_CONTRACT OFF"
SHARED_LINES = {EXACT, *(line for text in grammar.PRELUDE.values() for line in text.splitlines())}


def needed(definitions, text):
    """Those of `definitions` that `text` needs, in order; each may need earlier ones."""
    kept, words = [], mentions(text)
    for name, definition in reversed(definitions):
        if name in words:
            kept.insert(0, definition + "\n")
            words |= mentions(definition)
    return "".join(kept)


def sometimes_noinline(head):
    return NOINLINE * ((int(head[1]) + int(head[2])) % 2) + head[0]


@dataclass(frozen=True)
class Kernel:
    seed: int
    tree: Node  # a block of the helper functions, then the body
    ids: tuple  # the names that the body may use, with their declarations
    parameters: dict  # likewise
    shape: Shape
    demands: dict  # what each of its launches must hold

    @property
    def name(self):
        return f"k{self.seed}"

    def source(self):
        *helpers, body = (child.text() for child in self.tree.children)
        body = needed(self.ids, body) + body
        used = mentions(body)
        functions = [("passed_on", barriers.PASSED_ON.replace("SPACE", "global" if "board" in used else "local"))]
        functions += [(re.search(r"(\w+)\(", helper)[1], helper) for helper in helpers]
        parameters = ", ".join(text for name, text in self.parameters.items() if name in used) or "void"
        required = arranged(self.shape.required_size, self.shape.axes)
        attribute = f"__attribute__((reqd_work_group_size{(*required, 1, 1)[:3]}))\n" if required else ""
        if "offers" in used:
            attribute += f"SUB_GROUPS_OF({self.demands['sub_group_size']})\n"
        text = f"{needed(functions, body)}{attribute}kernel void {self.name}({parameters}) {{\n{body}}}"
        text = re.sub(r"(?m)^\w+ k(\d+)f(\d)\(", sometimes_noinline, text)
        return printed(self.shape.arranged(text).replace("passed_on", self.name + "passed_on"))


def program(sources):
    text = "\n".join(sources)
    return EXACT + "\n" + needed(list(grammar.PRELUDE.items()), text) + text

"""The tree that a random kernel is grown as, and shrunk as.

A node is a piece of text with holes. Any expression may give way to another of its kind from inside it, and any
statement may go, without making the kernel undefined, provided that every name in use is still declared. A name in
backquotes is never printed: it ties a `break` to its loop, or a read of local memory to the barriers round it.
"""

import re
from dataclasses import dataclass, replace

NAME = re.compile(r"\b[a-z]+_\d+\b")


@dataclass(frozen=True, eq=False)
class Node:
    kind: str  # a type, a range of numbers such as "index", or "place", "statement" or "block"
    parts: tuple = ()  # text, and positions in `children`; a block has none
    children: tuple = ()
    declares: tuple = ()

    def text(self):
        if self.kind == "block":
            return "".join(child.text() + "\n" for child in self.children)
        return "".join(part if isinstance(part, str) else self.children[part].text() for part in self.parts)

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def replacing(self, old, new):
        """A copy with `new` in the place of `old`; None removes a statement."""
        if self is old:
            return new
        children = [child.replacing(old, new) for child in self.children]
        if all(after is before for after, before in zip(children, self.children, strict=True)):
            return self
        return replace(self, children=tuple(child for child in children if child))

    def is_closed(self):
        return set(NAME.findall(self.text())) <= {name for node in self.walk() for name in node.declares}


def block(statements):
    return Node("block", children=tuple(statements))


def printed(text):
    """`text` without its backquoted names, indented by its braces."""
    lines, depth = [], 0
    for line in filter(None, re.sub(r"`\w+`", "", text).splitlines()):
        lines.append("    " * (depth - line.startswith("}")) + line + "\n")
        depth += line.count("{") - line.count("}")
    return "".join(lines)

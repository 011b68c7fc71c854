"""Makes a failing kernel and its launch as small as they can be while they still fail."""

import time
from dataclasses import replace

import grammar
from tree import Node, block


def smaller_launches(launch):
    local = launch["local"] or [1] * len(launch["global"])
    for axis, (size, members) in enumerate(zip(launch["global"], local, strict=True)):
        for key, value in (("global", members), ("global", size // members // 2 * members), ("offset", 0)):
            if value < launch[key][axis] and (value or key == "offset"):
                yield launch | {key: [value if other == axis else old for other, old in enumerate(launch[key])]}
    for key in ("steps", "rounds"):
        if launch[key] > 1:
            yield launch | {key: launch[key] // 2}
    if launch["twin"]:
        yield launch | {"twin": None}


def shrink_launch(launch, fails):
    while smaller := next(filter(fails, smaller_launches(launch)), None):
        launch = smaller
    return launch


def simpler_statements(node):
    """Pairs of a node and what might stand in its place."""
    if node.kind == "block" and len(node.children) > 3:
        half = len(node.children) // 2
        yield node, block(node.children[:half] + node.children[-1:])
        yield node, block(node.children[half:])
    if node.kind == "block":
        yield from ((child, None) for child in reversed(node.children) if child.kind == "statement")
    if node.kind == "statement":
        yield from ((node, child) for child in node.children if child.kind == "block")


def simpler_expressions(node):
    if node.kind not in ("block", "statement", "function", "place") and not node.text().isdigit():
        yield node, Node(node.kind, (grammar.simplest(node.kind),))
        yield from ((node, inner) for child in node.children for inner in child.walk() if inner.kind == node.kind)


def summary(change):
    old, new = change
    return old, new and new.text()


def shrink_kernel(kernel, fails, seconds):
    deadline = time.monotonic() + seconds
    tried = {kernel.source()}
    for simpler in (simpler_statements, simpler_expressions) * 2:
        refused = set()
        while time.monotonic() < deadline:
            changes = (change for node in kernel.tree.walk() for change in simpler(node))
            change = next((change for change in changes if summary(change) not in refused), None)
            if not change:
                break
            refused.add(summary(change))
            candidate = replace(kernel, tree=kernel.tree.replacing(*change))
            if candidate.tree.is_closed() and candidate.source() not in tried:
                tried.add(candidate.source())
                kernel = candidate if fails(candidate) else kernel
    return kernel

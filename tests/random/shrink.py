"""Makes a failing kernel, its launch and its configuration as small as they can be while they still fail."""

import time
from dataclasses import dataclass, replace

import grammar
from configurations import Configuration
from kernels import Kernel
from tree import Node, block


@dataclass(frozen=True)
class Case:
    kernel: Kernel
    launch: dict
    configuration: Configuration


def smaller_launches(launch):
    for key, plain in (("caller", None), ("threads", 1), ("twin", None), ("offset", [0] * len(launch["global"]))):
        if launch[key] != plain:
            yield launch | {key: plain}
    local = launch["local"] or [1] * len(launch["global"])
    for axis, (size, members) in enumerate(zip(launch["global"], local, strict=True)):
        for key, value in (("global", members), ("global", size // members // 2 * members), ("offset", 0)):
            if value < launch[key][axis] and (value or key == "offset"):
                yield launch | {key: [value if other == axis else old for other, old in enumerate(launch[key])]}
    for key in ("steps", "rounds"):
        if launch[key] > 1:
            yield launch | {key: launch[key] // 2}


def shorter(items):
    """`items` without all of them, without each half, and so on down to each one."""
    length = len(items)
    while length:
        yield from ((*items[:start], *items[start + length :]) for start in range(0, len(items), length))
        length //= 2


def plainer_configurations(configuration):
    if configuration.c_flags != ("-O0",):
        yield replace(configuration, c_flags=("-O0",))
    for word in {"--multi-target", "-g"} & set(configuration.options):
        yield replace(configuration, options=tuple(other for other in configuration.options if other != word))
    yield from (replace(configuration, disabled=names) for names in shorter(configuration.disabled))


def shrink_part(case, part, smaller, fails):
    while found := next(filter(fails, (replace(case, **{part: new}) for new in smaller(getattr(case, part)))), None):
        case = found
    return case


def simpler_statements(node):
    """Pairs of a node and what might stand in its place."""
    if node.kind == "block" and len(node.children) > 3:
        half = len(node.children) // 2
        yield node, block(node.children[:half] + node.children[-1:])
        yield node, block(node.children[half:])
    if node.kind == "block":
        yield from ((child, None) for child in reversed(node.children) if child.kind == "statement")
        yield from ((child, block([])) for child in node.children if child.kind == "block" and child.children)
    if node.kind == "statement":
        yield from ((node, child) for child in node.children if child.kind == "block")


def simpler_expressions(node):
    if node.kind not in ("block", "statement", "function", "place") and not node.text().isdigit():
        yield node, Node(node.kind, (grammar.simplest(node.kind),))
        yield from ((node, inner) for child in node.children for inner in child.walk() if inner.kind == node.kind)


def summary(change):
    old, new = change
    return old, new and new.text()


def shrink_tree(case, simpler, fails, tried):
    refused = set()
    while True:
        changes = (change for node in case.kernel.tree.walk() for change in simpler(node))
        change = next((change for change in changes if summary(change) not in refused), None)
        if not change:
            return case
        refused.add(summary(change))
        kernel = replace(case.kernel, tree=case.kernel.tree.replacing(*change))
        if kernel.tree.is_closed() and kernel.source() not in tried:
            tried.add(kernel.source())
            case = replace(case, kernel=kernel) if fails(replace(case, kernel=kernel)) else case


def shrink(case, still_fails, seconds):
    """Parameters and declarations of ids go by themselves, with the last statement that mentions them."""
    deadline, tried = time.monotonic() + seconds, {case.kernel.source()}

    def fails(smaller):
        return time.monotonic() < deadline and still_fails(smaller)

    for _ in range(2):
        case = shrink_part(case, "launch", smaller_launches, fails)
        case = shrink_tree(case, simpler_statements, fails, tried)
        case = shrink_part(case, "configuration", plainer_configurations, fails)
        case = shrink_tree(case, simpler_expressions, fails, tried)
    return case

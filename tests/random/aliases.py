"""Memory with two names: one buffer passed twice under any qualifiers, and the program-scope array `shelf`.

A work-item reaches the same elements through both names, so there is no race.
"""

import re

import memory
from scope import ASSIGNED, FEW_ITEMS, UNIFORM, VARYING, Value
from statements import exits_inside, grow_block
from tree import block

WRITABLE_CASTS = ["(global uint *)@", "(global uint *)@", "(global uint *)(size_t)@", "(global uint *)(global void *)@"]
POINTER_TESTS = ["!@", "@ == 0", "(size_t)@ & 3", "(size_t)@ == 0"]  # all false
UPDATES = ["+=", "+=", "^=", "-=", "="]
FIXED_ROUNDS = 304  # more than any launch has


def qualify(scope, name, qualifiers):
    """Declares the parameter in one of several ways, and gives the spelling that writes to it, if any does."""
    chosen = scope.rng.choice(qualifiers)
    scope.growth.parameters[name] = f"{chosen} uint *{name}"
    tests = [test.replace("@", name) for test in POINTER_TESTS]
    scope.values.append(Value("bool", f"(!({scope.rng.choice(tests)}))", UNIFORM, weight=4))
    if scope.exits and scope.rng.random() < 0.3:
        scope.growth.first_makers.insert(0, lambda scope: leave_if(scope, scope.rng.choice(tests)))
    if chosen == "global const":
        return f"({scope.rng.choice(WRITABLE_CASTS).replace('@', name)})"
    return None if chosen == "constant" else name


def leave_if(scope, test):
    return scope.statement(f"if ({test}) return;") if scope.exits else None


def add_twins(scope):
    """`twin` may be `out` itself, or start one slot into it."""
    rng, growth = scope.rng, scope.growth
    scope.values = [value for value in scope.values if not re.search(r"\bout\b", value.text)]
    scope.effects = [text for text in scope.effects if not re.search(r"\bout\b", text)]
    layout = rng.choice(memory.LAYOUTS)
    growth.demands["shift"] = {memory.LAYOUTS[0]: "1", memory.LAYOUTS[3]: "total"}.get(layout, "0")
    out = qualify(scope, "out", ["global", "global", "global const"])
    twin = qualify(scope, "twin", ["global", "global const", "global const", "constant"])
    is_written = twin and rng.random() < 0.4
    for slot in rng.sample(["0", "1", "($slot & 1)"], rng.choice([1, 1, 2, 3])):
        index = layout.replace("@", slot)
        scope.values += [Value("uint", f"{out}[{index}]", writable=True, weight=6, space="global", is_aliased=True)]
        place = {"writable": True, "space": "global"} if is_written else {}
        scope.values.append(
            Value("uint", f"{twin if is_written else 'twin'}[{index}]", weight=8, is_aliased=True, **place)
        )
    if twin and rng.random() < 0.3:
        as_bytes = f"((global uchar *)twin)[({layout.replace('@', '0')}) * 4 + $slot]"
        scope.values.append(Value("uchar", as_bytes, writable=bool(is_written), weight=4, is_aliased=True))
    growth.plain_makers.add(update)
    growth.weights |= {update: 6, update_in_loop: 3}
    growth.first_makers += rng.choice([[update_in_loop], [update_in_loop], [update, update]])


def update(scope):
    """An assignment from one of the elements that may be the same to another."""
    aliased = [value for value in scope.values if value.is_aliased]
    if not aliased:
        return None
    place, source = scope.pick([value for value in aliased if value.writable]), scope.pick(aliased)
    term = source.text + scope.rng.choice(["", "", " * 3u + 1", " + $uint"])
    return scope.statement(
        f"{place.text} {scope.rng.choice(UPDATES)} {term};", depends=scope.some_dependence(), depth=0
    )


def update_in_loop(scope):
    if scope.loops > 1 or not scope.dimensions:
        return None
    name = scope.name("i")
    exits = exits_inside(scope, name, ("break", "continue"), False)
    inner = scope.inner([Value("step", name, ASSIGNED, weight=4)], exits=exits, loops=scope.loops + 2)
    body = [update(inner) for _ in range(scope.rng.choice([1, 1, 2]))]
    body += [grow_block(inner, 1)] * (scope.rng.random() < 0.25)
    head = f"for (int {name} = 0; {name} < {scope.rng.choice(['rounds', 'rounds', '$step'])}; {name}++) {{\n"
    return scope.statement(head, block(body), "}", declares=[name])


def add_columns(scope):
    """Each work-item owns max(steps + 2, 4) elements of `sheet` or `shelf`, as a column or as a row."""
    rng, growth = scope.rng, scope.growth
    layout = rng.choice(["(@) * total + item"] * 2 + ["item * max(steps + 2, 4) + @"])
    if rng.random() < 0.5:  # the distance between rounds is a constant
        layout = rng.choice([f"(@) * {FEW_ITEMS} + item"] * 3 + [f"item * {FIXED_ROUNDS} + @"])
        growth.demands |= {"has_few_items": True, "sheet_length": FEW_ITEMS * FIXED_ROUNDS}
    if growth.has_version_2 and rng.random() < 0.7:
        written = rng.choice(["shelf"] * 6 + ["(&shelf[0])", "((global uint *)(size_t)shelf)"])
        read = ["shelf"]
        scope.values.append(Value("int", "lookup[$step]", UNIFORM, weight=4))
    else:
        written = qualify(scope, "sheet", ["global", "global", "global const"])
        qualify(scope, "mirror", ["global", "global const", "constant"])
        read = ["sheet", "mirror", "mirror"]
    growth.choices["columns"] = written, read, layout
    for slot in ("0", "$slot"):
        index = layout.replace("@", slot)
        scope.values.append(
            Value("uint", f"{written}[{index}]", writable=True, weight=2, space="global", is_aliased=True)
        )
        scope.values.append(Value("uint", f"{rng.choice(read)}[{index}]", weight=2, is_aliased=True))
    growth.weights |= {recurrence: 3, update: 2, update_in_loop: 1}
    growth.first_makers.append(recurrence)


RECURRENCES = ["for (int @ = 0; @ < steps; @++) {"] * 4 + ["for (int @ = steps - 1; @ >= 0; @--) {"]
RECURRENCES += ["for (uint @ = 0; @ < steps; @++) {", "for (int @ = rounds & 3; @ <= steps - 1; @++) {"]


def recurrence(scope):
    """A long loop whose loads may see the stores of its other rounds."""
    if scope.loops or not scope.dimensions:
        return None
    rng, name = scope.rng, scope.name("k")
    written, read, layout = scope.growth.choices["columns"]
    indices = [layout.replace("@", name + ahead) for ahead in ("", " + 1", " + 2")]
    loads = [Value("uint", f"{rng.choice(read)}[{index}]", VARYING, weight=4) for index in indices]
    inner = scope.inner([*loads, Value("tiny", f"(int){name}", ASSIGNED, weight=9)], exits=[], loops=3)
    head, (loaded, stored) = rng.choice(RECURRENCES), rng.choices(range(3), k=2)
    if rng.random() < 0.7:  # a later round reads what this one writes
        loaded, stored = sorted(rng.sample(range(3), 2), reverse="--" in head)
    place = f"{written}[{indices[stored]}]"
    store = f"{place} {rng.choice(['=', '=', '+='])} {rng.choice(['$uint', 'hash', name])};"
    if rng.random() < 0.6:
        store = f"if ({rng.choice(['$bool', 'rounds', 'bias < 20'])}) {store}"
    weighting = rng.choice(["", " * $uint", " * (uint)(y + 1)", " * (uint)(y + 1)", " + (uint)y"])
    load = f"hash = hash * 3 + {loads[loaded].text}{weighting};"
    body = [inner.statement(text, depth=0) for text in rng.sample([store, load], 2)]
    body += [grow_block(inner, 1)] * (rng.random() < 0.2)
    return scope.statement(head.replace("@", name) + "\n", block(body), "}", declares=[name])

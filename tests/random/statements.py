"""Random statements that need no other work-item. A maker returns None where it does not fit."""

import re
from dataclasses import replace

import grammar
from scope import ANY, ASSIGNED, UNIFORM, VARYING, Exit, Value, with_parts
from tree import block

BARRIER = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"


def maybe_barrier(scope, chance):
    return block([scope.statement(BARRIER)] if scope.is_converged and scope.rng.random() < chance else [])


def grow_block(scope, most=3):
    """Up to `most` statements, and at least one in a nested block."""
    growth, statements = scope.growth, []
    wanted = scope.rng.randint(1, most) if scope.depth else most
    while (scope.depth and not statements) or (len(statements) < wanted and growth.statements_left > 0):
        maker = scope.rng.choices(list(growth.weights), list(growth.weights.values()))[0]
        if maker in PLAIN or maker in growth.plain_makers or (growth.statements_left > 0 and scope.depth < 4):
            growth.statements_left -= 1
            made = maker(scope)
            growth.statements_left += made is None
            statements += [made] if made else []
    return block(statements)


def declare(scope, kind=None, start=None):
    kind, name, depends = kind or scope.rng.choice(scope.growth.types), scope.name("v"), scope.some_dependence()
    made = scope.statement(f"{kind} {name} = {start or '$' + kind};", depends=depends, declares=[name])
    scope.values += with_parts(Value(kind, name, depends | ASSIGNED, writable=True, weight=4, space="private"))
    if kind in ("uint", "ulong") and not scope.growth.is_narrow and scope.rng.random() < 0.15:
        byte = scope.rng.choice(["0", "1", "3", "$slot"])
        scope.values.append(Value("uchar", f"((uchar *)&{name})[{byte}]", writable=True, weight=6))
    return made


def declare_table(scope):
    name, numbers = scope.name("t"), ", ".join(grammar.constant(scope.rng, "uint") for _ in range(16))
    scope.values.append(Value("uint", f"{name}[$step]", UNIFORM, weight=9))
    return scope.statement(f"uint {name}[] = {{{numbers}}};", declares=[name])


def declare_bounded(scope):
    """A constant that keeps the range of its expression, so that indices flow through variables."""
    kind = scope.rng.choice(["index", "index", "tiny", "linear", "bool"] if scope.dimensions else ["tiny", "bool"])
    name, depends = scope.name("c"), scope.some_dependence()
    kind_of_c = {"index": scope.rng.choice(["int", "uint", "size_t"]), "bool": "bool"}.get(kind, "int")
    made = scope.statement(f"const {kind_of_c} {name} = ${kind};", depends=depends, declares=[name])
    scope.values.append(Value(kind, name, depends, weight=5))
    return made


def declare_array(scope, kind=None, name=None, length=None):
    kind, name = kind or scope.rng.choice(scope.growth.types), name or scope.name("a")
    length, counter = length or scope.rng.choice([4, 4, 4, 5, 16, 70]), scope.name("i")
    if kind == "Record" or scope.rng.random() < 0.5:
        text = (
            f"{kind} {name}[{length}];\nfor (int {counter} = 0; {counter} < {length}; {counter}++) {name}[{counter}] = "
        )
        filler = scope.inner([Value("tiny", counter, UNIFORM, weight=9)])
        made = filler.statement(text, f"${kind};", declares=[name, counter])
    else:
        is_listed = length > 64 and kind in grammar.SCALARS
        rest = "".join(f", {k * 7 % 100}" for k in range(length - 3) if is_listed)
        made = scope.statement(f"{kind} {name}[{length}] = {{${kind}, ${kind}{rest}}};", depth=0, declares=[name])
    indices = ["0", "3", "$slot"] + ["$step"] * (length >= 16) + [f"$uint % {length}"] * scope.rng.randint(0, 1)
    for index in indices:
        scope.values += with_parts(Value(kind, f"{name}[{index}]", writable=True, weight=1.5, space="private"))
    return made


def add_arrays(scope):
    scope.growth.weights |= {declare_array: 1, update_element: 12}
    scope.growth.plain_makers.add(update_element)
    scope.growth.first_makers += [declare_array, update_element]


def update_element(scope):
    """Changes an element of a private array that no constant names, between two barriers now and then."""
    elements = [value for value in scope.values if re.match(r"a_\d+\[\$.*\]$", value.text)]
    elements = [value for value in elements if value.kind in grammar.SCALARS]
    if not elements:
        return None
    element = scope.pick(elements)
    operator = "^=" if element.kind in ("int", "long") else "+="
    made = scope.statement(
        f"{element.text} {operator} ${'narrow' if element.kind in grammar.NARROW else element.kind};"
    )
    return block([maybe_barrier(scope, 0.5), made, maybe_barrier(scope, 0.5)])


def declare_pointer(scope):
    targets = [value for value in scope.values if value.address_space == "private"]
    if not targets:
        return None
    first, name = scope.pick(targets), scope.name("p")
    second = scope.pick([value for value in targets if value.kind == first.kind])
    space = scope.rng.choice(["", "private"])  # without one, it is generic from OpenCL C 2.0 on
    pointer = f"{space} {first.kind} *".strip()
    text = f"{pointer}{name} = ({pointer})($bool ? &{first.text} : &{second.text});\n"
    text += f"*{name} = $bool ? *{name} : ${first.kind};"
    made = scope.statement(text, depends=scope.some_dependence(), declares=[name])
    scope.values += with_parts(Value(first.kind, f"(*{name})", writable=True, weight=3, space=space))
    return made


def assign(scope):
    value, place = scope.place()
    if not value:
        return None
    kind = value.kind
    forms = [f" = ${kind};"] * 2
    if kind in grammar.BITS:
        forms += [" = $integer;", " ^= $integer;", " |= $integer;", " >>= $slot;", " /= $positive;"]
    if kind in grammar.NARROW:
        forms += [" += $narrow;", " -= $tiny;", "++;"]
    elif kind.startswith(("u", "float", "double")):
        forms += [f" += ${kind};"] * 3 + [f" -= ${kind};", f" *= ${kind};"] + ["++;", "--;"] * (kind in grammar.BITS)
    keeps_its_mix = not value.depends & VARYING and scope.rng.random() < 0.8
    return scope.statement(place, scope.rng.choice(forms), depends=value.depends if keeps_its_mix else ANY)


def assign_inside_expression(scope):
    value, place = scope.place(["uint", "uchar", "ushort", "ulong"])
    if not value:
        return None
    before, after = scope.rng.choice([("$bool && ", "++ > 2"), ("$bool || (", " ^= $uint)"), ("$bool ? ", "-- : 0")])
    return scope.statement("if (" + before, place, after + ") {\n", grow_block(scope.inner(), 1), "}")


def effect(scope):
    return scope.statement(scope.rng.choice(scope.effects), depends=scope.some_dependence()) if scope.effects else None


def call(scope):
    """Calls a helper that writes through a pointer."""
    callees = [value for value in scope.values if value.kind.startswith("takes ")]
    callee = callees and scope.pick(callees)
    targets = [value for value in scope.values if value.address_space == "private"]
    targets = [value for value in targets if callee and callee.kind == "takes " + value.kind]
    return scope.statement(callee.text.replace("@", "&" + scope.pick(targets).text)) if targets else None


def leave(scope):
    exits = [way for way in scope.exits if scope.is_converged or not way.is_collective]
    if not exits or (scope.depth == 0 and scope.rng.random() < 0.6):
        return None
    way = scope.rng.choices(exits, [0.3 if way.text.startswith("return") else 1 for way in exits])[0]
    # Once some work-items have left, the rest may not meet at a barrier: only collective exits keep them together.
    condition = scope.condition(UNIFORM if way.is_collective else None)
    inner = scope.inner(is_converged=way.is_collective)
    before = grow_block(inner, 1) if scope.rng.random() < 0.4 else maybe_barrier(inner, 0.3)
    return scope.statement("if (", condition, ") {\n", before, way.text + "\n}")


def arm(scope):
    """The body of a branch or a loop, with a barrier at either end now and then."""
    return block([maybe_barrier(scope, 0.3), grow_block(scope), maybe_barrier(scope, 0.2)])


def branch(scope):
    together = scope.is_converged and scope.rng.random() < 0.6
    pieces = ["if (", scope.condition(UNIFORM if together else None), ") {\n"]
    pieces.append(arm(scope.inner(is_converged=together)))
    if scope.rng.random() < 0.45:
        pieces += ["} else {\n", arm(scope.inner(is_converged=together))]
    return scope.statement(*pieces, "}")


def exits_inside(scope, name, words, together):
    """The exits of `scope`, with `words` now leaving the construct called `name`."""
    outer = [way for way in scope.exits if not way.text.startswith(words)]
    return outer + [Exit(f"{word};`{name}`", together) for word in words]


# A loop's head and tail round its counter @, the kinds that the counter has, and whether it outlives the loop.
LOOPS = [
    ("for (int @ = 0; @ < $step; @++) {", "}", ["step", "tiny"], False),
    ("for (int @ = 0; @ < $step; @++) {", "}", ["step", "tiny"], False),
    ("for (int @ = 0; @ < 4; @++) {", "}", ["slot", "step", "tiny"], False),
    ("for (int @ = $slot; @ < 4; @++) {", "}", ["slot", "step"], False),
    ("#pragma unroll\nfor (int @ = 0; @ < 3; @++) {", "}", ["slot", "step"], False),
    ("for (int @ = $step; @ >= 0; @ -= 2) {", "}", ["step", "tiny"], False),
    ("for (int @ = $slot; @ <= $step; @ += 3) {", "}", ["step", "tiny"], False),
    ("for (uint @ = $ushort; @ != 0; @ >>= 3) {", "}", ["uint"], False),
    ("for (uchar @ = 253; @ != $slot; @++) {\nif (@ == 3) break;", "}", ["uchar"], False),
    ("int @ = 0;\nfor (; @ < $step; @++) {", "}", ["step", "tiny", "int"], True),
    ("int @ = 0;\nwhile (@ < 6 && $bool) {\n@++;", "}", ["step", "tiny", "int"], True),
    ("int @ = 0;\ndo {", "} while (++@ < $step);", ["step", "tiny", "int"], True),
    ("int @ = 0;\nfor (;;) {\nif (@++ >= $slot) break;", "}", ["step", "tiny", "int"], True),
]


def loop(scope, grow_body=arm):
    if scope.loops >= 3:
        return None
    head, tail, kinds, outlives = scope.rng.choice(LOOPS)
    if scope.loops:
        head, tail = head.replace("$step", "$slot"), tail.replace("$step", "$slot")
    together, name = scope.is_converged and scope.rng.random() < 0.75, scope.name("i")
    depends = UNIFORM if together or scope.rng.random() < 0.3 else scope.some_dependence()
    counters = [Value(kind, name, depends, weight=8) for kind in kinds]
    exits = exits_inside(scope, name, ("break", "continue"), together)
    body = grow_body(scope.inner(counters, is_converged=together, exits=exits, loops=scope.loops + 1))
    head, tail = head.replace("@", name) + "\n", tail.replace("@", name)
    made = scope.statement(head, body, tail, depends=depends, depth=scope.rng.randint(0, 1), declares=[name])
    scope.values += [replace(counter, depends=depends | ASSIGNED) for counter in counters if outlives]
    return made


def switch(scope):
    rng, name = scope.rng, scope.name("switch")
    exits = exits_inside(scope, name, ("break",), False)
    pieces = ["switch ($step % 6) {\n"]
    for label in rng.sample(["case 0:", "case 1:", "case 2: case 5:", "case 3:", "default:"], rng.randint(2, 4)):
        body = grow_block(scope.inner(exits=exits), 2)
        pieces += [label + " {\n", body, "}\n" + "break;\n" * (rng.random() < 0.6)]
    return scope.statement(*pieces, "}", depends=scope.some_dependence(), declares=[name])


def jump(scope):
    """A goto forwards, backwards, or into the middle of a loop."""
    first, second, turns = scope.name("label"), scope.name("label"), scope.name("turns")
    names, form = [first, second, turns], scope.rng.randrange(3) if scope.loops < 3 else 0
    if form == 0:
        inner = scope.inner(exits=[*scope.exits, Exit(f"goto {first};"), Exit(f"goto {first};")])
        body = block([grow_block(inner, 2), leave(inner), grow_block(inner, 2)])
        return scope.statement("{\n", body, f"}}\n{first}:;", declares=names)
    again = f"}}\nif (++{turns} < 3 && $bool) goto {first};"
    bodies = [grow_block(scope.inner(loops=scope.loops + 1), 2) for _ in range(form)]
    if form == 1:
        return scope.statement(f"int {turns} = 0;\n{first}: {{\n", bodies[0], again, declares=names)
    entry = f"int {turns} = 0;\nif ($bool) goto {second};\n{first}: {{\n"
    return scope.statement(entry, bodies[0], f"}}\n{second}: {{\n", bodies[1], again, declares=names)


PLAIN = {declare: 3, declare_bounded: 2, declare_array: 1, declare_table: 0.3, declare_pointer: 1}
PLAIN |= {assign: 12, effect: 2, call: 3}
NESTING = {leave: 3, branch: 4, loop: 3, switch: 0.6, jump: 0.6, assign_inside_expression: 0.3}

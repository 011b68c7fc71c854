"""Pointers that are cast, chosen, compared, subtracted and advanced, in every address space."""

import grammar
import statements
from scope import ANY, ASSIGNED, UNIFORM, Value
from signature import INPUTS
from statements import exits_inside, grow_block
from tree import block

# Ways from the address @ back to itself.
DETOURS = ["@", "@", "(TYPE *)(size_t)@", "(TYPE *)(SPACE void *)@", "(TYPE *)(const TYPE *)@"]
DETOURS += ["(TYPE *)((SPACE char *)@ + sizeof(TYPE)) - 1", "(TYPE *)((size_t)@ + rounds - rounds)"]


def add_pointers(scope):
    makers = {point: 3, pun: 2, span: 4, keep_in_memory: 1} | (
        {point_anywhere: 3} if scope.growth.has_version_2 else {}
    )
    scope.growth.weights |= makers
    scope.growth.first_makers += scope.rng.choices(list(makers), list(makers.values()))


def targets(scope, like=None):
    """The scalars that may be written through a pointer, in the address space of `like` and of its type."""
    found = [value for value in scope.values if value.address_space and value.kind in grammar.SCALARS]
    return [
        value for value in found if not like or (value.kind, value.address_space) == (like.kind, like.address_space)
    ]


def address(scope, value):
    text = scope.rng.choice(DETOURS).replace("TYPE", f"SPACE {value.kind}")
    return text.replace("SPACE", value.address_space).replace("@", "&" + value.text)


def written_through(scope, made, place):
    """`made`, and then an assignment to `place`, which stays in scope."""
    scope.values.append(place)
    operator = "^=" if place.kind in grammar.BITS else "+="
    return block([made, scope.statement(f"{place.text} {operator} ${place.kind};")])


def point(scope):
    """A pointer that a condition chooses, and that may be null."""
    if not targets(scope):
        return None
    first, name = scope.pick(targets(scope)), scope.name("p")
    kind, space, second = first.kind, first.address_space, scope.pick(targets(scope, first))
    head, depends = f"{space} {kind} *{name} = ", scope.some_dependence()
    if scope.rng.random() < 0.25:
        text = f"{head}$bool ? {address(scope, first)} : 0;\nif ({name}) *{name} = ${kind};"
        made = scope.statement(text, depends=depends, declares=[name])
        scope.values.append(Value(kind, f"({kind})({name} ? *{name} : 3)", weight=6, space=space))
        scope.values.append(Value("bool", f"({name} == 0)", weight=4))
        return made
    forms = [f"$bool ? {address(scope, first)} : {address(scope, second)};", f"{address(scope, first)};"]
    forms.append(f"{address(scope, first)};\nif ($bool) {name} = {address(scope, second)};")
    made = scope.statement(head + scope.rng.choice(forms), depends=depends, declares=[name])
    scope.values.append(Value("bool", f"({name} == &{first.text})", weight=2))
    return written_through(scope, made, Value(kind, f"(*{name})", writable=True, weight=6, space=space))


def pun(scope):
    """An integer, seen as several narrower ones."""
    wide = [value for value in targets(scope) if grammar.BITS.get(value.kind, 0) > 8]
    if not wide:
        return None
    whole, name = scope.pick(wide), scope.name("p")
    kind = scope.rng.choice([kind for kind, bits in grammar.BITS.items() if bits < grammar.BITS[whole.kind]])
    space, count = whole.address_space, grammar.BITS[whole.kind] // grammar.BITS[kind]
    made = scope.statement(f"{space} {kind} *{name} = ({space} {kind} *)({address(scope, whole)});", declares=[name])
    index = scope.rng.choice([str(scope.rng.randrange(count)), f"$step % {count}"])
    return written_through(scope, made, Value(kind, f"{name}[{index}]", writable=True, weight=6, space=space))


def keep_in_memory(scope):
    """Pointers in a private array, from which they come back by a varying index."""
    if not targets(scope):
        return None
    first, name = scope.pick(targets(scope)), scope.name("p")
    kind, space, second = first.kind, first.address_space, scope.pick(targets(scope, first))
    made = scope.statement(f"{space} {kind} *{name}[2] = {{&{first.text}, &{second.text}}};", declares=[name])
    return written_through(scope, made, Value(kind, f"(*{name}[$slot & 1])", writable=True, weight=6, space=space))


def point_anywhere(scope):
    """A generic pointer, into either of two address spaces."""
    if not targets(scope):
        return None
    first, name = scope.pick(targets(scope)), scope.name("p")
    kind = first.kind
    second = scope.pick([value for value in targets(scope) if value.kind == kind])
    places = ", ".join(f"{value.address_space}, &{value.text}" for value in (first, second))
    made = scope.statement(f"EITHER({kind}, {name}, $bool, {places});", declares=[name])
    is_local = "local" in (first.space, second.space)
    scope.values.append(Value(kind, f"({kind})THROUGH({name})", weight=9, space="local" if is_local else ""))
    store = f"PUT({name}, ${kind});"
    scope.effects += [store] * (not is_local)
    return scope.followed_by_use(block([made, scope.statement(store)]), kind, f"THROUGH({name})")


def span(scope):
    """Two pointers into one array, their difference and their order, and perhaps a loop from one to the other."""
    rng, begin, end = scope.rng, scope.name("p"), scope.name("p")
    depends, made = rng.choice([UNIFORM, UNIFORM, ASSIGNED, ANY]), []
    is_private = not (scope.dimensions and "uints" in scope.growth.parameters) or rng.random() < 0.65
    if is_private:
        kind, array = rng.choice(["uint", "uint", "float", "uchar", "ulong"]), scope.name("a")
        made.append(statements.declare_array(scope, kind, array, 20))
        pointee, start = f"private {kind}", rng.choice([array, f"{array} + $slot"])
    else:
        array = rng.choice(["uints", "floats", "bytes"])
        kind = INPUTS[array]
        pointee, start = f"global const {kind}", f"{array} + min((int)$index, size - 20)"
    text = f"{pointee} *const {begin} = {start}, *const {end} = {begin} + $step;"
    made.append(scope.statement(text, depends=depends, declares=[begin, end]))
    length, depends = f"({end} - {begin})", depends | ASSIGNED
    uses = [f"(uint){length}", f"bits(1.0f / {length})", f"$uint / (uint)({length} + 1)"]
    uses += [f"(uint)((size_t){end} - (size_t){begin})", f"({end} {rng.choice(grammar.COMPARISONS)} {begin} + $slot)"]
    scope.values += [Value("step", f"(int){length}", depends, weight=4), Value("bool", uses[-1], depends, weight=4)]
    scope.values.append(Value("positive", f"(int)({length} + 1)", depends, weight=6))
    scope.values.append(Value(kind, f"{end}[0]", writable=is_private, weight=3))
    if scope.loops < 2 and rng.random() < 0.6:
        made.append(walk_span(scope, pointee, begin, end))
    return scope.followed_by_use(block(made), "uint", f"({rng.choice(uses)})")


SPAN_LOOPS = ["@ = BEGIN; @ != END; @++", "@ = BEGIN; @ < END; @ += 2", "@ = END; @ > BEGIN; @--"]


def walk_span(scope, pointee, begin, end):
    name, kind = scope.name("p"), pointee.split()[-1]
    head = scope.rng.choice(SPAN_LOOPS).replace("@", name).replace("BEGIN", begin).replace("END", end)
    values = [Value(kind, f"(*{name})", writable="const" not in pointee, weight=15)]
    values.append(Value("step", f"(int)({name} - {begin})", weight=6))
    inner = scope.inner(values, exits=exits_inside(scope, name, ("break", "continue"), False), loops=scope.loops + 2)
    body = inner.followed_by_use(grow_block(inner, 1), kind, f"(*{name})")
    return scope.statement(f"for ({pointee} *{head}) {{\n", body, "}", declares=[name])

"""The ways in which a kernel may touch its buffers without a race, and loops that walk them.

Inputs have `size` elements and are only read. Each work-item owns four elements of every output, found from `item`,
its number below `total`. `edge` is exactly width × height × depth, so only a guard on the ids makes it safe.
"""

import grammar
from scope import ANY, ASSIGNED, COLUMN, ROW, UNIFORM, VARYING, Value, with_parts
from signature import INPUTS, OUTPUTS
from statements import effect, exits_inside, grow_block

# size >= max(16, steps) * total + 320
INDICES = [
    *["item"] * 6,
    *["item + $step", "item * 2", "item * 3 + $slot", "item * 4 + $slot", "item * 16 + $step", "item + 40 + bias"],
    *["$step * total + item", "item * rounds + $step", "size - 1 - item", "size - total + item", "total - item"],
    *["(uchar)(item + 251)", "128 + (char)(item + 123)", "(ushort)(item + 65530) % size", "(uchar)(9 - item)"],
    *["(base + (uint)item) >> 24", "(base + (uint)item) % size", "(uint)(base + item) - base", "(base + item) & 255"],
    *["min((int)item + $step, total - 1)", "max((int)item - $step, 0)", "clamp((int)item + bias, 0, total - 1)"],
    *["(item + $step) & 63", "item & ~3", "item ^ 1", "item >> 1", "(item + $step) % total", "abs((int)item - 9)"],
    *["item << 1", "(item << 2) + $slot", "item << $slot", "$bool ? item : item + 1", "item | 16", "-(0 - item)"],
    *["item / divisor", "item % divisor", "item / divisor * (divisor + 1) + item % divisor", "item / 3", "item % 24"],
    *["item / divisor % 5 * total + item % divisor", "item / divisor / 3 + (item >> 4) * (item >> 5) % 16"],
]
UNIFORM_INDICES = [
    "$step",
    "size - 1 - $step",
    "$uint % size",
    "clamp($linear, 0, size - 1)",
    "$bool ? $index : $index",
]
COLUMN_INDICES = ["x", "$step * pitch + x", "clamp((int)x + $slot - 2, 0, pitch - 1)", "x * 4 + $slot"]
ROW_INDICES = ["y", "y * pitch + $step", "y * rounds + $step"]
PLANE_INDICES = [
    "x * rows + y",
    "min((int)y + $slot, rows - 1) * pitch + max((int)x - $slot, 0)",
    "(y + 1) * pitch + x",
]
WILD_INDICES = ["size - $step + (int)item", "(int)item - $step", "size - limit + (int)item", "limit - (int)item"]

LAYOUTS = ["item * 4 + @", "item * 3 + @ % 3", "item", "@ * total + item", "@ * total + item", "total * 4 - 1 - item"]


def input_values(rng, dimensions):
    indices = {VARYING: INDICES + PLANE_INDICES * 3 * (dimensions > 1), UNIFORM: UNIFORM_INDICES}
    indices |= {COLUMN: COLUMN_INDICES, ROW: ROW_INDICES * (dimensions > 1)}
    values = [Value("index", f"({text})", depends) for depends, texts in indices.items() for text in texts]
    values = [Value("index", "item", weight=rng.choice([1, 4])), *rng.sample(values, rng.choice([2, 5, len(values)]))]
    values.append(Value("index", "$step", UNIFORM, weight=0.3))
    values += [Value("wild", f"({text})") for text in WILD_INDICES] + [Value("wild", "$int", UNIFORM)]
    for name, kind in INPUTS.items():
        values += with_parts(Value(kind, f"{name}[$index]", UNIFORM, weight=3 if kind in grammar.SCALARS else 0.7))
        if kind in grammar.SCALARS:
            values.append(Value(kind, f"({kind})((uint)$wild < size ? {name}[$0] : 5)", UNIFORM, weight=0.7))
            values.append(Value(kind, f"({kind})($wild >= 0 && $0 < size ? {name}[$0] : 6)", UNIFORM, weight=0.3))
    for kind, (element, width) in grammar.VECTORS.items():
        for name in (name for name in INPUTS if INPUTS[name] == element):
            values.append(Value(kind, f"vload{width}(item, {name})"))
            values.append(Value(kind, f"vload{width}(0, {name} + min((int)$index, size - {width}))", UNIFORM))
    values.append(Value("uchar", "((global const uchar *)uints)[$index * 4 + $slot]", UNIFORM, weight=0.4))
    values.append(Value("short", "((global const short *)(size_t)(longs + $index))[$slot]", UNIFORM, weight=0.4))
    pair = rng.choice(["ints", "uints"])
    return [*values, Value("int", f"(int)($bool ? ints : (global const int *){pair} + 1)[item]", weight=0.3)]


def narrow_values(rng):
    """Memory for a kernel that touches only bytes and shorts, at regular steps, and so can use narrow lanes."""
    values = [Value("index", f"({text})") for text in INDICES[:9] + ["size - 1 - item", "size - total + item"]]
    values += [Value("index", "$step", UNIFORM), Value("uchar", "bytes[$index]", UNIFORM, weight=9)]
    values += [Value("char", "(char)bytes[$index]", UNIFORM), Value("uchar4", "vload4(item, bytes)")]
    values.append(Value("uchar", "out_bytes[item]", writable=True, weight=3))
    if rng.random() < 0.5:
        values += [Value("short", "shorts[$index]", UNIFORM, weight=5), Value("ushort", "(ushort)shorts[item]")]
        values.append(Value("short", "out_shorts[total + item]", writable=True, weight=3))
    return values


def output_values(rng):
    """The places that a work-item owns, and statements that store to several at once."""
    values, effects = [], []
    for name in dict.fromkeys(["out", *rng.sample(list(OUTPUTS), rng.choice([0, 0, 1, 2]))]):
        kind, layout = OUTPUTS[name], rng.choice(LAYOUTS)
        indices = [layout.replace("@", slot) for slot in ("0", "1", "$slot")]
        for index in indices:
            values += with_parts(Value(kind, f"{name}[{index}]", writable=True, weight=1, space="global"))
        if layout == LAYOUTS[0] and kind in ("uint", "uchar", "float"):
            effects.append(f"vstore4(${kind}4, item, {name});")
        if layout == LAYOUTS[1] and kind == "float":
            effects.append(f"vstore3($float3, item, {name});")
        if layout in LAYOUTS[:2] and kind in grammar.SCALARS:
            effects.append(
                "\n".join(f"{name}[{layout.replace('@', slot)}] = ${kind};" for slot in rng.sample("012", 3))
            )
        if layout == LAYOUTS[0] and kind in ("uint", "uchar"):
            effects += [tangle(rng, name, kind) for _ in range(3)]
        if name == "out":
            effects.append(f"out[{indices[0]}] = atomic_add(&out[{indices[1]}], $uint) + 1;")
    return values, effects


def streaming_outputs(rng):
    """Stores to places that are never read, unless through `twin`."""
    places = {"uint": "out", "float": "out_floats", "uchar": "out_bytes", "short": "out_shorts"}
    effects = [f"{name}[{slot}item] = ${kind};" for kind, name in places.items() for slot in ("", "total + ")]
    reads_twin = rng.random() < 0.6
    effects += ["out[item] = twin[item] * 3 + $uint;", "hash += twin[item];"] * 2 * reads_twin
    return [Value("uint", "twin[item]", weight=9)] * reads_twin, effects


def tangle(rng, name, kind):
    """Loads and stores of neighbouring elements in any order, under two spellings of their addresses."""
    places = [
        rng.choice([f"{name}[item * 4 + {slot}]", f"({name} + item * 4)[{slot}]"]) for slot in rng.choices("0123", k=6)
    ]
    return "\n".join(rng.choice([f"{place} = ${kind};", f"hash = hash * 31 + {place};"]) for place in places)


def atomic_effects(space, counters):
    """Updates of 32 counters whose outcome is the same in any order: each operation has counters of its own."""
    effects = [f"atomic_{name}(&{counters}[$slot]);" for name in ("inc", "dec")]
    for first, names in enumerate([("add", "sub"), ("min",), ("max",), ("or",), ("and",), ("xor",)]):
        effects += [f"atomic_{name}(&{counters}[{first * 4} + $slot], $uint);" for name in names]
    # The squares of each old and new value cancel along the chain, whatever its order.
    chain = f"atomic_xor(&{counters}[28], old * old ^ (old + amount) * (old + amount));\n}}"
    start = f"{{\nconst uint amount = $uint;\nvolatile {space} uint *counter = &{counters}[24 + $slot];\n"
    effects += [start + "const uint old = atomic_add(counter, amount);\n" + chain] * 2
    retry = "uint old, seen = 0;\ndo {\nold = seen;\nseen = atomic_cmpxchg(counter, old, old + amount);\n"
    return [*effects, start + retry + "} while (seen != old);\n" + chain]


def add_atomics(scope):
    effects = atomic_effects("global", "counters")
    scope.effects += effects
    scope.growth.weights[effect] = 6
    scope.growth.first_makers.append(lambda scope: scope.statement(scope.rng.choice(effects)))


GUARDS = ["ID < END", "END > ID", "ID <= END - 1", "!(ID >= END)", "(uint)ID < (uint)END", "ID + 1 <= END"]
GUARDS += ["(long)ID - END < 0", "ID >= 1 && ID < END", "ID > 1 && (int)ID < END - 1", "ID < END && ID != 3"]


def guard(scope):
    """Keeps the ids inside `edge`, by a branch or by returning."""
    if not scope.dimensions:
        return None
    rng, name = scope.rng, scope.name("cell")
    axes = list(zip("xyz", ["width", "height", "depth"], strict=True))[: scope.dimensions]
    tests = [rng.choice(GUARDS[:2] + GUARDS).replace("ID", axis).replace("END", end) for axis, end in axes]
    cell = ["x", "y * width + x", "(z * height + y) * width + x"][scope.dimensions - 1]
    start = f"const {rng.choice(['int', 'uint', 'size_t'])} {name} = {cell};\n"
    places = [Value("uint", f"edge[{name}]", writable=True, weight=12)]
    if any(way.text == "return;" and not way.is_collective for way in scope.exits) and rng.random() < 0.4:
        failures = [rng.choice([f"{axis} >= {end}", f"{end} <= {axis}", f"{axis} > {end} - 1"]) for axis, end in axes]
        scope.values += places
        text = rng.choice([" || ", ") return;\nif ("]).join(failures)
        return scope.statement(f"if ({text}) return;\n{start}", declares=[name])
    body = grow_block(scope.inner(places), 5)
    otherwise = ["} else {\n", grow_block(scope.inner(), 1)] if rng.random() < 0.2 else []
    return scope.statement(f"if ({' && '.join(tests)}) {{\n{start}", body, *otherwise, "}", declares=[name])


# A loop's head round its counter @, and the indices that it makes.
WALKS = [
    ("for (int @ = 0; @ < steps; @++) {", ["@", "@ * total + item", "item * steps + @", "@ * pitch + x"]),
    *[("for (int @ = 0; @ < steps; @++) {", ["y * steps + @", "@ * pitch + x"])] * 3,
    ("for (int @ = 0; @ < steps; @++) {", ["item / divisor * steps + @", "@ * total + item % divisor"]),
    ("for (int @ = bias & 7; @ < steps; @++) {", ["@ * rows + y", "@ * pitch + x"]),
    ("for (size_t @ = 0; @ < steps; @++) {", ["@", "@ * total + item"]),
    ("for (uint @ = 0; @ < steps; @++) {", ["@", "@ * total + item"]),
    ("for (int @ = steps - 1; @ >= 0; @--) {", ["@", "item * steps + @", "item + @"]),
    ("for (int @ = 1; @ < steps; @ += 2) {", ["(@ - 1) * total + item", "@ * total + item", "@"]),
    ("for (size_t @ = item; @ < total * 3 + rounds; @ += total) {", ["@"]),
    ("for (int @ = x; @ < total * 2 + bias; @ += get_global_size(0)) {", ["@"]),
    ("for (uint @ = x + rounds; @ < total + steps; @ += 64) {", ["@", "@ + 1"]),
    ("for (int @ = rounds; @ < steps; @++) {", ["item * steps + @"]),
    ("for (int @ = item * 3; @ < item * 3 + (ints[item] & 7); @++) {", ["@"]),
]


def walk(scope):
    """A long loop over rows or columns that adds into a variable or into memory."""
    value, place = scope.place(["uint", "float", "uchar", "ulong", "float4"])
    if not scope.dimensions or scope.loops > 1 or not value:
        return None
    (head, indices), name = scope.rng.choice(WALKS), scope.name("k")
    values = [Value("index", f"({index})".replace("@", name), ASSIGNED, weight=60) for index in indices]
    exits = exits_inside(scope, name, ("break", "continue"), False)
    inner = scope.inner(values, exits=exits, loops=3)
    buffer = {"uint": "uints", "float": "floats", "uchar": "bytes", "ulong": "longs", "float4": "points"}[value.kind]
    first, second = (f"({value.kind}){buffer}[{index.text}]" for index in (values[-1], scope.pick(values)))
    term = scope.rng.choice([first, f"{first} * {second}", f"{first} * {second}", f"{first} * ${value.kind}"])
    add = inner.statement(place, f" += {term};", depends=ANY, depth=0)
    rest = [grow_block(inner, 2)] if scope.rng.random() < 0.35 else []
    return scope.statement(head.replace("@", name) + "\n", add, "\n", *rest, "}", declares=[name])


def walk_pointer(scope):
    if not scope.dimensions or scope.loops >= 2:
        return None
    name, buffer = scope.name("p"), scope.rng.choice(["bytes", "uints", "floats", "records"])
    kind, stride = INPUTS[buffer], scope.rng.choice(["1", "2", "total"])
    start = f"{buffer} + " + scope.rng.choice(["item", "item", "item % divisor", "item / 3"])
    head = f"for (global const {kind} *{name} = {start}; {name} < {start} + $step * {stride}; "
    exits = exits_inside(scope, name, ("break", "continue"), False)
    inner = scope.inner(with_parts(Value(kind, f"(*{name})", weight=20)), exits=exits, loops=scope.loops + 2)
    pieces = [f"{head}{name} += {stride}) {{\n", grow_block(inner), "}"]
    return scope.statement(*pieces, depends=scope.some_dependence(), depth=0, declares=[name])


def search(scope):
    """A loop that each work-item leaves at its own count, which is read afterwards."""
    if not scope.dimensions or scope.loops >= 2:
        return None
    rng, name = scope.rng, scope.name("s")
    start, test, step = rng.choice([("0", "@ < 15", "@++"), ("$step", "@ > 0", "@--"), ("$slot", "@ < 13", "@ += 3")])
    index = rng.choice(["item + @", "@ * total + item", "@", "item * 16 + @"])
    stop = rng.choice([f"bytes[{index}] < 40", f"ints[{index}] == 2", f"floats[{index}] > $float"])
    heads = [f"while ({test} && !({stop})) {{\n", f"for (;;) {{\nif (!({test}) || {stop}) break;\n"]
    counter = Value("step", name, ANY, weight=8)
    inner = scope.inner([counter], exits=exits_inside(scope, name, ("break",), False), loops=3, is_converged=False)
    inner.exits = [way for way in inner.exits if not way.text.startswith("continue")]
    body = [grow_block(inner, 1)] if rng.random() < 0.4 else []
    head, tail = f"int @ = {start};\n{rng.choice(heads)}", f"{step};\n}}\nhash = hash * 31 + @;"
    made = scope.statement(head.replace("@", name), *body, tail.replace("@", name), depth=0, declares=[name])
    scope.values.append(counter)
    return made


MAKERS = {search: 0.6, guard: 1, walk: 1.5, walk_pointer: 0.4}

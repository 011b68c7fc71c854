"""Grows a whole kernel from a seed, and prints kernels as a program."""

import random
import re
from dataclasses import dataclass, replace

import barriers
import grammar
import memory
import statements
from scope import ASSIGNED, COLUMN, ROW, UNIFORM, Exit, Growth, Scope, Value, with_parts
from tree import Node, block, printed

SCALAR_PARAMETERS = dict.fromkeys(["size", "total", "pitch", "rows", "width", "height", "depth"], "int")
SCALAR_PARAMETERS |= dict.fromkeys(["rounds", "steps", "divisor", "bias", "limit"], "int")
SCALAR_PARAMETERS |= {"base": "uint", "wide": "long", "small": "char", "scale": "float"}
WRITTEN = memory.OUTPUTS | dict.fromkeys(["twin", "edge", "counters", "board", "hashes"], "uint")
PARAMETERS = {name: f"global const {kind} *{name}" for name, kind in memory.INPUTS.items()}
PARAMETERS |= {name: f"global {kind} *{name}" for name, kind in WRITTEN.items()} | {"scratch": "local uint *scratch"}
PARAMETERS |= {name: f"{kind} {name}" for name, kind in SCALAR_PARAMETERS.items()}

EXACT = "#pragma OPENCL FP_CONTRACT OFF"
SHARED_LINES = [EXACT, *grammar.PRELUDE.values()]

GUARDED_IDS = ["@", "@", "@", "(uint)@", "@ + 3", "@ - 5", "@ * 2", "40 - @", "(uchar)@", "(uint)@ + base"]
GUARDED_IDS += ["@ + wide / 2", "wide / 2 + (int)@", "bias - 3 * @"]
ARGUMENT_VALUES = [
    Value("slot", "(rounds & 3)", UNIFORM, weight=0.3),
    *(Value("tiny", name, UNIFORM, weight=0.5) for name in ("width", "total", "bias", "limit", "rounds")),
    *(Value(SCALAR_PARAMETERS[name], name, UNIFORM) for name in ("base", "wide", "small", "scale", "limit")),
    Value("step", "rounds", UNIFORM, weight=2),
    Value("positive", "divisor", UNIFORM, weight=4),
    Value("positive", "pitch", UNIFORM),
    Value("positive", "(int)get_global_size(0)", UNIFORM, weight=0.3),
]


def mentions(text):
    return set(re.findall(r"(?<![.\w])\w+", text))


def needed(definitions, text):
    """Those of `definitions` that `text` needs, in order; each may need earlier ones."""
    kept, words = [], mentions(text)
    for name, definition in reversed(definitions):
        if name in words:
            kept.insert(0, definition + "\n")
            words |= mentions(definition)
    return "".join(kept)


@dataclass(frozen=True)
class Kernel:
    seed: int
    tree: Node  # a block of the helper functions, then the body
    ids: tuple  # the names that the body may use, with their declarations
    dimensions: int
    required_size: list | None
    takes_any_offset: bool
    has_stray_barrier: bool  # undefined in OpenCL, but GPUs and ocl2c let it pass

    @property
    def name(self):
        return f"k{self.seed}"

    def source(self):
        *helpers, body = (child.text() for child in self.tree.children)
        body = needed(self.ids, body) + body
        space = "global" if "board" in mentions(body) else "local"
        functions = [("passed_on", barriers.PASSED_ON.replace("SPACE", space))]
        functions += [(re.search(r"(\w+)\(", helper)[1], helper) for helper in helpers]
        parameters = ", ".join(text for name, text in PARAMETERS.items() if name in mentions(body))
        required = self.required_size and f"__attribute__((reqd_work_group_size{(*self.required_size, 1, 1)[:3]}))\n"
        text = f"{needed(functions, body)}{required or ''}kernel void {self.name}({parameters}) {{\n{body}}}"
        return printed(text.replace("passed_on", self.name + "passed_on"))

    def twin_shift(self):
        """How far into `out` the launch may start `twin`: "0", "1" or "total"."""
        found = re.search(r"`shift(\w+)`", self.tree.text())
        return found[1] if found else "0"


def program(sources):
    text = "\n".join(sources)
    return EXACT + "\n" + needed(list(grammar.PRELUDE.items()), text) + text


def id_declarations(rng, dimensions, takes_any_offset):
    kind = rng.choice(["int", "int", "int", "uint", "uint", "size_t", "long"])
    forms = ["get_global_id(@) - get_global_offset(@)", "get_group_id(@) * get_local_size(@) + get_local_id(@)"]
    form = rng.choice(forms) if takes_any_offset else "get_global_id(@)"
    ids = [(axis, f"const {kind} {axis} = {form.replace('@', str(number))};") for number, axis in enumerate("xyz")]
    items = [["x"], ["y * pitch + x"] * 4 + ["x * rows + y"], ["(z * rows + y) * pitch + x"]][dimensions - 1]
    me = (
        "get_local_id(0)",
        "get_local_id(1) * get_local_size(0)",
        "get_local_id(2) * get_local_size(1) * get_local_size(0)",
    )
    group = "(get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)"
    return [
        *ids,
        ("item", f"const {kind} item = {rng.choice(items)};"),
        ("me", f"const {rng.choice(['int', 'uint', 'size_t'])} me = {' + '.join(me[:dimensions])};"),
        ("members", f"const int members = {' * '.join(f'get_local_size({axis})' for axis in range(dimensions))};"),
        ("group", f"const int group = {group};"),
        ("flag", "local int flag;"),
        ("bins", "local uint bins[32];"),
        ("hash", "uint hash = 0;"),
    ]


def id_values(rng, dimensions, sees_groups):
    ids = {"x": COLUMN, "item": COLUMN if dimensions == 1 else COLUMN | ROW} | dict.fromkeys(
        "yz"[: dimensions - 1], ROW
    )
    ids |= {"me": COLUMN | ROW, "get_local_id(0)": COLUMN, "group": UNIFORM} if sees_groups else {}
    values = [Value("ulong", "(ulong)get_global_id(0)", COLUMN), Value("uint", "(uint)get_global_id(0)", COLUMN)]
    values.append(Value("int", "(int)get_global_id(0)", COLUMN))
    for name, depends in ids.items():
        values += [Value("tiny", f"(int){name}", depends, weight=2), Value("uint", f"(uint){name}", depends)]
        values += [Value("step", f"(int)({name} % 5)", depends, weight=0.4)]
    for name in [*ids, "get_global_id(0)"] * 2:
        side = rng.choice(GUARDED_IDS)
        bound = rng.choice(
            ["limit", "limit", "(uint)limit", "width - 1", "$step", "bias", "wide", "wide / 2 + 9", "base", "small"]
        )
        sides = rng.sample([side.replace("@", name), bound], 2)
        values.append(
            Value("guard", f"({sides[0]} {rng.choice(grammar.COMPARISONS)} {sides[1]})", ids.get(name, COLUMN))
        )
    return [*values, Value("bool", "$guard", COLUMN, weight=8)]


def helper_values(scope, name, is_pure):
    """What a helper function may use beside its parameters: earlier helpers, an id and a buffer."""
    calls = [value for value in scope.values if value.text.startswith(name[:-1])]
    if is_pure:
        return [value for value in calls if "ints)" not in value.text]
    values = [replace(value, text=value.text.replace("ints)", "input)")) for value in calls]
    return [*values, Value("tiny", "(int)(get_global_id(0) & 255)"), Value("int", "input[$step]", ASSIGNED)]


def grow_helper(scope, name):
    """A function, and the value that calls it. One that writes through a pointer is called only as a statement."""
    rng, growth = scope.rng, scope.growth
    form = rng.choice(["pure", "pure", "reads", "writes", "writes"])
    result = rng.choice(["float", "uint", "double"] if form == "pure" else growth.types)
    kinds = {scope.name("arg"): kind for kind in [result, *rng.choices(growth.types, k=rng.randint(0, 2))]}
    values = helper_values(scope, name, form == "pure")
    for parameter, kind in (kinds | {"(*target)": result} if form == "writes" else kinds).items():
        values += with_parts(Value(kind, parameter, ASSIGNED, writable=True, weight=4, is_private=True))
        values += [Value("tiny", f"(int)({parameter} & 63)", ASSIGNED)] * (kind in grammar.BITS)
        values += [Value("tiny", f"(whole({parameter}) & 63)", ASSIGNED)] * (kind in ("float", "double"))
    leaving = "return;" if form == "writes" else f"return ${result};"
    inner = Scope(growth, values, [Exit(leaving)] * 3, depth=1, loops=2)
    body = block(
        [*statements.grow_block(inner, 4).children, *(statements.loop(inner) for _ in range(rng.randint(0, 1)))]
    )
    parameters, arguments = (
        [f"{kind} {parameter}" for parameter, kind in kinds.items()],
        [f"${kind}" for kind in kinds.values()],
    )
    parameters += [f"{result} *target"] * (form == "writes") + ["global const int *input"] * (form != "pure")
    arguments += ["@"] * (form == "writes") + ["ints"] * (form != "pure")
    head = f"{'void' if form == 'writes' else result} {name}({', '.join(parameters)}) {{\n"
    first = next(iter(kinds))
    tail = (
        f"*target = $bool ? *target : {first};\n}}" if form == "writes" else f"return $bool ? {first} : ${result};\n}}"
    )
    call = f"{name}({', '.join(arguments)})"
    value = Value(f"takes {result}", call + ";") if form == "writes" else Value(result, call, weight=15)
    return inner.node("function", head, body, tail, declares=kinds), value


def observations(scope):
    """Statements that fold the kernel's variables into what it stores last."""
    folds = {"float": "bits(@)", "double": "(uint)(bits64(@) % 0xfffffffbu)"}
    folds |= dict.fromkeys(["long", "ulong"], "(uint)(@ ^ @ >> 32)")
    seen = [value for value in scope.values if value.kind in grammar.SCALARS and re.match(r"[vai]_|tile", value.text)]
    seen = [value for value in seen if "$" not in value.text]
    if scope.growth.is_narrow:
        terms = [f"(uchar)({value.text} ^ {value.text} >> 8)" for value in seen]
        return [scope.statement(f"out_bytes[total + item] += {term};") for term in terms]
    terms = [folds.get(value.kind, "(uint)@").replace("@", value.text) for value in seen]
    terms = scope.rng.sample(terms, min(len(terms), 8))
    return [
        *(scope.statement(f"hash = hash * 31 + {term};") for term in terms),
        scope.statement("hashes[item] = hash;"),
    ]


def share_tile(scope, ids):
    """Gives the group its shared array, and returns the statement that fills it."""
    rng = scope.rng
    kind = scope.tile = rng.choice(["uint", "uint", "uint", "float", "uchar", "ulong"])
    forms = [f"local {kind} tile[256];"]
    if kind == "uint":
        forms += ["local uint *const tile = scratch;", "global uint *const tile = board + group * members;"]
    ids.append(("tile", rng.choice(forms) + "\ntile[me] = me * 3;"))
    scope.values.append(Value("index", "(min((int)get_group_id(0), 15) * total + item)", weight=3))
    scope.values.append(Value(kind, "tile[me]", writable=True, weight=4))


def some_weights(rng, has_barriers):
    """Each kernel leaves out some features and favours others, which reaches further than one mix for all."""
    makers = statements.PLAIN | statements.NESTING | memory.MAKERS
    weights = {maker: weight * rng.choice([0, 1, 1, 3]) for maker, weight in makers.items()}
    weights |= {statements.assign: 12, statements.declare: 2}
    return weights | {maker: weight * rng.choice([1, 3]) for maker, weight in barriers.MAKERS.items() if has_barriers}


def general_scope(rng, dimensions, has_barriers):
    types = ["uint", *rng.sample(grammar.SCALARS, 3)]
    types += rng.sample([*grammar.VECTORS, "Record", "Record"], rng.choice([0, 0, 1]))
    growth = Growth(rng, 0, some_weights(rng, has_barriers), types, [1, 2, 4, 7, 10, 14])
    growth.has_stray_barrier = has_barriers and rng.random() < 0.12
    outputs, effects = memory.output_values(rng)
    effects += memory.atomic_effects("global", "counters") * (rng.random() < 0.25)
    values = ARGUMENT_VALUES + id_values(rng, dimensions, has_barriers or rng.random() < 0.15)
    values += memory.input_values(rng, dimensions) + outputs
    return Scope(growth, values, [Exit("return;", has_barriers)], effects, has_barriers, dimensions=dimensions)


def dense_scope(rng, dimensions):
    """For short kernels round long loops, which are cut into strips and run several rows at once."""
    scope = general_scope(rng, dimensions, False)
    scope.growth.weights = {memory.walk: 12, statements.assign: 2, statements.loop: 1, statements.branch: 1}
    scope.growth.types, scope.growth.lengths = ["uint", "float"], [1, 1, 2, 3]
    scope.values = [value for value in scope.values if "?" not in value.text]
    return scope


def streaming_scope(rng, dimensions):
    """For kernels whose work-items may run twice, and whose loads may overtake their stores."""
    scope = general_scope(rng, dimensions, False)
    twin, scope.effects = memory.streaming_outputs(rng)
    scope.values = [value for value in scope.values if not value.writable and "twin" not in value.text] + twin
    scope.growth.weights = {statements.effect: 10, statements.assign: 2, statements.loop: 2, memory.search: 1}
    return scope


def narrow_scope(rng, dimensions):
    weights = {statements.assign: 8, statements.declare: 2, statements.branch: 2, statements.loop: 1}
    guards = [value for value in id_values(rng, dimensions, False) if value.kind in ("guard", "bool")]
    values = ARGUMENT_VALUES + guards + memory.narrow_values(rng)
    growth = Growth(rng, 0, weights, rng.choice([["uchar"], grammar.NARROW]), [2, 4, 7], is_narrow=True)
    return Scope(growth, values, [Exit("return;")], dimensions=dimensions)


def grow_body(scope):
    rng, growth = scope.rng, scope.growth
    body = []
    if not scope.is_converged and not growth.is_narrow and rng.random() < 0.2:
        body.append(memory.guard(scope))
    elif not scope.is_converged and rng.random() < 0.25:
        body.append(scope.statement(rng.choice(["if ($guard) return;", "if (!($guard && $guard)) return;"])))
    if not growth.is_narrow and rng.random() < 0.15:  # costly work on a load that the whole launch shares
        body.append(statements.declare(scope, "uint", "4000000000u / (uints[rounds] | 1)"))
    body += [statements.declare(scope) for _ in range(rng.randint(1, 3))]
    body += [
        statements.declare(scope, value.kind, value.text)
        for value in list(scope.values)
        if re.match(r"k\d+f.*\)$", value.text)
    ]
    if growth.has_stray_barrier:
        scope.exits.append(Exit("return;"))
        body.append(scope.statement("if ($bool) return;"))
    growth.statements_left = rng.choice(growth.lengths)
    body += statements.grow_block(scope, 30).children
    if scope.is_converged and "barrier" not in block(body).text():
        body.append(barriers.exchange(scope))
    return block(body + observations(scope))


def grow_kernel(seed):
    rng = random.Random(seed)
    takes_any_offset = rng.random() < 0.2
    theme = rng.choices(["general", "barriers", "dense", "narrow", "streaming"], [10, 5, 3, 2, 2])[0]
    dimensions = rng.choice([1, 2, 2, 2, 3] if theme == "dense" else [1, 1, 1, 2, 2, 3])
    special = {"dense": dense_scope, "narrow": narrow_scope, "streaming": streaming_scope}.get(theme)
    scope = special(rng, dimensions) if special else general_scope(rng, dimensions, theme == "barriers")
    ids, helpers = id_declarations(rng, dimensions, takes_any_offset), []
    if theme == "barriers":
        share_tile(scope, ids)
    for number in range(0 if special else rng.choice([0, 0, 1, 1, 2])):
        scope.growth.statements_left = 3
        helper, value = grow_helper(scope, f"k{seed}f{number}")
        helpers.append(helper)
        scope.values.append(value)
    tree = block([*helpers, grow_body(scope)])
    required = (
        [rng.choice([4, 16, 24, 32]), rng.choice([1, 4]), 2][:dimensions]
        if theme == "barriers" and rng.random() < 0.2
        else None
    )
    return Kernel(seed, tree, tuple(ids), dimensions, required, takes_any_offset, scope.growth.has_stray_barrier)

"""Random statements in which the work-items of a group meet.

A group shares the array `tile`. A work-item owns `tile[me]`, except between the two barriers of an exchange, where all
may read any element and none may write.
"""

from memory import atomic_effects
from scope import COLUMN, ROW, UNIFORM, VARYING, Value
from statements import BARRIER, exits_inside, grow_block

NEIGHBOURS = ["(me + $step) % members", "members - 1 - me", "$uint % members", "min((int)me + 1, members - 1)"]
NEIGHBOURS += ["me / 2", "me > 0 ? me - 1 : 0", "(me ^ 1) < members ? me ^ 1 : me"]


def share_tile(scope):
    rng = scope.rng
    kind = scope.tile = rng.choice(["uint", "uint", "uint", "float", "uchar", "ulong"])
    forms = [f"local {kind} tile[256];"]
    if kind == "uint" and "scratch" in scope.growth.parameters:
        forms += ["local uint *const tile = scratch;", "global uint *const tile = board + group * members;"]
    form = rng.choice(forms)
    scope.growth.ids.append(("tile", form + "\ntile[me] = me * 3;"))
    scope.values.append(Value("index", "(min((int)get_group_id(0), 15) * total + item)", weight=3))
    scope.values.append(Value(kind, "tile[me]", writable=True, weight=4, space="local" * form.startswith("local")))


def is_own_element(value):
    return value.space == "local" or value.text == "tile[me]"


def only_returns(scope):
    """No jump may skip the barrier that ends a phase."""
    return [way for way in scope.exits if way.text == "return;"]


def lone_barrier(scope):
    return scope.statement(BARRIER) if scope.is_converged else None


def exchange(scope):
    if not (scope.is_converged and scope.tile):
        return None
    name, kind = scope.name("phase"), scope.tile
    shared = [Value(kind, f"tile[{index}]`{name}`", VARYING, weight=3) for index in NEIGHBOURS]
    shared.append(Value(kind, f"tile[$step % members]`{name}`", UNIFORM, weight=9))
    shared.append(Value("bool", f"(tile[0] > tile[members - 1])`{name}`", UNIFORM, weight=20))
    inner = scope.inner(shared, is_converged=True, tile="", exits=only_returns(scope))
    inner.values = [value for value in inner.values if not is_own_element(value)]
    read = f"hash = hash * 31 + {'bits' if kind == 'float' else '(uint)'}({scope.rng.choice(shared[:-1]).text});\n"
    write = scope.statement(f"tile[me] = ${kind};\n")
    return scope.statement(write, BARRIER, inner.statement(read), grow_block(inner), BARRIER, declares=[name])


def tile_product(scope):
    """The inner loop of a tiled matrix product."""
    if not (scope.is_converged and scope.tile) or scope.loops > 1 or scope.dimensions < 2:
        return None
    value, place = scope.place([scope.tile])
    name = scope.name("k")
    term = f"tile[get_local_id(1) * get_local_size(0) + {name}] * tile[{name} * get_local_size(0) + get_local_id(0)]"
    head = f"{BARRIER}for (int {name} = 0; {name} < min(get_local_size(0), get_local_size(1)); {name}++) "
    if not value or is_own_element(value):
        return None
    return scope.statement(head, place, f" += {term};\n{BARRIER}", declares=[name])


def reduce_or_scan(scope):
    if not (scope.is_converged and scope.tile) or scope.loops > 1:
        return None
    name = scope.name("stride")
    forms = [
        f"for (int @ = 128; @ > 0; @ >>= 1) {{\n{BARRIER}"
        "if (me < @ && me + @ < members) tile[me] += tile[me + @];\n}\n",
        f"for (uint @ = 1; @ < members; @ *= 2) {{\n{BARRIER}"
        "if (me % (2 * @) == 0 && me + @ < members) tile[me] += tile[me + @];\n}\n",
        f"for (int @ = 1; @ < members; @ <<= 1) {{\n{BARRIER}{scope.tile} left = me >= @ ? tile[me - @] : 0;\n"
        f"{BARRIER}tile[me] += left;\n}}\n",
    ]
    return scope.statement(scope.rng.choice(forms).replace("@", name) + BARRIER, declares=[name])


def uneven_loop(scope):
    """Some work-items go on for extra rounds, which have no barrier."""
    if not scope.is_converged or scope.loops > 1:
        return None
    name, shared = scope.name("i"), scope.name("shared")
    start = scope.statement(f"const int {shared} = $slot;\n", depends=UNIFORM)
    head = f"for (int {name} = 0; {name} < {shared} + $slot; {name}++) {{\nif ({name} < {shared}) {{\n"
    changes = {"exits": only_returns(scope), "loops": scope.loops + 1}
    together = grow_block(scope.inner([Value("step", name, UNIFORM, weight=8)], is_converged=True, **changes), 2)
    apart = grow_block(scope.inner([Value("step", name, weight=8)], **changes), 2)
    return scope.statement(
        start,
        head + BARRIER,
        together,
        scope.rng.choice(["}\n{\n", "} else {\n"]),
        apart,
        "}\n}",
        declares=[name, shared],
    )


def loop_on_flag(scope):
    """Goes round while any work-item asks for it."""
    if not scope.is_converged or scope.loops > 1 or scope.growth.has_stray_barrier:
        return None
    name = scope.name("i")
    exits = exits_inside(scope, name, ("break", "continue"), True)
    inner = scope.inner([Value("slot", name, UNIFORM, weight=8)], is_converged=True, exits=exits, loops=scope.loops + 1)
    head = f"for (int {name} = 0; {name} < 4; {name}++) {{\n{BARRIER}if (me == 0) flag = 0;\n{BARRIER}"
    vote = f"if ($bool) atomic_or(&flag, 1);\n{BARRIER}if (!flag) break;\n"
    return scope.statement(head, inner.statement(vote), grow_block(inner), "}", declares=[name])


def local_atomics(scope):
    if not scope.is_converged or scope.growth.has_stray_barrier or any("bins" in text for text in scope.effects):
        return None
    name = scope.name("phase")
    effects = [f"{text}`{name}`" for text in atomic_effects("local", "bins")]
    inner = scope.inner(is_converged=True, effects=effects, exits=only_returns(scope))
    each = "for (int bin = me; bin < 32; bin += members) "
    update = inner.statement(scope.rng.choice(effects) + "\n")
    pieces = [f"{each}bins[bin] = bin * 0x1234567u;\n{BARRIER}", update, grow_block(inner), BARRIER]
    return scope.statement(*pieces, each + "hash = hash * 31 + bins[bin];", declares=[name])


def guarded_phase(scope):
    """All that happens between two barriers is under a test of the ids."""
    if not scope.is_converged:
        return None
    head = scope.rng.choice(["if ($guard) {\n", "if ($guard && $guard) {\n", "if (me < $step) {\n", "if (me == 0) {\n"])
    return scope.statement(BARRIER + head, grow_block(scope.inner()), "}\n" + BARRIER, depends=COLUMN | ROW)


def barrier_in_helper(scope):
    if not (scope.is_converged and scope.tile == "uint"):
        return None
    return scope.statement("hash += passed_on(tile, me, (me + $step) % members, $uint);")


PASSED_ON = f"""uint passed_on(SPACE uint *shared, int to, int from, uint value) {{
shared[to] = value;
{BARRIER}value = shared[from];
{BARRIER}return value;
}}"""

WITHOUT_SHARING = {lone_barrier: 2, guarded_phase: 2, uneven_loop: 1}
SHARING = {
    exchange: 5,
    tile_product: 3,
    reduce_or_scan: 1.5,
    loop_on_flag: 0.7,
    local_atomics: 1.2,
    barrier_in_helper: 1,
}

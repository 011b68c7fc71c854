"""Values that are alike throughout a group, whether or not they look it, and control flow that they steer."""

import grammar
from scope import ASSIGNED, UNIFORM, Value
from statements import exits_inside, grow_block, loop, maybe_barrier

DISGUISED = {
    "step": [
        "(int)((get_global_id(@) - get_global_offset(@)) / get_local_size(@) % 8)",
        "(int)((get_global_id(@) - get_local_id(@)) % 7)",
        "(int)(get_local_id(@) / get_local_size(@) + 2)",
    ],
    "bool": [
        "(get_global_id(@) - get_global_offset(@) < $slot * get_local_size(@))",
        "(get_global_id(@) + $slot * get_local_size(@) < get_global_offset(@) + get_global_size(@))",
        "((get_global_id(@) - get_global_offset(@)) / get_local_size(@) == $slot)",
        "(get_local_id(@) + $slot * get_local_size(@) < 2 * get_local_size(@))",
        "(get_local_id(@) < get_local_size(@))",
    ],
}


def add_uniforms(scope):
    rng, growth = scope.rng, scope.growth
    if scope.is_converged:
        for kind, texts in DISGUISED.items():
            texts = [text.replace("@", str(rng.randrange(scope.dimensions))) for text in texts]
            scope.values += [Value(kind, text, UNIFORM, weight=8 if kind == "bool" else 1) for text in texts]
        growth.weights |= {declare_uniform: 2, assign_uniform: 5}
        growth.plain_makers.add(assign_uniform)
        growth.first_makers += [declare_uniform] * (rng.random() < 0.4)
    growth.weights |= {define_in_branch: 4, define_each_round: 2, define_in_loop: 2}
    growth.first_makers += rng.choice(
        [[], [define_in_branch], [define_each_round], [define_each_round], [define_in_loop]]
    )


def declare_uniform(scope):
    """A variable that only the whole group assigns to, so it may decide about barriers."""
    if not scope.is_converged:
        return None
    name = scope.name("v")
    made = scope.statement(f"uint {name} = $uint;", depends=UNIFORM, declares=[name])
    scope.values += [Value("uint", name, UNIFORM, weight=8), Value("shared variable", name)]
    scope.values += [Value("slot", f"(int)({name} & 3)", UNIFORM, weight=3)]
    return made


def assign_uniform(scope):
    variables = [value for value in scope.values if value.kind == "shared variable"]
    if not (scope.is_converged and variables):
        return None
    change = scope.rng.choice([" = $uint;", " += $uint;", "++;", " ^= $tiny;"])
    return scope.statement(scope.pick(variables).text + change, depends=UNIFORM)


def steering(scope, together):
    """A condition; if the group must stay `together`, most often one in disguise."""
    if together and scope.rng.random() < 0.6:
        text = scope.rng.choice(DISGUISED["bool"]).replace("@", str(scope.rng.randrange(scope.dimensions)))
        return scope.node("bool", text, depends=UNIFORM, depth=0)
    return scope.condition(UNIFORM if together else None)


def definition(scope, name, kind):
    """Perhaps some statements and a barrier, and then an assignment, most often of a uniform value."""
    rng = scope.rng
    before = [grow_block(scope, 2)] if rng.random() < 0.3 else []
    depends = UNIFORM if rng.random() < 0.7 else scope.some_dependence()
    value = scope.expression(kind, depends, rng.choice(scope.growth.levels))
    if "uints" in scope.growth.parameters and rng.random() < 0.5:  # unlike arithmetic, a load can't be done again later
        value = scope.node(kind, f"({kind})uints[$index]", depends=depends, depth=0)
    return [*before, maybe_barrier(scope, 0.7), f"{name} = ", value, ";\n", maybe_barrier(scope, 0.15)]


def define_in_branch(scope):
    """A variable without a first value: each arm either assigns to it or leaves."""
    rng, together = scope.rng, scope.is_converged and scope.rng.random() < 0.85
    kind, name = (
        rng.choice([kind for kind in scope.growth.types if kind in grammar.SCALARS] or ["uint"]),
        scope.name("v"),
    )
    exits = [way for way in scope.exits if together or not way.is_collective]
    exits += [way for way in exits if way.text != "return;"]
    arms = [definition(scope.inner(is_converged=together), name, kind)]
    other = scope.inner(is_converged=together)
    if exits and rng.random() < 0.6:
        arms.append([grow_block(other, 1), maybe_barrier(other, 0.2), rng.choice(exits).text + "\n"])
    else:
        arms.append(definition(other, name, kind))
    first, second = rng.sample(arms, 2)
    pieces = [f"{kind} {name};\nif (", steering(scope, together), ") {\n", *first]
    pieces += ["} else {\n", *second, "}\n", maybe_barrier(scope, 0.4)]
    made = scope.statement(*pieces, declares=[name])
    scope.values.append(Value(kind, name, ASSIGNED, weight=8))
    return scope.followed_by_use(made, kind, name)


def define_each_round(scope):
    return loop(scope, define_in_branch)


def define_in_loop(scope):
    """A variable that is read after the loop whose rounds assign to it."""
    if scope.loops > 1:
        return None
    together, name, counter = scope.is_converged and scope.rng.random() < 0.85, scope.name("v"), scope.name("i")
    values = [Value(kind, counter, UNIFORM, weight=8) for kind in ("slot", "step", "tiny")]
    exits = [way for way in scope.exits if not way.text.startswith(("break", "continue"))]
    inner = scope.inner(values, is_converged=together, exits=exits, loops=scope.loops + 1)
    pieces = [
        f"uint {name};\nfor (int {counter} = 0; {counter} < 4; {counter}++) {{\n",
        *definition(inner, name, "uint"),
    ]
    inner.exits = exits_inside(scope, counter, ("break", "continue"), together)
    way = scope.rng.choice([way for way in inner.exits if together or not way.is_collective])
    pieces += ["if (", steering(inner, together), f") {way.text}\n", grow_block(inner, 2), "}\n"]
    made = scope.statement(*pieces, declares=[name, counter])
    scope.values.append(Value("uint", name, ASSIGNED, weight=8))
    return scope.followed_by_use(made, "uint", name)

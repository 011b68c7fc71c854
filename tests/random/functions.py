"""Random helper functions."""

from dataclasses import replace

import grammar
import statements
from scope import ASSIGNED, Exit, Scope, Value, with_parts
from tree import block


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
        values += with_parts(Value(kind, parameter, ASSIGNED, writable=True, weight=4, space="private"))
        values += [Value("tiny", f"(int)({parameter} & 63)", ASSIGNED)] * (kind in grammar.BITS)
        values += [Value("tiny", f"(whole({parameter}) & 63)", ASSIGNED)] * (kind in ("float", "double"))
    leaving = "return;" if form == "writes" else f"return ${result};"
    makers = statements.PLAIN | statements.NESTING
    growth = replace(growth, weights={maker: weight for maker, weight in growth.weights.items() if maker in makers})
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

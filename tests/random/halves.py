"""Arithmetic on halves. The references lack it, and round floats by hand after each operation."""

from scope import Value


def add_halves(scope):
    if scope.growth.has_version_2:
        scope.growth.weights |= {declare_half: 3, assign_half: 6}
        scope.growth.first_makers.append(declare_half)
        scope.values += [Value("float", "(float)$HALF", weight=3), Value("bool", "($HALF < $HALF)")]


def declare_half(scope):
    name = scope.name("h")
    made = scope.statement(f"HALF {name} = $HALF;\n", declares=[name], depth=2)
    scope.values.append(Value("HALF", name, weight=3))
    return scope.followed_by_use(made, "float", name)


def assign_half(scope):
    names = [value.text for value in scope.values if value.kind == "HALF"]
    if not names:
        return None
    name = scope.rng.choice(names)
    return scope.followed_by_use(scope.statement(f"{name} = $HALF;\n", depth=2), "float", name)

"""Integers made from clamped floats, and tests of them near the ends of their ranges."""

import grammar
from scope import ASSIGNED, Value

CLAMPS = ["fmin(fmax(@, LOW), HIGH)", "fmax(fmin(@, HIGH), LOW)", "clamp(fmax(@, -1e30f), LOW, HIGH)"]
CLAMPS += ["min(max(fmax(@, -1e30f), LOW), HIGH)"]
CONVERSIONS = ["(int)", "(int)", "(int)", "(long)", "convert_int", "convert_int_rte", "convert_int_rtp"]
CONVERSIONS += ["convert_int_rtn", "convert_uchar_sat", "convert_short_sat_rte"]
USES = ["min(@, EDGE)", "max(@, EDGE)", "clamp(@, EDGE - 9, EDGE)", "@ ORDER EDGE", "(@ ORDER EDGE ? 5 : @)"] * 2
USES += ["(uchar)@", "(char)@", "(ushort)@", "(short)@", "@ & 255", "@ >> 4", "@ / 3", "@ % 64", "abs(@)"]


def add_ranges(scope):
    scope.growth.weights[declare_rounded] = 6
    scope.growth.first_makers.append(declare_rounded)


def literal(number, kind):
    return f"({float(number)!r}{'f' * (kind == 'float')})"


def changed(rng, kind, text, low, high):
    """One more operation on `text`, and the range that it would have if nothing were rounded."""
    form = rng.choice(["add", "scale", "scale", *["round by adding"] * 4, "round"])
    if form == "add":
        amount = rng.choice([0.5, -0.5, 1, 0.999, -128, 3.25])
        return f"({text} + {literal(amount, kind)})", low + amount, high + amount
    if form == "scale":
        factor = rng.choice([0.1, 0.5, 2, 3, 15.9, -1, -2.5, *[255, 256] * (max(-low, high) <= 300)])
        return f"({text} * {literal(factor, kind)})", *sorted([low * factor, high * factor])
    if form == "round":
        return f"{rng.choice(['rint', 'floor', 'ceil', 'round', 'trunc'])}({text})", low, high
    large = rng.choice([1, 1.5, -1.5]) * 2.0 ** (
        {"float": 23, "double": 52}[kind] + rng.choice([-1, 0, 1, 2, 3, 4, 4, 5, 5, 6])
    )
    back = rng.choice([f"- {literal(large, kind)}", *[f"+ {literal(-large, kind)}"] * 2])
    return f"(({text} + {literal(large, kind)}) {back})", low, high


def declare_rounded(scope):
    rng, name = scope.rng, scope.name("c")
    kind = rng.choice(["float"] * 5 + ["double"])
    high = rng.choice([1, 7.5, 127, 255, 256, 32767, rng.randint(240, 255), *rng.sample(range(2, 130), 4)])
    low = rng.choice([0, 0, -high, -1, high / 2])
    text = rng.choice(CLAMPS).replace("LOW", literal(low, kind)).replace("HIGH", literal(high, kind))
    source = f"{kind}s[item]" if "floats" in scope.growth.parameters and scope.dimensions else f"({kind})$linear"
    text = text.replace("@", rng.choice([source, source, "$" + kind])).replace("-1e30f", literal(-1e30, kind))
    for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 3])):
        text, low, high = changed(rng, kind, text, low, high)
    uses = []
    for use in rng.choices(USES, k=3):
        edge = int(rng.choice([low, high, high])) + rng.choice([-1, 1, 1]) * rng.choice([0, 1, 1, 2, 2, 3, 5])
        uses.append(
            use.replace("@", name).replace("EDGE", f"({edge})").replace("ORDER", rng.choice(grammar.COMPARISONS))
        )
    made = scope.statement(f"const int {name} = {rng.choice(CONVERSIONS)}({text});\n", declares=[name])
    scope.values += [Value("int", f"(int)({use})", ASSIGNED, weight=3) for use in uses]
    return scope.followed_by_use(made, "int", *(f"({use})" for use in uses))

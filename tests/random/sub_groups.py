"""Sub-group functions. The references lack them, and walk over what each work-item offers in local memory."""

from scope import Value
from statements import BARRIER

# A call on `mine`, and for the references its first value and what each `other` lane's `theirs` does to that.
FOLDS = {"add": ("0", "@ + theirs"), "min": ("~0u", "min(@, theirs)"), "max": ("0", "max(@, theirs)")}
MORE_FOLDS = {"mul": ("1", "@ * theirs"), "and": ("~0u", "@ & theirs"), "xor": ("0", "@ ^ theirs")}
REACHES = {"reduce": "true", "scan_inclusive": "other <= lane", "scan_exclusive": "other < lane"}


def folds(prefix, operations):
    return [
        (f"{prefix}{kind}_{name}(mine)", first, f"{reach} ? {step} : @")
        for kind, reach in REACHES.items()
        for name, (first, step) in operations.items()
    ]


OF_ALL = folds("sub_group_", FOLDS) + 2 * [
    ("sub_group_shuffle(mine, mine % get_sub_group_size())", "0", "other == mine % present ? theirs : @"),
    ("sub_group_broadcast(mine, 5 % get_sub_group_size())", "0", "other == 5 % present ? theirs : @"),
    ("sub_group_any(mine % 16 == 0) != 0", "0", "@ || theirs % 16 == 0"),
    ("sub_group_all(mine % 16) != 0", "1", "@ && theirs % 16"),
]
OF_SOME = folds("sub_group_non_uniform_", FOLDS | MORE_FOLDS) + 3 * [
    ("sub_group_ballot(mine & 1).x", "0", "other < 32 ? @ | (theirs & 1) << other : @"),
    ("sub_group_elect() != 0", "1", "@ && other >= lane"),
    ("sub_group_clustered_reduce_add(mine, 4)", "0", "other / 4 == lane / 4 ? @ + theirs : @"),
]

BOTH_FORMS = f"""#if __OPENCL_C_VERSION__ >= 200
if (takes_part) @ = CALL;
#else
const uint lane = place_in_group() % SIZE, start = place_in_group() - lane, present = min(SIZEu, members - start);
offers[start + lane] = takes_part ? mine : -1l;
{BARRIER}if (takes_part) @ = FIRST;
for (uint other = 0; other < present; other++) {{
const uint theirs = offers[start + other];
if (takes_part && offers[start + other] >= 0) @ = STEP;
}}
{BARRIER}#endif
"""


def add_sub_groups(scope):
    growth = scope.growth
    if growth.has_version_2 and scope.is_converged and not growth.has_stray_barrier:
        growth.demands["sub_group_size"] = scope.rng.choice([4, 8, 16, 32, 64])
        growth.ids.append(("offers", "local long offers[256];"))
        growth.weights[sub_group_call] = 8
        growth.first_makers.append(sub_group_call)


def sub_group_call(scope):
    if not scope.is_converged:
        return None
    name, (calls, condition) = scope.name("s"), scope.rng.choice([(OF_ALL, "true"), (OF_SOME, "$bool")])
    call, first, step = scope.rng.choice(calls)
    text = BOTH_FORMS.replace("CALL", call).replace("FIRST", first).replace("STEP", step)
    text = text.replace("SIZE", str(scope.growth.demands["sub_group_size"])).replace("@", name)
    head = f"uint {name} = 7;\n{{\nconst bool takes_part = {condition};\nconst uint mine = $uint + me;\n"
    made = scope.statement(head, text, "}\n", declares=[name])
    scope.values.append(Value("uint", name, weight=3))
    return scope.followed_by_use(made, "uint", name)

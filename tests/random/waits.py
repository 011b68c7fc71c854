"""Work-items that wait for each other, with a result that is the same in any order.

A work-item waits for the holder of a lock, or for one whose ids are no greater than its own in any dimension. Nothing
leaves or meets at a barrier while another may be waiting for it. Launches are small, since on a busy machine each
hand-over between threads may take a time slice.
"""

import memory
import shapes
from statements import BARRIER, grow_block
from tree import block

# An attempt that is true if it takes the lock @, and the release.
LOCKS = [
    ("atomic_xchg(@, 1) == 0", "atomic_xchg(@, 0);"),
    ("atomic_cmpxchg(@, 0, 1) == 0", "atomic_cmpxchg(@, 1, 0);"),
    ("!(atomic_or(@, 1) & 1)", "atomic_and(@, 0);"),
    ("atomic_max(@, 1) == 0", "atomic_min(@, 0);"),
    ("atomic_or(@, 1) == 0", "atomic_xor(@, 1);"),
    ("*@ == 0 && atomic_xchg(@, 1) == 0", "*@ = 0;"),
    ("atomic_inc(@) == 0", "atomic_xchg(@, 0);"),
    ("atomic_sub(@, 1) == 0", "atomic_and(@, 0);"),
]
PEEKS = ["*@", "*@", "atomic_or(@, 0)", "atomic_add(@, 0)", "atomic_max(@, 0)", "atomic_cmpxchg(@, 0, 0)"]
POSTS = ["*@ = VALUE;", "atomic_xchg(@, VALUE);", "atomic_max(@, VALUE);"]
FENCE = "mem_fence(CLK_GLOBAL_MEM_FENCE);\n"
MOST_RELAYS = 4


def add_locks(scope):
    scope.growth.demands["has_few_items"] = True
    scope.growth.weights |= {lock: 4, swap_until_unchanged: 2, memory.walk: 2}
    scope.growth.first_makers += scope.rng.choice([[lock], [lock], [swap_until_unchanged], []])


def add_relays(scope):
    scope.growth.demands["has_few_items"] = True
    scope.exits.clear()
    scope.growth.weights |= {relay: 2, memory.walk: 2}
    scope.growth.first_makers.append(relay)


def meanwhile(scope):
    """Work that keeps others waiting."""
    inner = scope.inner(exits=[], is_awaited=True)
    work = scope.rng.choice([memory.walk, memory.walk, grow_block, lambda _: None])(inner)
    return block([work] if work else [])


def lock(scope):
    """`locks` holds four locks, four sums that they protect, and a ticket lock's two counters and sum."""
    if scope.is_awaited or scope.loops > 1 or not scope.dimensions:
        return None
    rng, name, done = scope.rng, scope.name("lock"), scope.name("done")
    if not scope.loops and rng.random() < 0.15:
        head = f"volatile global uint *{name} = &locks[8];\nconst uint {done} = atomic_inc(&locks[9]);\n"
        head += f"while ({rng.choice(PEEKS)} != {done}) {{}}\n{{\n"
        release, tail = "atomic_inc(@);", "\n}"
    else:
        attempt, release = scope.growth.choices.setdefault("lock", rng.choice(LOCKS))
        head, tail = rng.choice(
            [
                (f"while (!({attempt})) {{}}\n{{\n", "\n}"),
                (f"{done}:\nif (!({attempt})) goto {done};\n{{\n", "\n}"),
                (f"for (bool {done} = false; !{done};) {{\nif ({attempt}) {{\n", f"\n{done} = true;\n}}\n}}"),
                (f"for (;;) {{\nif ({attempt}) {{\n", "\nbreak;\n}\n}"),
            ]
        )
        head = f"volatile global uint *{name} = &locks[{rng.choice(['0', '$slot'])}];\n{head}"
    pieces = [
        head.replace("@", name),
        meanwhile(scope),
        f"{name}[4] += $uint;\n{FENCE}{release.replace('@', name)}{tail}",
    ]
    return scope.statement(*pieces, declares=[name, done])


def swap_until_unchanged(scope):
    if scope.loops > 1 or not scope.dimensions:
        return None
    target, amount, old = scope.name("p"), scope.name("c"), scope.name("old")
    number, update = scope.rng.choice(list(enumerate(["OLD + BY", "OLD * (BY | 1)", "max(OLD, BY)"])))
    swap = f"atomic_cmpxchg({target}, {old}, {update.replace('OLD', old).replace('BY', amount)})"
    start = f"volatile global uint *{target} = &locks[{16 + 4 * number} + $slot];\nconst uint {amount} = $uint;\n"
    start += f"atomic_cmpxchg({target}, 0, 1);\n" * ("*" in update)
    loops = [f"uint {old};\ndo {{\n{old} = *{target};\n}} while ({swap} != {old});"]
    loops.append(f"for (uint {old} = 0; {swap} != {old};) {old} = *{target};")
    return scope.statement(start + scope.rng.choice(loops), declares=[target, amount, old])


def earlier_flag(scope, name):
    """Points `name` at the work-item's flag. Also gives a test that it has a forerunner, and how far back that is."""
    rng, axis = scope.rng, scope.rng.randrange(min(scope.dimensions, 2))
    if scope.is_converged and rng.random() < 0.5:
        start = f"{BARRIER}volatile local uint *{name} = &batons[me];\n*{name} = 0;\n{BARRIER}"
        return start, f"get_local_id({axis}) > 0", ["1", "get_local_size(0)"][axis]
    number = scope.growth.choices["relays"] = scope.growth.choices.get("relays", -1) + 1
    start = f"volatile global uint *{name} = &flags[{number} * total + {shapes.row_major(scope.dimensions)}];\n"
    distance = rng.choice(["1", "1", "1", "3", "16", f"get_local_size({axis})"])
    return start, f"get_global_id({axis}) - get_global_offset({axis}) >= {distance}", distance + " * pitch" * axis


def relay(scope):
    """Each work-item waits for an earlier one's flag, and sets its own."""
    if scope.depth or scope.growth.choices.get("relays") == MOST_RELAYS - 1:
        return None
    rng, name, seen, counter = scope.rng, scope.name("flag"), scope.name("seen"), scope.name("k")
    start, has_forerunner, distance = earlier_flag(scope, name)
    is_modern = scope.growth.has_version_2 and "global uint" in start
    peek = rng.choice(PEEKS + ["ACQUIRED(@)"] * 3 * is_modern).replace("@", f"({name} - {distance})")
    post = rng.choice(POSTS + ["RELEASE(@, VALUE);"] * 2 * is_modern).replace("@", name) + "\n"
    if rng.random() < 0.25:  # a pipeline: round by round, down a column
        head = f"for (int {counter} = 0; {counter} < steps; {counter}++) {{\n"
        wait = f"while ({has_forerunner} && {peek} <= {counter}) {{}}\n"
        work = f"hash = hash * 3 + uints[{counter} * total + item];\n"
        text = start + head + wait + work + post.replace("VALUE", f"{counter} + 1") + "}"
        return scope.statement(text, declares=[name, counter])
    wait = f"if ({has_forerunner}) {{\nuint {seen};\nwhile (!({seen} = {peek})) {{}}\nhash += {seen};\n}}\n"
    post = post.replace("VALUE", "hash + $uint | 1")
    first, last = (wait, post) if rng.random() < 0.75 else (post, wait)
    return scope.statement(start + first, meanwhile(scope), last, declares=[name, seen])

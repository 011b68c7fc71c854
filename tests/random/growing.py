"""Grows a whole kernel from a seed.

The seed picks a theme, a few features and a size. Faults show best in a small kernel that does much of one thing, so
most kernels are short and leave out most of the grammar.
"""

import random
import re

import aliases
import barriers
import grammar
import halves
import memory
import pointers
import ragged
import ranges
import shapes
import signature
import statements
import sub_groups
import themes
import uniforms
import waits
from functions import grow_helper
from kernels import Kernel
from scope import Exit
from tree import block

# A feature adds values, effects and makers to a scope. These suit a kernel without buffers of its own to write.
PRIVATE_FEATURES = {statements.add_arrays: 3, pointers.add_pointers: 3, ranges.add_ranges: 2, uniforms.add_uniforms: 1}
FEATURES = PRIVATE_FEATURES | {aliases.add_twins: 3, aliases.add_columns: 2, ragged.add_ragged: 1.5}
FEATURES |= {memory.add_atomics: 1, waits.add_locks: 1, waits.add_relays: 1}
FEATURES |= {halves.add_halves: 3, sub_groups.add_sub_groups: 6}


def add_features(scope, features):
    rng = scope.rng
    chosen = rng.choices(list(features), list(features.values()), k=rng.choice([0] * 6 + [1] * 11 + [2, 2, 3]))
    for add in dict.fromkeys(chosen):
        add(scope)


def observations(scope):
    """Statements that fold the kernel's variables into `hash`."""
    folds = {"float": "bits(@)", "double": "(uint)(bits64(@) % 0xfffffffbu)"}
    folds |= dict.fromkeys(["long", "ulong"], "(uint)(@ ^ @ >> 32)")
    seen = [value for value in scope.values if value.kind in grammar.SCALARS and re.match(r"[vai]_|tile", value.text)]
    seen = [value for value in seen if "$" not in value.text]
    if scope.growth.is_narrow:
        terms = [f"(uchar)({value.text} ^ {value.text} >> 8)" for value in seen]
        return [scope.statement(f"out_bytes[total + item] += {term};") for term in terms]
    terms = [folds.get(value.kind, "(uint)@").replace("@", value.text) for value in seen]
    return [scope.statement(f"hash = hash * 31 + {term};") for term in scope.rng.sample(terms, min(len(terms), 8))]


def ending(scope, shape):
    made = observations(scope)
    if scope.growth.is_narrow:
        return made
    made.append(scope.statement(scope.growth.last_statement))
    guard = shapes.spare_guard(scope.rng, shape)
    outside = scope.rng.choice([0, len(made) - 1])
    return [*made[:outside], scope.statement(f"if ({guard}) {{\n", block(made[outside:]), "}")] if guard else made


def opening(scope):
    rng, growth, made = scope.rng, scope.growth, []
    may_return = Exit("return;") in scope.exits
    if may_return and memory.guard in growth.weights and rng.random() < 0.15:
        made.append(memory.guard(scope))
    elif may_return and rng.random() < 0.15:
        made.append(scope.statement(rng.choice(["if ($guard) return;", "if (!($guard && $guard)) return;"])))
    if not growth.is_narrow and "uints" in growth.parameters and rng.random() < 0.06:
        made.append(statements.declare(scope, "uint", "4000000000u / (uints[rounds] | 1)"))  # worth hoisting
    made += [statements.declare(scope) for _ in range(rng.choice([1, 1, 1, 2]))]
    calls = [value for value in scope.values if re.match(r"k\d+f.*\)$", value.text)]
    made += [statements.declare(scope, call.kind, call.text) for call in calls]
    if growth.has_stray_barrier and scope.exits:
        scope.exits.append(Exit("return;"))
        made.append(scope.statement("if ($bool) return;"))
    return made


def grow_body(scope, shape):
    growth, body = scope.growth, opening(scope)
    for maker in growth.first_makers:
        growth.statements_left = scope.rng.choice([0, 0, 1])
        body += filter(None, [maker(scope)])
    growth.statements_left = max(0, scope.rng.choice(growth.lengths) - len(growth.first_makers) // 2)
    body += statements.grow_block(scope, 30).children
    if scope.is_converged and "barrier" not in block(body).text():
        body.append(barriers.exchange(scope) or barriers.lone_barrier(scope))
    return block(body + ending(scope, shape))


def grow_kernel(seed):
    """Only an odd seed's kernel may need OpenCL C 2.0."""
    rng = random.Random(seed)
    theme = rng.choices(list(themes.THEMES), list(themes.THEMES.values()))[0]
    scope, shape = theme(rng)
    growth, helpers = scope.growth, []
    growth.has_version_2 = seed % 2 == 1
    growth.ids[:0] = shapes.id_declarations(rng, shape)
    if theme in themes.BUFFERLESS:
        add_features(scope, PRIVATE_FEATURES)
    elif theme is themes.columns:
        aliases.add_columns(scope)
    elif theme in themes.OPEN:
        add_features(scope, FEATURES)
        for number in range(rng.choice([0] * 14 + [1, 1, 2])):
            growth.statements_left = rng.choice([1, 3])
            helper, value = grow_helper(scope, f"k{seed}f{number}")
            helpers.append(helper)
            scope.values.append(value)
    tree = block([*helpers, grow_body(scope, shape)])
    constants = [(name, text) for name, text in themes.CONSTANTS.items() if name not in growth.parameters]
    parameters = {name: growth.parameters[name] for name in signature.DECLARATIONS if name in growth.parameters}
    return Kernel(seed, tree, (*constants, *growth.ids), parameters, shape, growth.demands)

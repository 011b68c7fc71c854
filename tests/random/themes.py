"""The kinds of kernel. A theme gives the outermost scope, and the shape of range that it is for."""

import barriers
import grammar
import memory
import shapes
import signature
import statements
import uniforms
from scope import UNIFORM, Exit, Growth, Scope, Value

ARGUMENT_VALUES = [
    Value("slot", "(rounds & 3)", UNIFORM, weight=0.3),
    *(Value("tiny", name, UNIFORM, weight=0.5) for name in ("width", "total", "bias", "limit", "rounds")),
    *(Value(signature.SCALARS[name], name, UNIFORM) for name in ("base", "wide", "small", "scale", "limit")),
    Value("step", "rounds", UNIFORM, weight=2),
    Value("positive", "divisor", UNIFORM, weight=4),
    Value("positive", "pitch", UNIFORM),
    Value("positive", "(int)get_global_size(0)", UNIFORM, weight=0.3),
]

# What stands for the numbers in a kernel without parameters.
CONSTANTS = {"pitch": "get_global_size(0)", "rows": "get_global_size(1)", "total": "pitch * rows * get_global_size(2)"}
CONSTANTS |= {"width": "pitch - 1", "rounds": "get_work_dim() + 2", "divisor": 7, "bias": -3, "limit": "total / 2"}
CONSTANTS |= {"base": "0xfffffffdu", "wide": 19, "small": -9, "scale": "-2.5f"}
CONSTANTS = {name: f"const {signature.SCALARS[name]} {name} = {value};" for name, value in CONSTANTS.items()}


def some_dimensions(rng):
    return rng.choice([1, 1, 1, 2, 2, 3])


def some_weights(rng, makers):
    return {maker: weight * rng.choice([0, 0, 1, 3]) for maker, weight in makers.items()}


def new_growth(rng, weights, types, lengths):
    parameters = {name: text for name, text in signature.DECLARATIONS.items() if name != "shelf"}
    for name in [*signature.INPUTS, "hashes"] * (rng.random() < 0.15):
        parameters[name] = parameters[name].replace("*", "*restrict ")
    return Growth(rng, weights, types, lengths, rng.choice([[0], [0, 0, 1], [0, 0, 1], [0, 1, 1, 2]]), parameters)


def private_scope(rng, shape, has_barriers):
    """A scope that knows no buffer."""
    types = ["uint", *rng.sample(grammar.SCALARS, rng.choice([0, 1, 1, 3]))]
    types += rng.sample([*grammar.VECTORS, "Record", "Record"], rng.random() < 0.15)
    weights = some_weights(rng, statements.PLAIN | statements.NESTING) | {statements.assign: 8, statements.declare: 1}
    growth = new_growth(rng, weights, types, [1] * 12 + [2] * 9 + [3] * 5 + [4, 4, 7, 12])
    values = ARGUMENT_VALUES + shapes.id_values(rng, shape.dimensions, has_barriers or rng.random() < 0.15)
    scope = Scope(growth, values, [Exit("return;", has_barriers)], [], has_barriers, dimensions=shape.dimensions)
    if has_barriers:
        growth.has_stray_barrier = rng.random() < 0.12
        growth.weights |= some_weights(rng, barriers.WITHOUT_SHARING) | {barriers.lone_barrier: rng.choice([2, 8])}
        if rng.random() < 0.6:
            uniforms.add_uniforms(scope)
    return scope


def buffer_scope(rng, shape, has_barriers):
    scope = private_scope(rng, shape, has_barriers)
    scope.growth.weights |= some_weights(rng, memory.MAKERS)
    outputs, scope.effects = memory.output_values(rng)
    scope.values += memory.input_values(rng, shape.dimensions) + outputs
    return scope


def plain(rng):
    shape = shapes.random_shape(rng, some_dimensions(rng))
    return buffer_scope(rng, shape, False), shape


def meeting(rng):
    """The work-items of a group meet at barriers, and share memory."""
    shape = shapes.random_shape(rng, some_dimensions(rng), has_barriers=True)
    scope = buffer_scope(rng, shape, True)
    barriers.share_tile(scope)
    scope.growth.weights |= some_weights(rng, barriers.SHARING)
    return scope, shape


def spare_dimensions(rng):
    """The range has dimensions whose ids the kernel uses in its last guard, or not at all."""
    dimensions, spare = rng.choice([(1, 1), (1, 1), (1, 2), (2, 1)])
    has_barriers = rng.random() < 0.75
    shape = shapes.random_shape(rng, dimensions, spare, has_barriers=has_barriers)
    scope = private_scope(rng, shape, has_barriers)
    scope.values += memory.input_values(rng, dimensions)
    if rng.random() < 0.3:
        scope.growth.last_statement = "atomic_add(&hashes[item], hash);"
        scope.growth.has_stray_barrier = False
    if rng.random() < 0.6:
        statements.add_arrays(scope)
    return scope, shape


def no_parameters(rng):
    has_barriers = rng.random() < 0.8
    shape = shapes.random_shape(rng, some_dimensions(rng), is_relative=True, has_barriers=has_barriers)
    scope = private_scope(rng, shape, has_barriers)
    scope.growth.parameters = {}
    scope.growth.last_statement = 'printf("%d %u\\n", (int)item, hash);'
    scope.growth.weights[statements.leave] = 6
    if has_barriers and rng.random() < 0.4:
        barriers.share_tile(scope)
        scope.growth.weights |= some_weights(rng, barriers.SHARING)
    return scope, shape


def dense(rng):
    """Short kernels round long loops, which are cut into strips and run several rows at once."""
    shape = shapes.random_shape(rng, rng.choice([1, 2, 2, 2, 3]))
    scope = buffer_scope(rng, shape, False)
    scope.growth.weights = {memory.walk: 12, statements.assign: 2, statements.loop: 1, statements.branch: 1}
    scope.growth.types, scope.growth.lengths = ["uint", "float"], [1, 1, 1, 2, 3]
    scope.values = [value for value in scope.values if "?" not in value.text]
    return scope, shape


def columns(rng):
    """Long loops that read what their earlier rounds wrote."""
    is_flat = rng.random() < 0.5
    shape = shapes.random_shape(rng, rng.choice([2, 2, 3]) if is_flat else some_dimensions(rng), is_flat=is_flat)
    scope = buffer_scope(rng, shape, False)
    scope.growth.weights = {memory.walk: 1, statements.assign: 6, statements.branch: 1}
    scope.growth.types, scope.growth.lengths = ["uint"], [0, 0, 1, 2]
    if is_flat:
        scope.growth.last_statement = f"hashes[{shapes.row_major(shape.dimensions)}] = hash;"
    return scope, shape


def streaming(rng):
    """Kernels whose work-items may run twice, and whose loads may overtake their stores."""
    shape = shapes.random_shape(rng, some_dimensions(rng))
    scope = buffer_scope(rng, shape, False)
    twin, scope.effects = memory.streaming_outputs(rng)
    scope.values = [value for value in scope.values if not value.writable] + twin
    scope.growth.weights = {statements.effect: 10, statements.assign: 2, statements.loop: 2, memory.search: 1}
    return scope, shape


def narrow(rng):
    shape = shapes.random_shape(rng, some_dimensions(rng))
    weights = {statements.assign: 8, statements.declare: 2, statements.branch: 2, statements.loop: 1}
    guards = [value for value in shapes.id_values(rng, shape.dimensions, False) if value.kind in ("guard", "bool")]
    growth = new_growth(rng, weights, rng.choice([["uchar"], grammar.NARROW]), [1, 2, 2, 4, 7])
    growth.is_narrow, growth.levels = True, [0, 1, 1, 2]
    values = ARGUMENT_VALUES + guards + memory.narrow_values(rng)
    return Scope(growth, values, [Exit("return;")], dimensions=shape.dimensions), shape


THEMES = {plain: 44, meeting: 18, spare_dimensions: 8, no_parameters: 3, dense: 7, columns: 7, streaming: 6, narrow: 7}
OPEN = (plain, meeting)  # to any feature
BUFFERLESS = (spare_dimensions, no_parameters)  # they write no buffer before their last statement

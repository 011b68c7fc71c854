/* Barriers, fences, copies by a whole group, and questions about address spaces. */
#include "frontend/builtins.h"

#include "ir/constant.h"

#include <ocl2c/kernel.h>

enum { LOCAL_FENCE = 1, GLOBAL_FENCE = 2 };

Value lower_barrier(const Call *call)
{
    build_node(call->builder, OP_BARRIER, VOID, 0, NULL);
    return void_value();
}

/* One thread runs a whole group, so its local memory needs no fence. */
Value lower_fence(const Call *call)
{
    if (!is_constant(scalar_argument(call, 0), LOCAL_FENCE))
        build_node(call->builder, OP_FENCE, VOID, 0, NULL);
    return void_value();
}

static Value copied_element(const Call *call, int argument, Node *index)
{
    Value element = pointee(&call->arguments[argument]);
    bool is_strided = call->count == 5 && element.space != SPACE_LOCAL;
    if (is_strided)
        index = build_binary(call->builder, OP_MUL, index, scalar_argument(call, 3));
    /* The specification has vectors of three copied as vectors of four. */
    element.type = vector_type(element.type->scalar, (int)element.type->bytes / scalar_bytes(element.type->scalar));
    element.address = build_offset(call->builder, element.address, index, element.type->bytes);
    return element;
}

/* The work-items share the copy, and waiting for it is a barrier. */
Value lower_async_copy(const Call *call)
{
    Node *first = build_linear_local_id(call->builder), *step = build_volume(call->builder, QUERY_LOCAL_SIZE);
    CountedLoop loop = open_counted_loop(call->lowering, first, scalar_argument(call, 2), step);
    Value source = copied_element(call, 1, loop.index), target = copied_element(call, 0, loop.index);
    store(call->lowering, &target, &source);
    close_counted_loop(call->lowering, &loop);
    return call->arguments[call->count - 1];
}

static Node *points_into(const Call *call, Space space)
{
    Builder *builder = call->builder;
    Space known = call->arguments[0].type->space;
    if (known != SPACE_GENERIC)
        return build_bits(builder, BOOL, known == space);
    if (space == SPACE_GLOBAL) {
        Node *is_local = points_into(call, SPACE_LOCAL);
        return build_unary(builder, OP_NOT, build_binary(builder, OP_OR, is_local, points_into(call, SPACE_PRIVATE)));
    }
    Node *start = build_query(builder, space == SPACE_LOCAL ? QUERY_LOCAL_MEMORY : QUERY_PRIVATE_MEMORY, 0);
    Node *offset = build_binary(builder, OP_SUB, build_convert(builder, U64, scalar_argument(call, 0)), start);
    return build_binary(builder, OP_LT, offset,
                        build_query(builder, space == SPACE_LOCAL ? QUERY_LOCAL_BYTES : QUERY_PRIVATE_BYTES, 0));
}

Value lower_space_cast(const Call *call)
{
    return scalar_value(build_select(call->builder, points_into(call, (Space)call->detail), scalar_argument(call, 0),
                                     build_bits(call->builder, POINTER, 0)));
}

Value lower_get_fence(const Call *call)
{
    Node *local = build_integer(call->builder, U32, LOCAL_FENCE),
         *other = build_integer(call->builder, U32, GLOBAL_FENCE);
    return scalar_value(build_select(call->builder, points_into(call, SPACE_LOCAL), local, other));
}

/* A function owns the memory, so that all its callers share it. */
static Function *define_group_memory(Module *module)
{
    Arena *arena = &module->compilation->arena;
    Function *function = NEW(arena, Function);
    *function = (Function){.name = "group_memory", .is_library = true};
    add_result(arena, function, add_variable(arena, function, "result", POINTER));
    const Type *type = array_type(arena, scalar_type(U64), OCL2C_MAX_GROUP_ITEMS + 8);
    Builder builder = builder_at_end(arena, function, &function->body);
    Object *memory = add_object(module, function, function->name, type, SPACE_LOCAL);
    memory->is_library = true;
    build_set(&builder, function->results.items[0], build_address(&builder, memory));
    APPEND(arena, module->functions, function);
    return function;
}

Value lower_group_memory(const Call *call)
{
    Frontend *frontend = call->lowering->frontend;
    if (!frontend->group_memory)
        frontend->group_memory = define_group_memory(frontend->module);
    Node *address = build_node(call->builder, OP_CALL, POINTER, 0, NULL);
    address->callee = frontend->group_memory;
    return scalar_value(address);
}

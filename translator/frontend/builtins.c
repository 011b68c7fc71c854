#include "frontend/builtins.h"

#include "frontend/text.h"

#include <string.h>

static Value lower_operation(const Call *call)
{
    Op op = (Op)call->detail;
    Value result = {.type = call->type};
    for (int component = 0; component < width_of(call->type); component++) {
        Node *operands[3];
        for (int i = 0; i < call->count; i++)
            operands[i] = argument_part(call, i, component);
        result.parts[component] = build_pure(call->builder, op, call->type->scalar, call->count, operands);
    }
    return result;
}

/* The library's __ocl2c_<name>. */
static Value lower_named_operation(const Call *call)
{
    Call named = *call;
    for (named.detail = 0; named.detail < OP_COUNT; named.detail++) {
        const OpInfo *info = &op_info[named.detail];
        if (strcmp(info->name, call->suffix) == 0 && (info->traits & PURE) && info->operands == call->count)
            return lower_operation(&named);
    }
    FAIL(call->lowering, "'%s' is no operation", call->name);
}

static Value lower_first_argument(const Call *call)
{
    return call->arguments[0];
}

/* Gives the row's number, if it gives anything. */
static Value lower_nothing(const Call *call)
{
    return scalar_value(build_integer(call->builder, I32, call->detail));
}

static Value refuse_pipes(const Call *call)
{
    FAIL(call->lowering, "pipes are not supported");
}

static Value refuse_enqueue(const Call *call)
{
    FAIL(call->lowering, "blocks and device-side enqueue are not supported");
}

typedef struct Builtin {
    const char *pattern; /* a final `*` matches the rest of a name */
    Value (*lower)(const Call *call);
    int detail;
} Builtin;

/* The first match counts. */
static const Builtin builtins[] = {
    {"get_global_id", lower_query, QUERY_GLOBAL_ID},
    {"get_local_id", lower_query, QUERY_LOCAL_ID},
    {"get_group_id", lower_query, QUERY_GROUP_ID},
    {"get_global_size", lower_query, QUERY_GLOBAL_SIZE},
    {"get_local_size", lower_query, QUERY_LOCAL_SIZE},
    {"get_enqueued_local_size", lower_query, QUERY_ENQUEUED_SIZE},
    {"get_num_groups", lower_query, QUERY_GROUP_COUNT},
    {"get_global_offset", lower_query, QUERY_GLOBAL_OFFSET},
    {"get_work_dim", lower_query, QUERY_DIMENSIONS},
    {"get_global_linear_id", lower_linear_id, QUERY_GLOBAL_ID},
    {"get_local_linear_id", lower_linear_id, QUERY_LOCAL_ID},

    {"sqrt", lower_operation, OP_SQRT},
    {"rsqrt", lower_operation, OP_RSQRT},
    {"fabs", lower_operation, OP_ABS},
    {"fma", lower_operation, OP_FMA},
    {"mad", lower_operation, OP_MUL_ADD},
    {"floor", lower_operation, OP_FLOOR},
    {"ceil", lower_operation, OP_CEIL},
    {"trunc", lower_operation, OP_TRUNC},
    {"rint", lower_operation, OP_RINT},
    {"rotate", lower_operation, OP_ROTATE},
    {"mul_hi", lower_operation, OP_MUL_HI},
    {"clz", lower_operation, OP_CLZ},
    {"popcount", lower_operation, OP_POPCOUNT},
    {"min", lower_operation, OP_MIN},
    {"max", lower_operation, OP_MAX},

    {"convert_*", lower_conversion, 0},
    {"vload*", lower_vector_load, 0},
    {"vstore*", lower_vector_store, 0},
    {"shuffle*", lower_shuffle, 0},
    {"select", lower_select, 0},
    {"any", lower_any_or_all, OP_OR},
    {"all", lower_any_or_all, OP_AND},
    {"is*", lower_relation, 0},
    {"signbit", lower_relation, 0},

    {"barrier", lower_barrier, 0},
    {"work_group_barrier", lower_barrier, 0},
    {"wait_group_events", lower_barrier, 0},
    {"mem_fence", lower_fence, 0},
    {"read_mem_fence", lower_fence, 0},
    {"write_mem_fence", lower_fence, 0},
    {"atomic_work_item_fence", lower_fence, 0},
    {"async_work_group_*", lower_async_copy, 0},
    {"prefetch", lower_nothing, 0},
    {"to_global", lower_space_cast, SPACE_GLOBAL},
    {"to_local", lower_space_cast, SPACE_LOCAL},
    {"to_private", lower_space_cast, SPACE_PRIVATE},
    {"get_fence", lower_get_fence, 0},

    {"atomic_init", lower_atomic_store, 0},
    {"atomic_store*", lower_atomic_store, 0},
    {"atomic_flag_clear*", lower_atomic_store, 0},
    {"atomic_load*", lower_atomic_load, 0},
    {"atomic_compare_exchange_*", lower_compare_exchange, 0},
    {"atomic_flag_test_and_set*", lower_atomic_fetch, 0},
    {"atomic_exchange*", lower_atomic_fetch, 0},
    {"atomic_fetch_*", lower_atomic_fetch, 0},
    {"atomic_*", lower_atomic, 0},
    {"atom_*", lower_atomic, 0},

    {"sub_group_*", lower_sub_group_call, 0},

    {"printf", lower_printf, 0},
    {"read_pipe", refuse_pipes, 0},
    {"write_pipe", refuse_pipes, 0},
    {"ndrange_*", refuse_enqueue, 0},
    {"enqueue_*", refuse_enqueue, 0},

    /* Clang's own hints, which portable code uses where it finds __clang__. */
    {"__builtin_expect*", lower_first_argument, 0},
    {"__builtin_unreachable", lower_nothing, 0},
    {"__builtin_prefetch", lower_nothing, 0},
    {"__builtin_assume", lower_nothing, 0},
    {"__builtin_clz*", lower_bit_count, OP_CLZ},
    {"__builtin_ctz*", lower_bit_count, 0},
    {"__builtin_popcount*", lower_bit_count, OP_POPCOUNT},
    {"__builtin_bswap*", lower_byte_swap, 0},
    {"__builtin_memcpy", lower_memory_fill, 0},
    {"__builtin_memset", lower_memory_fill, 0},

    {"*", lower_library_call, 0},
};

/* What only the library may call. */
static const Builtin intrinsics[] = {
    {"__ocl2c_group_memory", lower_group_memory, 0},
    {"__ocl2c_sub_group_size", lower_sub_group_size, 0},
    {"__ocl2c_lockstep", lower_lockstep, 0},
    {"__ocl2c_*", lower_named_operation, 0},
    {"__libm_*", lower_libm_call, 0},
};

static const Builtin *find_row(const Builtin *rows, int count, Call *call)
{
    for (const Builtin *row = rows; row < rows + count; row++) {
        size_t length = strcspn(row->pattern, "*");
        if (strncmp(call->name, row->pattern, length) == 0 && (row->pattern[length] || !call->name[length])) {
            call->suffix = call->name + length;
            call->detail = row->detail;
            return row;
        }
    }
    return NULL;
}

Value lower_builtin(Lowering *lowering, const char *name, CXCursor expression)
{
    /* INFINITY and its kin. */
    bool is_own_constant = after_prefix(name, "__builtin_") && !after_prefix(name, "__builtin_expect");
    Node *constant = is_own_constant ? evaluate(lowering, expression) : NULL;
    if (constant)
        return constant_value(lowering, expression, constant);
    Call call = {lowering, lowering->builder, name, .count = clang_Cursor_getNumArguments(expression)};
    const Builtin *row = lowering->unit->is_library ? find_row(intrinsics, COUNT_OF(intrinsics), &call) : NULL;
    if (!row)
        row = find_row(builtins, COUNT_OF(builtins), &call);
    call.type = type_of(lowering, expression);
    Value *arguments = NEW_ARRAY(lowering->arena, Value, call.count);
    for (int i = 0; i < call.count; i++)
        arguments[i] = lower_loaded(lowering, clang_Cursor_getArgument(expression, (unsigned)i));
    call.arguments = arguments;
    bool computes = row->lower == lower_operation || row->lower == lower_library_call || row->lower == lower_relation ||
                    row->lower == lower_sub_group_call;
    Value result = computes && involves_half(&call) ? lower_in_float(&call, row->lower) : row->lower(&call);
    result.is_product = false;
    return convert(lowering, &result, call.type);
}

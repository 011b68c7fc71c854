/* Lowers calls of built-in functions: by a row of the table in builtins.c, or else to a function of the library. */
#ifndef OCL2C_FRONTEND_BUILTINS_H
#define OCL2C_FRONTEND_BUILTINS_H

#include "frontend/lowering.h"

/* Clang has checked the arguments' number and types against one of the built-in's overloads. */
typedef struct Call {
    Lowering *lowering;
    Builder *builder;
    const char *name;
    const char *suffix; /* what the row's `*` stands for */
    int detail;         /* from the row */
    const Type *type;   /* of the result */
    int count;
    const Value *arguments;
} Call;

Value lower_builtin(Lowering *lowering, const char *name, CXCursor expression);

static inline Node *scalar_argument(const Call *call, int index)
{
    return call->arguments[index].parts[0];
}

/* A scalar argument serves every component. */
static inline Node *argument_part(const Call *call, int index, int component)
{
    return call->arguments[index].parts[call->arguments[index].type->kind == TYPE_VECTOR ? component : 0];
}

/* library_calls.c: the overload of `builtin_<name>` for these arguments, or the scalar one for each component. */
Value call_library(Lowering *lowering, const char *name, int count, const Value *arguments);
/* The same, with the call's own arguments. */
Value call_builtin(const Call *call, const char *name);
Value lower_library_call(const Call *call);
Value lower_relation(const Call *call);
Value lower_libm_call(const Call *call);

/* builtins_work_items.c */
Node *build_linear_local_id(Builder *builder);
Node *build_volume(Builder *builder, Query query);
Value lower_query(const Call *call);
Value lower_linear_id(const Call *call);

/* builtins_sub_groups.c */
Value lower_sub_group_size(const Call *call);
Value lower_lockstep(const Call *call);
Value lower_sub_group_call(const Call *call);

/* builtins_gnu.c */
Value lower_bit_count(const Call *call);
Value lower_byte_swap(const Call *call);
Value lower_memory_fill(const Call *call);

/* half.c */
bool involves_half(const Call *call);
/* Lowers the call with floats in place of its halves. */
Value lower_in_float(const Call *call, Value (*lower)(const Call *call));

/* builtins_vectors.c */
Value lower_conversion(const Call *call);
Value lower_vector_load(const Call *call);
Value lower_vector_store(const Call *call);
Value lower_shuffle(const Call *call);
Value lower_select(const Call *call);
Value lower_any_or_all(const Call *call);

/* builtins_memory.c */
Value lower_barrier(const Call *call);
Value lower_fence(const Call *call);
Value lower_async_copy(const Call *call);
Value lower_space_cast(const Call *call);
Value lower_get_fence(const Call *call);
Value lower_group_memory(const Call *call);

/* builtins_atomics.c */
Value lower_atomic(const Call *call);
Value lower_atomic_fetch(const Call *call);
Value lower_atomic_load(const Call *call);
Value lower_atomic_store(const Call *call);
Value lower_compare_exchange(const Call *call);

/* printf.c */
Value lower_printf(const Call *call);

#endif

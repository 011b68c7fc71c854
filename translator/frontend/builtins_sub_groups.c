/* The sub-group functions that combine values: the library makes a mask of the lanes that count, and folds over it. */
#include "frontend/builtins.h"

#include "frontend/text.h"

Value lower_sub_group_size(const Call *call)
{
    return scalar_value(build_query(call->builder, QUERY_SUB_GROUP_SIZE, 0));
}

Value lower_lockstep(const Call *call)
{
    build_node(call->builder, OP_BARRIER, VOID, 0, NULL)->is_lockstep = true;
    return void_value();
}

Value lower_sub_group_call(const Call *call)
{
    static const char *const kinds[] = {"reduce", "scan_inclusive", "scan_exclusive"};
    Lowering *lowering = call->lowering;
    const char *clustered = after_prefix(call->suffix, "clustered_"),
               *partial = clustered ? clustered : after_prefix(call->suffix, "non_uniform_");
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        const char *operation = after_prefix(partial ? partial : call->suffix, kinds[i]);
        if (!operation)
            continue;
        Value members = call_library(lowering, partial ? "active_lanes" : "present_lanes", 0, NULL);
        Value range = call_library(lowering, arena_format(lowering->arena, "lanes_to_%s", kinds[i]), call->count - 1,
                                   call->arguments + 1);
        Value arguments[] = {call->arguments[0],
                             scalar_value(build_binary(call->builder, OP_AND, members.parts[0], range.parts[0]))};
        return call_library(lowering, arena_format(lowering->arena, "fold_lanes%s", operation), 2, arguments);
    }
    return lower_library_call(call);
}

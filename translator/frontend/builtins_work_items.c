/* The built-ins that tell a work-item where it stands. */
#include "frontend/builtins.h"

enum { DIMENSIONS = 3 };

static bool is_size(Query query)
{
    return query == QUERY_GLOBAL_SIZE || query == QUERY_LOCAL_SIZE || query == QUERY_ENQUEUED_SIZE ||
           query == QUERY_GROUP_COUNT;
}

Value lower_query(const Call *call)
{
    Builder *builder = call->builder;
    Query query = (Query)call->detail;
    if (call->count == 0)
        return scalar_value(build_query(builder, query, 0));
    Node *dimension = scalar_argument(call, 0), *result = build_integer(builder, U64, is_size(query));
    for (int i = DIMENSIONS - 1; i >= 0; i--) {
        Node *is_asked = build_binary(builder, OP_EQ, dimension, build_integer(builder, dimension->type, i));
        if (is_asked->op != OP_CONSTANT || is_asked->bits)
            result = build_select(builder, is_asked, build_query(builder, query, i), result);
    }
    return scalar_value(result);
}

static Node *build_linear_id(Builder *builder, bool is_global)
{
    Node *linear = NULL;
    for (int i = DIMENSIONS - 1; i >= 0; i--) {
        Node *id = build_query(builder, is_global ? QUERY_GLOBAL_ID : QUERY_LOCAL_ID, i);
        if (is_global)
            id = build_binary(builder, OP_SUB, id, build_query(builder, QUERY_GLOBAL_OFFSET, i));
        if (linear) {
            Node *size = build_query(builder, is_global ? QUERY_GLOBAL_SIZE : QUERY_LOCAL_SIZE, i);
            id = build_binary(builder, OP_ADD, build_binary(builder, OP_MUL, linear, size), id);
        }
        linear = id;
    }
    return linear;
}

Node *build_linear_local_id(Builder *builder)
{
    return build_linear_id(builder, false);
}

Node *build_volume(Builder *builder, Query query)
{
    Node *volume = build_query(builder, query, 0);
    for (int i = 1; i < DIMENSIONS; i++)
        volume = build_binary(builder, OP_MUL, volume, build_query(builder, query, i));
    return volume;
}

Value lower_linear_id(const Call *call)
{
    return scalar_value(build_linear_id(call->builder, call->detail == QUERY_GLOBAL_ID));
}

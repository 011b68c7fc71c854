/* Runs an operation that has no vector form once for each active lane: atomics, printf, libm and the like. */
#include "vectorise/vectorise.h"

static Node *build_lane(Builder *builder, Node *vector, Node *lane)
{
    return build_node(builder, OP_GET_LANE, vector->type, 2, (Node *[]){vector, lane});
}

/* An address keeps its form, so that later passes and the reader still see what it points into. */
static Node *lane_of(Vectoriser *vectoriser, Node *node, int part, Node *lane)
{
    Builder *builder = &vectoriser->builder;
    if (lane_stride(vectoriser, node).pattern == UNIFORM)
        return scalar_of(vectoriser, node, part / vectoriser->gang.vectors);
    if (node->op != OP_OFFSET)
        return build_bitcast(builder, node->type, build_lane(builder, vector_of(vectoriser, node, part), lane));
    Node *pointer = lane_of(vectoriser, node->operands[0], part, lane);
    return build_offset(builder, pointer, lane_of(vectoriser, node->operands[1], part, lane), node->scale);
}

static Node *loop_over_lanes(Vectoriser *vectoriser, const Node *node, int part)
{
    Builder outside = vectoriser->builder, *builder = &vectoriser->builder;
    Variable *counter = add_variable(builder->arena, builder->function, "lane", I64), *result = NULL;
    if (node->type != VOID) {
        result = add_vector_variable(vectoriser, node->name, node->type);
        build_set(builder, result, build_splat(vectoriser, build_bits(builder, result->type, 0)));
    }
    build_set(builder, counter, build_integer(builder, I64, 0));
    Node *loop = build_loop(builder), *mask = vectoriser->mask.vectors[part % vectoriser->gang.vectors];
    *builder = builder_inside(builder, loop->body);
    Node *lane = build_get(builder, counter);
    build_break_if(builder, build_binary(builder, OP_GE, lane, build_lane_count(vectoriser, 1)), loop);
    Node *active = build_if(builder, mask ? build_lane(builder, mask, lane) : build_bits(builder, BOOL, true));
    build_set(builder, counter, build_exact(builder, OP_ADD, lane, build_integer(builder, I64, 1)));

    *builder = builder_inside(builder, active->body);
    Node **operands = NEW_ARRAY(vectoriser->work->scratch, Node *, node->operand_count);
    for (int i = 0; i < node->operand_count; i++)
        operands[i] = lane_of(vectoriser, node->operands[i], part, lane);
    Node *value = build_like(builder, node, operands);
    value->name = NULL;
    if (result)
        build_node(builder, OP_SET_LANE, VOID, 2, (Node *[]){lane, build_bitcast(builder, result->type, value)})
            ->variable = result;
    *builder = outside;
    return result ? build_get(builder, result) : NULL;
}

/* One atomic adds the sum of all lanes, and each lane sees the additions of those before it. */
static Node *add_jointly(Vectoriser *vectoriser, const Node *atomic, int part)
{
    Builder *builder = &vectoriser->builder;
    Node *amounts = vector_of(vectoriser, atomic->operands[1], part),
         *mask = vectoriser->mask.vectors[part % vectoriser->gang.vectors];
    if (mask)
        amounts = build_select(builder, mask, amounts, build_splat(vectoriser, build_bits(builder, atomic->type, 0)));
    Node *pointer = scalar_of(vectoriser, atomic->operands[0], part / vectoriser->gang.vectors);
    Node *old =
        build_like(builder, atomic, (Node *[]){pointer, build_node(builder, OP_SUM, atomic->type, 1, &amounts)});
    old->name = NULL;
    return build_binary(builder, atomic->atomic == ATOMIC_ADD ? OP_ADD : OP_SUB, build_splat(vectoriser, old),
                        build_node(builder, OP_PREFIX_SUM, atomic->type, 1, &amounts));
}

void run_each_lane(Vectoriser *vectoriser, Node *node)
{
    bool is_joint = node->op == OP_ATOMIC && (node->atomic == ATOMIC_ADD || node->atomic == ATOMIC_SUB) &&
                    is_integer(node->type) && lane_stride(vectoriser, node->operands[0]).pattern == UNIFORM &&
                    is_enabled(vectoriser->work->compilation, "joint-atomics");
    Widened *value = start_value(vectoriser, node);
    for (int part = 0; part < count_parts(vectoriser) && is_own_row(vectoriser, node, part / vectoriser->gang.vectors);
         part++)
        value->parts[part] = is_joint ? add_jointly(vectoriser, node, part) : loop_over_lanes(vectoriser, node, part);
}

/* Turns control flow that varies between lanes into masks.
 *
 * Code that touches memory runs only while at least one lane is active, so whatever is uniform in it needs no mask.
 * Each LOOP or BLOCK that lanes can leave apart keeps those still inside it in a variable.
 */
#include "vectorise/vectorise.h"

enum { MOST_UNGUARDED_OPERATIONS = 6 };

/* Where the walk stands. */
typedef struct Scope {
    const Node *target; /* the innermost source LOOP or BLOCK that tracks its lanes */
    Node *exit;         /* what to leave when no lane remains */
} Scope;

static bool diverges(const Vectoriser *vectoriser, const Node *node)
{
    return lane_stride(vectoriser, node).pattern != UNIFORM;
}

/* Whether some lanes, but not all, can jump from inside `construct` to its end (if `or_to_it`) or past it. */
static bool loses_lanes(const Vectoriser *vectoriser, const Node *construct, bool or_to_it)
{
    for (int side = 0; side < 2; side++) {
        const Block *block = side ? construct->otherwise : construct->body;
        if (!block)
            continue;
        FOR_EACH_NESTED (node, block)
            if (node->op == OP_BREAK && diverges(vectoriser, node) &&
                (node->target == construct ? or_to_it : !is_inside(node->target, construct)))
                return true;
    }
    return false;
}

static Node *active_lanes(Vectoriser *vectoriser, int vector)
{
    Node *mask = vectoriser->mask.vectors[vector];
    return mask ? mask : build_splat(vectoriser, build_bits(&vectoriser->builder, BOOL, true));
}

static Node *any_active(Vectoriser *vectoriser)
{
    Node *joined = vectoriser->mask.vectors[0];
    for (int vector = 1; vector < vectoriser->gang.vectors; vector++)
        joined = build_binary(&vectoriser->builder, OP_OR, joined, vectoriser->mask.vectors[vector]);
    return build_node(&vectoriser->builder, OP_ANY, BOOL, 1, &joined);
}

static void widen_nodes(Vectoriser *vectoriser, const Block *block, Scope scope);

static void widen_inside(Vectoriser *vectoriser, const Block *block, Block *result, Scope scope)
{
    Builder outside = vectoriser->builder;
    Mask mask = vectoriser->mask;
    vectoriser->builder = builder_inside(&outside, result);
    for (int vector = 0;
         block->owner->op == OP_LOOP && scope.target == block->owner && vector < vectoriser->gang.vectors; vector++)
        vectoriser->mask.vectors[vector] =
            build_get(&vectoriser->builder, vectoriser->running[scope.target->id][vector]);
    widen_nodes(vectoriser, block, scope);
    vectoriser->builder = outside;
    vectoriser->mask = mask;
}

static void widen_target(Vectoriser *vectoriser, const Node *node, Scope scope)
{
    Builder *builder = &vectoriser->builder;
    bool tracks_lanes = loses_lanes(vectoriser, node, true);
    Mask mask = vectoriser->mask;
    for (int vector = 0; tracks_lanes && vector < vectoriser->gang.vectors; vector++) {
        const char *name =
            vectoriser->gang.vectors > 1 ? arena_format(builder->arena, "running_%d", vector) : "running";
        vectoriser->running[node->id][vector] = add_vector_variable(vectoriser, name, BOOL);
        build_set(builder, vectoriser->running[node->id][vector], active_lanes(vectoriser, vector));
    }
    Node *result = vectoriser->constructs[node->id] = build_node(builder, node->op, VOID, 0, NULL);
    widen_inside(vectoriser, node->body, result->body, tracks_lanes ? (Scope){node, result} : scope);
    vectoriser->mask = mask;
}

static void widen_break(Vectoriser *vectoriser, const Node *node, Scope scope)
{
    Builder *builder = &vectoriser->builder;
    if (!diverges(vectoriser, node)) {
        build_break(builder, vectoriser->constructs[node->target->id]);
        return;
    }
    for (const Node *around = node; around != node->target;) {
        around = owner_of(around);
        for (int vector = 0; around->op != OP_IF && vector < vectoriser->gang.vectors; vector++) {
            Variable *running = vectoriser->running[around->id][vector];
            Node *before = build_get(builder, running);
            build_set(
                builder, running,
                build_binary(builder, OP_AND, before, build_unary(builder, OP_NOT, active_lanes(vectoriser, vector))));
        }
    }
    build_break(builder, scope.exit);
}

/* Cheaper to run for no lane than to ask whether any is active. */
static bool is_harmless(const Vectoriser *vectoriser, const Block *block)
{
    int operations = 0;
    FOR_EACH_NODE (node, block) {
        bool is_mask_safe =
            node->op == OP_GET || node->op == OP_BREAK || (node->op == OP_SET && !node->variable->is_shared);
        bool is_lane_work = has_trait(node, PURE) && diverges(vectoriser, node) && node->type != POINTER &&
                            node->op != OP_CALL_MATH && node->op != OP_DIV && node->op != OP_REM;
        if (!is_mask_safe && (!is_lane_work || ++operations > MOST_UNGUARDED_OPERATIONS))
            return false;
    }
    return true;
}

static void widen_masked_side(Vectoriser *vectoriser, const Node *branch, const Block *side, Scope scope)
{
    Builder *builder = &vectoriser->builder;
    Mask outer = vectoriser->mask;
    for (int vector = 0; vector < vectoriser->gang.vectors; vector++) {
        Node *condition = vector_of(vectoriser, branch->operands[0], vector);
        if (side == branch->otherwise)
            condition = build_unary(builder, OP_NOT, condition);
        vectoriser->mask.vectors[vector] =
            outer.vectors[vector] ? build_binary(builder, OP_AND, outer.vectors[vector], condition) : condition;
    }
    Builder inside = *builder;
    if (!is_harmless(vectoriser, side))
        inside = builder_inside(builder, build_if(builder, any_active(vectoriser))->body);
    scope.exit = build_block(&inside);
    widen_inside(vectoriser, side, scope.exit->body, scope);
    vectoriser->mask = outer;
}

static void widen_branch(Vectoriser *vectoriser, const Node *branch, Scope scope)
{
    if (diverges(vectoriser, branch)) {
        Builder outside = vectoriser->builder;
        const Block *side = side_worth_a_copy(vectoriser, branch);
        if (side) {
            Node *all_agree = in_every_lane(vectoriser, branch->operands[0], side == branch->body, 0);
            Node *test = build_if(&vectoriser->builder, all_agree);
            test->is_likely = true;
            widen_inside(vectoriser, side, test->body, scope);
            vectoriser->builder = builder_inside(&outside, test->otherwise);
        }
        widen_masked_side(vectoriser, branch, branch->body, scope);
        if (branch->otherwise->first)
            widen_masked_side(vectoriser, branch, branch->otherwise, scope);
        vectoriser->builder = outside;
        return;
    }
    Node *result = build_if(&vectoriser->builder, scalar_of(vectoriser, branch->operands[0], 0));
    widen_inside(vectoriser, branch->body, result->body, scope);
    widen_inside(vectoriser, branch->otherwise, result->otherwise, scope);
}

static void drop_departed_lanes(Vectoriser *vectoriser, const Node *construct, Scope scope)
{
    Builder *builder = &vectoriser->builder;
    for (int vector = 0; vector < vectoriser->gang.vectors; vector++) {
        Node *running = build_get(builder, vectoriser->running[scope.target->id][vector]),
             **mask = &vectoriser->mask.vectors[vector];
        *mask = *mask && owner_of(construct) != scope.target ? build_binary(builder, OP_AND, *mask, running) : running;
    }
    build_break_if(builder, build_unary(builder, OP_NOT, any_active(vectoriser)), scope.exit);
}

static void widen_operation(Vectoriser *vectoriser, Node *node)
{
    if (node->op == OP_SET)
        widen_assignment(vectoriser, node);
    else if (node->op == OP_PREFETCH)
        widen_prefetch(vectoriser, node);
    else if (!diverges(vectoriser, node))
        widen_value(vectoriser, node);
    else if (is_access(node) && !node->is_volatile && diverges(vectoriser, node->operands[0]))
        widen_access(vectoriser, node);
    else if (is_access(node) || node->op == OP_CALL_MATH ||
             (counts_work_items(node) && !(node->op == OP_CALL && has_vector_form(node->callee))))
        run_each_lane(vectoriser, node);
    else
        widen_value(vectoriser, node);
}

static void widen_nodes(Vectoriser *vectoriser, const Block *block, Scope scope)
{
    FOR_EACH_NODE (node, block) {
        vectoriser->builder.location = node->location;
        const Block *side = node->op == OP_IF && diverges(vectoriser, node) ? hoist_branch(vectoriser, node) : NULL;
        if (side && !contains_op(side, OP_BREAK)) {
            widen_nodes(vectoriser, side, scope);
            continue;
        }
        if (side)
            widen_inside(vectoriser, side, build_block(&vectoriser->builder)->body, scope);
        else if (node->op == OP_BREAK)
            widen_break(vectoriser, node, scope);
        else if (node->op == OP_IF)
            widen_branch(vectoriser, node, scope);
        else if (node->body)
            widen_target(vectoriser, node, scope);
        else
            widen_operation(vectoriser, node);
        if (node->body && (node->next || block->owner == scope.target) && scope.target &&
            loses_lanes(vectoriser, node, false))
            drop_departed_lanes(vectoriser, node, scope);
    }
}

void widen_block(Vectoriser *vectoriser, const Block *block)
{
    widen_nodes(vectoriser, block, (Scope){0});
}

#include "analysis/divergence.h"

#include "analysis/memory.h"
#include "ir/edit.h"

typedef struct Solver {
    const Function *function;
    Divergence result;
    int *position;   /* by node id, in program order */
    int *waits_from; /* by the id of a LOOP or BLOCK: the first position that may run while some wait at its end */
    Dimensions own;  /* along which what belongs to a work-item differs */
    bool has_atomics;
    bool changed;
} Solver;

static void widen(Solver *solver, Dimensions *place, Dimensions more)
{
    solver->changed |= (more & ~*place) != 0;
    *place |= more;
}

static Dimensions waiting_at_end(const Solver *solver, const Node *construct, const Node *node)
{
    return solver->position[node->id] >= solver->waits_from[construct->id] ? varies(&solver->result, construct) : 0;
}

static void visit_break(Solver *solver, const Node *node)
{
    Dimensions partial = 0;
    int from = solver->position[node->id];
    for (const Node *around = owner_of(node); around != node->target; around = owner_of(around)) {
        partial |= around->op == OP_IF ? varies(&solver->result, around) : waiting_at_end(solver, around, node);
        if (around->op == OP_LOOP)
            from = solver->position[around->id];
    }
    if (node->target->op == OP_LOOP)
        from = solver->position[node->target->id];
    widen(solver, &solver->result.of_node[node->id], partial);
    widen(solver, &solver->result.of_node[node->target->id], partial);
    if (partial && from < solver->waits_from[node->target->id]) {
        solver->waits_from[node->target->id] = from;
        solver->changed = true;
    }
}

static Dimensions mask_dimensions(const Solver *solver, const Node *set)
{
    const Liveness *liveness = &solver->result.liveness;
    Dimensions masked = 0;
    for (const Block *block = set->parent; block->owner && block->owner->op != OP_REGION;
         block = block->owner->parent) {
        const Node *around = block->owner;
        if (around->op != OP_IF) {
            if (is_live(liveness->after[around->id], set->variable))
                masked |= waiting_at_end(solver, around, set);
        } else if (block == around->body) {
            if (is_live(liveness->at_otherwise[around->id], set->variable))
                masked |= varies(&solver->result, around);
        } else if (is_live(liveness->after[around->id], set->variable) && !ends_in_break(around->body)) {
            masked |= varies(&solver->result, around);
        }
    }
    return masked;
}

bool counts_work_items(const Node *node)
{
    return node->op == OP_ATOMIC || node->op == OP_CALL_C || (node->op == OP_CALL && !is_pure(node));
}

/* Whether work-items that make it at one address may get different values, without a race. */
static bool may_see_others(const Solver *solver, const Node *load)
{
    return load->is_volatile && (solver->has_atomics || synchronises(solver->function, load));
}

static Dimensions own_dimensions(const Solver *solver, const Node *node)
{
    if (node->op == OP_GET)
        return solver->result.of_variable[node->variable->id];
    if (counts_work_items(node))
        return ALL_DIMENSIONS;
    if ((node->op == OP_QUERY && node->query == QUERY_GANG_SLOT) || is_stack_address(node) ||
        (node->op == OP_LOAD && may_see_others(solver, node)))
        return solver->own;
    return id_dimension(node) >= 0 ? 1 << id_dimension(node) : 0;
}

static void visit(Solver *solver, const Node *node)
{
    Divergence *result = &solver->result;
    Dimensions dimensions = own_dimensions(solver, node);
    for (int i = 0; i < node->operand_count; i++)
        dimensions |= varies(result, node->operands[i]);
    if (node->op == OP_BREAK) {
        visit_break(solver, node);
    } else if (node->op != OP_SET) {
        result->of_node[node->id] |= dimensions;
    } else if (!node->variable->is_shared) {
        result->of_node[node->id] = mask_dimensions(solver, node);
        widen(solver, &result->of_variable[node->variable->id], dimensions | result->of_node[node->id]);
    }
}

static bool holds_barrier(const Node *construct)
{
    return contains_op(construct->body, OP_BARRIER) ||
           (construct->otherwise && contains_op(construct->otherwise, OP_BARRIER));
}

/* From a wait to the next barrier, work-items take turns. Each may find memory changed by the one before, and no branch
 * may run once for the group, as that would stop a work-item before it has released the next. This steers only the cut:
 * after it, a region that waits runs one work-item at a time. */
static void mark_turns(Solver *solver, const Block *block, bool takes_turns)
{
    FOR_EACH_NODE (node, block) {
        bool waits = holds_wait(node);
        if (node->op == OP_BARRIER)
            takes_turns = false;
        takes_turns |= waits && node->body && (node->op == OP_LOOP || !holds_barrier(node));
        if (takes_turns && (node->op == OP_LOAD || node->op == OP_IF))
            solver->result.of_node[node->id] = solver->own;
        if (node->body)
            mark_turns(solver, node->body, takes_turns);
        if (node->otherwise)
            mark_turns(solver, node->otherwise, takes_turns);
        takes_turns |= waits;
    }
}

Divergence find_divergence(Arena *arena, const Function *function)
{
    Solver solver = {.function = function,
                     .result = {NEW_ARRAY(arena, Dimensions, function->node_count),
                                NEW_ARRAY(arena, Dimensions, function->variables.count),
                                find_liveness(arena, function)},
                     .position = NEW_ARRAY(arena, int, function->node_count),
                     .waits_from = NEW_ARRAY(arena, int, function->node_count)};
    solver.own = function->swept ? function->swept : ALL_DIMENSIONS;
    int position = 0;
    FOR_EACH_NESTED (node, &function->body) {
        solver.position[node->id] = position++;
        solver.waits_from[node->id] = INT32_MAX;
        solver.has_atomics |= counts_work_items(node);
        if (node->op == OP_REGION && function->waits && function->phase == PHASE_ONE_REGION)
            mark_turns(&solver, node->body, false);
    }
    for (int i = 0; i < function->parameters.count && !function->is_kernel; i++)
        if (!function->uniform_parameters || !function->uniform_parameters[i])
            solver.result.of_node[function->parameters.items[i]->id] = ALL_DIMENSIONS;
    for (int i = 0; i < function->results.count; i++)
        solver.result.of_variable[function->results.items[i]->id] = ALL_DIMENSIONS;
    do {
        solver.changed = false;
        FOR_EACH_NESTED (node, &function->body)
            visit(&solver, node);
    } while (solver.changed);
    return solver.result;
}

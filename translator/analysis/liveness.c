#include "analysis/liveness.h"

#include "ir/edit.h"

#include <string.h>

typedef struct Solver {
    Arena *arena;
    Liveness result;
    size_t words;
} Solver;

static void save(const Solver *solver, VariableSet *place, const uint64_t *live)
{
    if (!*place)
        *place = NEW_ARRAY(solver->arena, uint64_t, solver->words);
    memcpy(*place, live, solver->words * sizeof *live);
}

static void merge(const Solver *solver, VariableSet live, const uint64_t *other)
{
    for (size_t i = 0; i < solver->words; i++)
        live[i] |= other[i];
}

static void mark(VariableSet live, const Variable *variable, bool is_needed)
{
    uint64_t bit = UINT64_C(1) << variable->id % 64;
    live[variable->id / 64] = is_needed ? live[variable->id / 64] | bit : live[variable->id / 64] & ~bit;
}

static void walk_back(Solver *solver, const Block *block, VariableSet live, bool is_final);

/* One walk finds what is live at a loop's top. A second is needed only to record the sets inside it. */
static void walk_nested(Solver *solver, const Node *node, VariableSet live, bool is_final)
{
    Liveness *result = &solver->result;
    save(solver, &result->after[node->id], live);
    if (node->op == OP_IF) {
        walk_back(solver, node->otherwise, live, is_final);
        save(solver, &result->at_otherwise[node->id], live);
        save(solver, &live, result->after[node->id]);
    } else if (node->op == OP_LOOP) {
        memset(live, 0, solver->words * sizeof *live);
        if (is_final)
            walk_back(solver, node->body, live, false);
    }
    walk_back(solver, node->body, live, is_final);
    save(solver, &result->at_body[node->id], live);
    if (node->op == OP_IF)
        merge(solver, live, result->at_otherwise[node->id]);
}

static void walk_back(Solver *solver, const Block *block, VariableSet live, bool is_final)
{
    for (const Node *node = block->last; node; node = node->previous) {
        if (node->op == OP_SET)
            solver->result.is_dead[node->id] = !is_live(live, node->variable);
        if (names_variable(node))
            mark(live, node->variable, node->op != OP_SET);
        else if (node->op == OP_BREAK)
            save(solver, &live, solver->result.after[node->target->id]);
        else if (node->body)
            walk_nested(solver, node, live, is_final);
    }
}

Liveness find_liveness(Arena *arena, const Function *function)
{
    int count = function->node_count;
    Liveness result = {NEW_ARRAY(arena, VariableSet, count), NEW_ARRAY(arena, VariableSet, count),
                       NEW_ARRAY(arena, VariableSet, count), NEW_ARRAY(arena, bool, count)};
    Solver solver = {arena, result, (size_t)function->variables.count / 64 + 1};
    VariableSet live = NEW_ARRAY(arena, uint64_t, solver.words);
    for (int i = 0; i < function->results.count; i++)
        mark(live, function->results.items[i], true);
    walk_back(&solver, &function->body, live, true);
    return result;
}

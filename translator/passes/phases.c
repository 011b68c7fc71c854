#include "passes/phases.h"

#include "analysis/divergence.h"
#include "analysis/memory.h"
#include "ir/edit.h"
#include "ir/verify.h"

typedef struct Checker {
    const Function *function;
    Divergence divergence;     /* in the phases that have regions */
    const Node **owners;       /* by variable id: the first region that assigns it */
    const Node **homes;        /* by object id: the first region that names it */
    const Node *node, *region; /* where the check stands */
} Checker;

/* Each gives what is wrong with checker->node, or NULL. */
typedef const char *Rule(Checker *checker);

static const char *is_scalar_code(Checker *checker)
{
    return is_vector(checker->node) || checker->node->op > OP_REGION ? "works on vectors too early" : NULL;
}

static const char *has_no_regions(Checker *checker)
{
    return checker->node->op == OP_REGION ? "stands where no region may" : NULL;
}

static const char *calls_need_no_kernel(Checker *checker)
{
    const Function *callee = checker->node->op == OP_CALL ? checker->node->callee : NULL;
    bool is_known = !callee || callee->is_pure; /* and a pure one is called too often to search each time */
    return !is_known && needs_kernel(callee) ? "calls a function with an id, a barrier or local memory" : NULL;
}

static const char *has_one_region(Checker *checker)
{
    bool is_last = checker->node == checker->function->body.last;
    return (checker->node->op == OP_REGION) != is_last ? "is a region but not the kernel's last node, or the reverse"
                                                       : NULL;
}

static const char *has_no_barriers(Checker *checker)
{
    return checker->node->op == OP_BARRIER ? "outlived the cut at barriers" : NULL;
}

static const char *spine_runs_once(Checker *checker)
{
    const Node *node = checker->node;
    if (checker->region)
        return node->op == OP_REGION ? "stands in another region" : NULL;
    if (belongs_to_item(node) || varies(&checker->divergence, node))
        return "differs between work-items, but stands outside the regions";
    return has_effect(node) ? "has an effect outside the regions" : NULL;
}

static const char *ids_are_swept(Checker *checker)
{
    int dimension = id_dimension(checker->node);
    return dimension >= 0 && !(checker->function->swept >> dimension & 1) ? "is an id that no region sweeps" : NULL;
}

static const char *nothing_leaves_region(Checker *checker)
{
    const Node *node = checker->node;
    if (node->op == OP_BREAK && checker->region && !is_inside(node->target, checker->region))
        return "jumps out of its region";
    if (!names_variable(node))
        return NULL;
    if (node->variable->is_shared) {
        bool differs = node->op == OP_SET && varies(&checker->divergence, node->operands[0]);
        return differs ? "gives the group's one variable a value that differs between work-items" : NULL;
    }
    const Node *owner = checker->owners[node->variable->id];
    return owner && owner != checker->region ? "names a variable that belongs to another region" : NULL;
}

static const char *waits_run_in_order(Checker *checker)
{
    const Function *function = checker->function;
    if (!checker->node->waits)
        return NULL;
    if (checker->region && checker->region->gang.width.lane_bytes)
        return "waits in SIMD lanes";
    bool is_in_order = function->sees_groups && function->lane_dimension == __builtin_ctz(function->swept);
    return is_in_order ? NULL : "waits for work-items that may not have run";
}

static const char *regions_have_gangs(Checker *checker)
{
    const Node *node = checker->node;
    return node->op == OP_REGION && (!node->gang.vectors || !node->gang.rows) ? "has no gang" : NULL;
}

static const char *each_item_has_own_memory(Checker *checker)
{
    const Object *object = checker->node->op == OP_ADDRESS ? checker->node->object : NULL;
    if (!object || object->space != SPACE_PRIVATE || object->storage == STORAGE_ITEM || !checker->region)
        return NULL;
    const Node **home = &checker->homes[object->id];
    Gang gang = checker->region->gang;
    if (*home && *home != checker->region)
        return "is of an object that two regions share, but that has no copy for each work-item";
    *home = checker->region;
    bool is_shared = object->storage == STORAGE_STACK ? gang.width.lane_bytes : gang.rows > 1;
    return is_shared ? "is of an object that the work-items of a gang would share" : NULL;
}

static const char *has_no_ids(Checker *checker)
{
    return checker->node->op == OP_QUERY && belongs_to_item(checker->node) ? "outlived the vectoriser" : NULL;
}

static const struct {
    Phase first, last;
    Rule *check;
} contract[] = {
    {PHASE_SOURCE, PHASE_PLACED, is_scalar_code},
    {PHASE_SOURCE, PHASE_INLINED, has_no_regions},
    {PHASE_INLINED, PHASE_VECTORISED, calls_need_no_kernel},
    {PHASE_ONE_REGION, PHASE_ONE_REGION, has_one_region},
    {PHASE_ONE_REGION, PHASE_PLACED, spine_runs_once},
    {PHASE_ONE_REGION, PHASE_PLACED, ids_are_swept},
    {PHASE_ONE_REGION, PHASE_PLACED, nothing_leaves_region},
    {PHASE_REGIONS, PHASE_VECTORISED, has_no_barriers},
    {PHASE_SCHEDULED, PHASE_PLACED, regions_have_gangs},
    {PHASE_SCHEDULED, PHASE_PLACED, waits_run_in_order},
    {PHASE_PLACED, PHASE_PLACED, each_item_has_own_memory},
    {PHASE_VECTORISED, PHASE_VECTORISED, has_no_regions},
    {PHASE_VECTORISED, PHASE_VECTORISED, has_no_ids},
};

static const char *first_complaint(Checker *checker)
{
    Phase phase = checker->function->phase;
    FOR_EACH_NESTED (node, &checker->function->body) {
        checker->node = node;
        checker->region = checker->owners ? region_of(node) : NULL;
        for (int i = 0; i < COUNT_OF(contract); i++) {
            const char *complaint =
                phase >= contract[i].first && phase <= contract[i].last ? contract[i].check(checker) : NULL;
            if (complaint)
                return complaint;
        }
    }
    return NULL;
}

void verify_phase(Compilation *compilation, const Function *function, const char *after_pass)
{
    Arena scratch = {0};
    Checker checker = {.function = function};
    if (function->phase >= PHASE_ONE_REGION && function->phase <= PHASE_PLACED) {
        checker.divergence = find_divergence(&scratch, function);
        checker.owners = NEW_ARRAY(&scratch, const Node *, function->variables.count);
        checker.homes = NEW_ARRAY(&scratch, const Node *, function->objects.count);
        FOR_EACH_NESTED (node, &function->body)
            if (node->op == OP_SET && !checker.owners[node->variable->id])
                checker.owners[node->variable->id] = region_of(node);
    }
    const char *complaint = first_complaint(&checker);
    arena_free(&scratch);
    if (complaint)
        fail_verification(compilation, function, checker.node, after_pass, complaint);
}

/* The verifier refuses a function that breaks the contract of its phase. */
#include "passes/phases.h"
#include "ir/edit.h"

#include "suite.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

/* A kernel with two empty regions over its first dimension, which is right in every phase that has several. */
typedef struct Bench {
    Compilation compilation;
    Module module;
    Function kernel;
    Builder spine, first, second;
} Bench;

static const Type word = {.kind = TYPE_SCALAR, .scalar = U32, .bytes = 4, .alignment = 4};
static const Gang scalar = {.vectors = 1, .rows = 1}, lanes = {.width = {4, 64}, .vectors = 1, .rows = 1};

static Builder add_region(Bench *bench)
{
    Node *zero = build_integer(&bench->spine, I64, 0), *one = build_integer(&bench->spine, I64, 1);
    Node *region = build_node(&bench->spine, OP_REGION, VOID, 6, (Node *[]){zero, zero, zero, one, one, one});
    region->gang = scalar;
    return builder_inside(&bench->spine, region->body);
}

static void start(Bench *bench, Phase phase)
{
    *bench = (Bench){.kernel = {.name = "k", .is_kernel = true, .sees_groups = true, .swept = 1, .phase = phase}};
    bench->module.compilation = &bench->compilation;
    bench->spine = builder_at_end(&bench->compilation.arena, &bench->kernel, &bench->kernel.body);
    Node *whole = build_block(&bench->spine);
    bench->spine = builder_inside(&bench->spine, whole->body);
    bench->first = add_region(bench);
    bench->second = add_region(bench);
}

static Variable *add_word(Bench *bench)
{
    return add_variable(&bench->compilation.arena, &bench->kernel, "v", U64);
}

static Object *add_private(Bench *bench, Storage storage)
{
    Object *object = add_object(&bench->module, &bench->kernel, "p", &word, SPACE_PRIVATE);
    object->storage = storage;
    return object;
}

static void leave_as_it_is(Bench *bench)
{
    (void)bench;
}

static void keep_barrier(Bench *bench)
{
    build_node(&bench->first, OP_BARRIER, VOID, 0, NULL);
}

static void hoist_private_address(Bench *bench)
{
    build_address(&bench->spine, add_private(bench, STORAGE_STACK));
}

static void fence_in_spine(Bench *bench)
{
    build_node(&bench->spine, OP_FENCE, VOID, 0, NULL);
}

static void ask_for_other_id(Bench *bench)
{
    build_query(&bench->first, QUERY_LOCAL_ID, 1);
}

static void jump_out(Bench *bench)
{
    build_break(&bench->first, bench->spine.block->owner);
}

static void share_variable(Bench *bench)
{
    Variable *variable = add_word(bench);
    build_set(&bench->first, variable, build_integer(&bench->first, U64, 1));
    build_get(&bench->second, variable);
}

static void hand_on_id(Bench *bench)
{
    Variable *variable = add_word(bench);
    variable->is_shared = true;
    build_set(&bench->first, variable, build_query(&bench->first, QUERY_LOCAL_ID, 0));
}

static void wait_in_lanes(Bench *bench)
{
    bench->first.block->owner->gang = lanes;
    build_loop(&bench->first)->waits = true;
}

static void wait_in_boxes(Bench *bench)
{
    bench->kernel.sees_groups = false;
    build_loop(&bench->first)->waits = true;
}

static void leave_on_stack(Bench *bench)
{
    bench->first.block->owner->gang = lanes;
    build_address(&bench->first, add_private(bench, STORAGE_STACK));
}

static void share_gang_memory(Bench *bench)
{
    Object *object = add_private(bench, STORAGE_GANG);
    build_address(&bench->first, object);
    build_address(&bench->second, object);
}

static void use_vector(Bench *bench)
{
    build_node(&bench->first, OP_LANE_COUNT, I64, 0, NULL);
}

static void call_for_barrier(Bench *bench)
{
    Function *callee = NEW(&bench->compilation.arena, Function);
    Builder inside = builder_at_end(&bench->compilation.arena, callee, &callee->body);
    build_node(&inside, OP_BARRIER, VOID, 0, NULL);
    build_node(&bench->first, OP_CALL, VOID, 0, NULL)->callee = callee;
}

static const struct {
    Phase phase;
    void (*change)(Bench *bench);
    const char *complaint; /* NULL if there is none */
} cases[] = {
    {PHASE_REGIONS, leave_as_it_is, NULL},
    {PHASE_PLACED, leave_as_it_is, NULL},
    {PHASE_INLINED, leave_as_it_is, "no region may"},
    {PHASE_ONE_REGION, leave_as_it_is, "last node"},
    {PHASE_VECTORISED, leave_as_it_is, "no region may"},
    {PHASE_REGIONS, call_for_barrier, "calls a function"},
    {PHASE_REGIONS, keep_barrier, "outlived the cut"},
    {PHASE_REGIONS, hoist_private_address, "stands outside the regions"},
    {PHASE_REGIONS, fence_in_spine, "effect outside"},
    {PHASE_REGIONS, ask_for_other_id, "no region sweeps"},
    {PHASE_REGIONS, jump_out, "jumps out"},
    {PHASE_REGIONS, share_variable, "another region"},
    {PHASE_REGIONS, hand_on_id, "group's one variable"},
    {PHASE_REGIONS, use_vector, "too early"},
    {PHASE_SCHEDULED, wait_in_lanes, "waits in SIMD lanes"},
    {PHASE_SCHEDULED, wait_in_boxes, "may not have run"},
    {PHASE_SCHEDULED, leave_on_stack, NULL},
    {PHASE_PLACED, leave_on_stack, "would share"},
    {PHASE_PLACED, share_gang_memory, "two regions share"},
};

static bool verifies(Bench *bench)
{
    if (setjmp(bench->compilation.on_error))
        return false;
    verify_phase(&bench->compilation, &bench->kernel, "test");
    return true;
}

START_TEST(a_broken_contract_is_named)
{
    Bench bench;
    char *message = NULL;
    size_t length = 0;
    start(&bench, cases[_i].phase);
    cases[_i].change(&bench);
    bench.compilation.messages = open_memstream(&message, &length);
    bool passes = verifies(&bench);
    fclose(bench.compilation.messages);
    ck_assert_msg(cases[_i].complaint ? !passes && strstr(message, cases[_i].complaint) : passes, "got '%s'", message);
    free(message);
    arena_free(&bench.compilation.arena);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("phases");
    tcase_add_loop_test(tests, a_broken_contract_is_named, 0, COUNT_OF(cases));
    return run_suite("phases", tests);
}

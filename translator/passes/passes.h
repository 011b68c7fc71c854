/* Every pass. Each is a file that starts with its contract; pipeline.c puts them in order. */
#ifndef OCL2C_PASSES_PASSES_H
#define OCL2C_PASSES_PASSES_H

#include "analysis/memory.h"
#include "ir/edit.h"

enum { MOST_INLINED_NODES = 400000 }; /* in one function */

/* What a pass works on. */
typedef struct Work {
    Module *module;
    Compilation *compilation;
    Arena *arena;   /* for the IR */
    Arena *scratch; /* freed after the pass */
    Function *function;
    bool is_scalar;    /* this version runs one work-item at a time */
    bool has_fallback; /* a later version runs one at a time */
    bool is_explained; /* remarks are about this version */
    bool is_trial;     /* the function is a copy that will be thrown away */
} Work;

/* A pass returns whether it changed anything. */
bool note_whole_words(Work *work);
bool inline_calls(Work *work);
bool inline_unshared_calls(Work *work);
bool pass_by_value(Work *work);
bool promote_objects(Work *work);
bool simplify_values(Work *work);
bool remove_dead_code(Work *work);
bool tidy_control(Work *work);
bool flatten_branches(Work *work);
bool unroll_loops(Work *work);
bool split_variables(Work *work);
bool share_tables(Work *work);
bool roll_initialisers(Work *work);
bool settle_formats(Work *work);
bool settle_facts(Work *work);
bool find_effects(Work *work);
bool find_waits(Work *work);
bool keep_lockstep(Work *work);

bool hoist_invariants(Work *work);
bool hoist_operations(Work *work);
bool promote_scalars(Work *work);
bool sink_stores(Work *work);
bool add_uniform_counters(Work *work);
bool open_region(Work *work);
bool bound_regions(Work *work);
bool choose_lanes(Work *work);
bool interchange_loops(Work *work);
bool unroll_row_walks(Work *work);
bool rewrite_induction_variables(Work *work);
bool split_at_barriers(Work *work);
bool coalesce_bytes(Work *work);
bool prefetch_for_later_groups(Work *work);
bool narrow_integers(Work *work);
bool schedule_regions(Work *work);
bool place_objects(Work *work);
bool vectorise_regions(Work *work);
bool make_local_atomics_plain(Work *work);
bool sink_values(Work *work);

/* Whether a kernel could tell if the runtime cut its range into other groups. */
bool sees_groups(const Function *kernel);

/* What two of the passes would gain, given what is known of memory. */
int count_promotions(const Work *work, const Memory *memory);
int count_overtaking_loads(const Memory *memory);

/* A copy of a kernel, taken through the passes that precede the first to lean on assumptions about buffers. */
Work start_trial(const Work *work, unsigned assumptions);
/* Runs the clean-up passes until they find nothing more. */
void clean_up(Work *work);
/* Takes a new function through the passes that every function gets. */
void prepare_function(Work *work);

#endif

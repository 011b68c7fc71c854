/* Every pass. Each is a file that starts with its contract; pipeline.c puts them in order. */
#ifndef OCL2C_PASSES_PASSES_H
#define OCL2C_PASSES_PASSES_H

#include "ir/edit.h"

/* What a pass works on. */
typedef struct Work {
    Module *module;
    Compilation *compilation;
    Arena *arena;   /* for the IR */
    Arena *scratch; /* freed after the pass */
    Function *function;
    bool is_scalar;      /* this version runs one work-item at a time */
    unsigned may_assume; /* about buffers; a pass that gains from one of these adds it to the version */
    bool is_explained;   /* remarks are about this version */
} Work;

/* A pass returns whether it changed anything. */
bool inline_calls(Work *work);
bool promote_objects(Work *work);
bool simplify_values(Work *work);
bool remove_dead_code(Work *work);
bool tidy_control(Work *work);
bool flatten_branches(Work *work);
bool unroll_loops(Work *work);
bool split_variables(Work *work);
bool share_tables(Work *work);
bool settle_queries(Work *work);
bool find_effects(Work *work);

bool hoist_invariants(Work *work);
bool hoist_operations(Work *work);
bool keep_in_registers(Work *work);
bool delay_stores(Work *work);
bool twin_search_counters(Work *work);
bool open_region(Work *work);
bool bound_regions(Work *work);
bool choose_lanes(Work *work);
bool assume_small_buffers(Work *work);
bool interchange_loops(Work *work);
bool unroll_row_walks(Work *work);
bool rebase_counters(Work *work);
bool split_at_barriers(Work *work);
bool move_whole_words(Work *work);
bool prefetch_for_later_groups(Work *work);
bool narrow_integers(Work *work);
bool schedule_regions(Work *work);
bool place_objects(Work *work);
bool vectorise_regions(Work *work);
bool make_local_atomics_plain(Work *work);
bool sink_values(Work *work);

/* Runs the clean-up passes until they find nothing more. */
void clean_up(Work *work);
/* A vectorised copy of a pure function, made once for each width. */
Function *vector_form(Work *work, Function *function, Width width);

#endif

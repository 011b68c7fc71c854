/* Loops that a counter drives, and what stays the same in them. */
#ifndef OCL2C_ANALYSIS_LOOPS_H
#define OCL2C_ANALYSIS_LOOPS_H

#include "analysis/index.h"

/* LOOP { pure head; IF (test) BREAK; body; SET counter } */
typedef struct CountedLoop {
    Node *loop;
    Node *exit;   /* the IF */
    Node *read;   /* the GET of the counter, in the head */
    Node *update; /* its only SET in the loop */
    Node *start;  /* the value that it enters with; NULL if unknown */
    /* Both NULL unless it is `for (; counter < limit; counter += step)`, with neither changing in the loop. */
    Node *limit, *step;
    bool includes_limit; /* <= */
    bool has_other_exits;
} CountedLoop;

/* `variable = variable + step`, where a pointer's step counts bytes. */
typedef struct Advance {
    Node *read;    /* the GET */
    Index step;    /* with no base */
    bool is_exact; /* else it is right modulo the variable's range */
} Advance;

bool match_advance(const Function *function, const Node *set, Advance *advance);
/* The IF that ends a head of pure operations and GETs by leaving the loop, or NULL. */
Node *loop_exit(const Node *loop);
bool match_counted_loop(Node *loop, CountedLoop *counted);
/* How often the body runs if constants decide it, other exits aside; -1 if they don't, or past `most`. */
int constant_trips(const CountedLoop *counted, int most);
/* Whether `value` is the same in every round, and is a small pure expression if it stands inside the loop. */
bool is_invariant(Node *value, const Node *loop);
/* Whether it could be computed for any round, from the counter and from what is invariant. */
bool follows_counter(Node *value, const CountedLoop *counted);
/* The same value, computed before the loop. */
Node *invariant_before(Arena *arena, Function *function, Node *value, Node *loop);

#endif

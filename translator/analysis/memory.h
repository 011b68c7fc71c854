/* Every question about memory: may two accesses touch, and what may some code read or write?
 *
 * Two buffers may be one, whatever their spaces and qualifiers, unless one is `restrict` or the version assumes that
 * they are disjoint. Objects, local arguments and arguments passed by value each have memory of their own.
 */
#ifndef OCL2C_ANALYSIS_MEMORY_H
#define OCL2C_ANALYSIS_MEMORY_H

#include "analysis/index.h"
#include "analysis/pointers.h"

/* It stays right while a pass rewrites the function. Change the flags in a copy to ask "what if?". */
typedef struct Memory {
    const Function *function;
    Pointers pointers;
    bool assumes_disjoint;
    bool ignores_restrict;
} Memory;

Memory analyse_memory(Arena *arena, const Function *function);

/* Whether a LOAD, STORE or ATOMIC may change the buffer or object of another, at any time and in any work-item. */
bool may_alias(const Memory *memory, const Node *a, const Node *b);
/* Whether a node lets other work-items in, or does what nobody can see into. No access may pass it. */
bool synchronises(const Function *function, const Node *node);
/* Whether one work-item must keep an access and any other node in order. It takes the values that both use to be the
 * same for both, so it says nothing of other rounds of a loop. */
bool may_conflict(const Memory *memory, const Node *access, const Node *other);

/* What a block does to memory, with all that is nested in it. */
typedef struct Effects {
    NodeList loads, stores;
    bool synchronises;
} Effects;

Effects effects_of(Arena *arena, const Function *function, const Block *block);
/* Whether any round of a loop with these effects may change what `load` reads in any round. */
bool may_be_written(const Memory *memory, const Node *load, const Node *loop, const Effects *effects);
/* Whether a work-item may run a region with these effects twice: it would only store the same values again. */
bool is_idempotent(const Memory *memory, const Effects *effects);

/* What a function may do with the memory behind one of its parameters. */
typedef struct ParameterUse {
    bool is_read;
    bool is_written;     /* through a pointer that derives from it */
    bool may_be_written; /* through one of unknown origin */
} ParameterUse;

ParameterUse *find_parameter_uses(Arena *arena, const Memory *memory);

/* What a function does with the address of one of its private objects, and with the offsets from it. */
typedef struct ObjectUse {
    NodeList addresses;
    NodeList accesses; /* the loads from it, and the stores to it */
    NodeList escapes;  /* all other users */
    bool is_loaded;
} ObjectUse;

/* By object id. */
ObjectUse *find_object_uses(Arena *arena, const Function *function);

/* Sets is_interleaved of each private object: all its accesses are whole elements of one size. */
void note_layouts(Arena *arena, const Function *function);

/* The rest follows from an access alone. */

/* The private object that a value points into, as far as its root tells; else NULL. */
Object *private_object(Node *value);
/* The object that it reads, if that is one of the program's constants; else NULL. */
const Object *accessed_constant(const Node *access);
/* Its space, with SPACE_GENERIC resolved where its root tells. */
Space accessed_space(const Function *function, const Node *access);
/* Whether it is to the caller's buffer, `global` or `constant`, as far as its root or its space tells. */
bool accesses_buffer(const Function *function, const Node *access);
/* Whether it is to a known field of an image or a value that the kernel was passed: always there, never changed. */
bool accesses_argument(const Function *function, const Node *access, int64_t *offset);
/* Whether it is to local or private memory or to the program's own objects, whose limits are below 2 GiB... */
bool is_small_memory(const Function *function, const Node *access);
/* ...or else to a buffer that the version assumes to be as small. */
bool stays_within_2_gib(const Function *function, const Node *access);
/* Its address, for comparing with that of another access that happens too. In small memory, two valid addresses that
 * are neighbours modulo 2^32 are true neighbours, so this sees through `uint` arithmetic there. */
Index access_index(const Function *function, const Node *access);

#endif

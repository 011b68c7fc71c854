/* What a helper touches through a pointer parameter, where that is a few scalars at known places. */
#ifndef OCL2C_ANALYSIS_FOOTPRINTS_H
#define OCL2C_ANALYSIS_FOOTPRINTS_H

#include "ir/ir.h"

typedef struct Touch {
    int64_t offset;
    Scalar type;
    bool is_written;
} Touch;

struct Footprint {
    bool is_known; /* the pointer may be a private one, and it has no other use */
    LIST(Touch) touches;
};

/* By parameter. The function's callees must have theirs. */
Footprint *find_footprints(Arena *arena, const Function *function);
/* Whether a helper's only effects are on its own objects and its parameters' known footprints. */
bool keeps_to_footprints(const Function *function);

#endif

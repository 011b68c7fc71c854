/* One kernel's code for the launches that have its facts, in the fastest of the ways that it has been built. */
#ifndef OCL2C_HOST_VARIANT_H
#define OCL2C_HOST_VARIANT_H

#include "cache.h"
#include "tuning.h"

enum { ALTERNATIVE_COUNT = 9 };

typedef struct Variant {
    Arena arena; /* holds the variant itself */
    Span pieces;
    const char *name;
    StringList options;
    unsigned long_dimensions; /* as the options say */
    const ocl2c_kernel *_Atomic best, *_Atomic rival;
    Tuning tuning;
    unsigned chosen; /* a bit for each alternative that has won */
    int tried;
    int64_t price; /* of its build, in nanoseconds, even if that is in the cache now */
    Digest best_code, rival_code;
    /* None is unloaded before the program is, since a launch may still hold it. */
    HostLibrary first_library, rival_libraries[ALTERNATIVE_COUNT];
} Variant;

/* `pieces` and `name` must outlive it. */
Variant *make_variant(Task *task, Span pieces, const char *name, StringList options);
void free_variant(Variant *variant);

HostCode variant_code(Variant *variant);
/* Does what its tuning waits for, if anything. One thread at a time may call it. */
void tune_variant(Task *task, Variant *variant);

#endif

/* Plans which versions of a kernel to compile. */
#ifndef OCL2C_PASSES_VERSIONS_H
#define OCL2C_PASSES_VERSIONS_H

#include "passes/passes.h"

enum { MOST_VERSIONS = 4 };

typedef struct Version {
    const char *name; /* ends that of its C function */
    unsigned assumptions;
    bool is_scalar; /* it runs one work-item at a time */
    bool is_fallback;
} Version;

/* In the order to try them. The last assumes only what is known of the launch. */
typedef struct Plan {
    int count;
    Version versions[MOST_VERSIONS];
} Plan;

/* Leaves the kernel, which is work->function, as it is. */
Plan plan_versions(const Work *work, LaunchFacts launch);

#endif

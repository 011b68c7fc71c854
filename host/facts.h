/* Which facts about a launch to give the translator. */
#ifndef OCL2C_HOST_FACTS_H
#define OCL2C_HOST_FACTS_H

#include "task.h"

/* The kinds of fact that have differed between a kernel's launches, and are no longer offered. The low bits are the
 * OCL2C_ASSUMES_ flags. */
typedef unsigned Doubts;
enum {
    DOUBTS_ASSUMPTIONS = 0xFF,
    DOUBTS_LOCAL_SIZE = 1 << 8,
    DOUBTS_GLOBAL_SIZE = 1 << 9,
    DOUBTS_SCALARS = 1 << 10,
    DOUBTS_FORMATS = 1 << 11, /* and samplers */
    DOUBTS_ALL = (1 << 12) - 1,
};

typedef struct LaunchView {
    const ReflectedKernel *kernel;
    const ocl2c_range *range;
    const ocl2c_argument *arguments;
} LaunchView;

void add_fact_options(Task *task, const LaunchView *launch, Doubts doubts, StringList *options);

/* Whether the user's options give facts of their own, which then stand alone. */
bool states_facts(StringList options);

bool have_same_facts(const ocl2c_kernel *a, const ocl2c_kernel *b);

/* The kinds of `code`'s facts that the launch contradicts. */
Doubts doubts_about(const ocl2c_kernel *code, const LaunchView *launch);

/* The dimensions along which the options promise long rows. */
unsigned long_dimensions(const ocl2c_range *range, Doubts doubts);
/* Whether code that accepts the launch would be slow at it, since it was made for much longer rows. */
bool is_too_narrow(const ocl2c_kernel *code, unsigned long_dimensions, const ocl2c_range *range);

#endif

/* Compares two runs' results within a launch's tolerance, and says how they differ. */
#ifndef OCL2C_HARNESS_COMPARE_H
#define OCL2C_HARNESS_COMPARE_H

#include "launch/launch.h"

typedef enum Agreement { IDENTICAL, WITHIN_TOLERANCE, DIFFERENT } Agreement;

typedef struct Side {
    const char *name;
    unsigned char *const *results; /* by argument; NULL where it has none */
} Side;

typedef struct Comparison {
    Agreement agreement;
    const char *summary; /* a few words */
    const char *failure; /* the first result that is beyond the tolerance, in one line */
    StringList details;  /* lines */
} Comparison;

Comparison compare_results(Session *session, const Launch *launch, Side actual, Side reference);

#endif

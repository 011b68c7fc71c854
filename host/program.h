/* What the files that make a program and its code share. */
#ifndef OCL2C_HOST_PROGRAM_H
#define OCL2C_HOST_PROGRAM_H

#include "binary.h"
#include "facts.h"

#include <pthread.h>

/* Each miss doubts one more kind of fact, once the kernel has had code for this many formats. */
enum { MOST_FORMAT_VARIANTS = 6, MOST_VARIANTS = MOST_FORMAT_VARIANTS + 10 };

/* One kernel's code, for the launches that have its facts. */
typedef struct Variant {
    HostLibrary library; /* unless the program's serves */
    const ocl2c_kernel *kernel;
} Variant;

typedef struct KernelCode {
    pthread_mutex_t making;
    Doubts doubts;
    Variant variants[MOST_VARIANTS];
    _Atomic int variant_count; /* a variant never changes once it is counted */
} KernelCode;

struct HostProgram {
    const Host *host;
    Arena arena; /* holds the program itself, and is closed once that is made */
    Span bytes;  /* of the binary */
    Binary binary;
    StringList later_options;
    bool states_facts;
    Reflection reflection;
    KernelCode *kernels;
    /* Of the whole program, under `making`. */
    pthread_mutex_t making;
    HostBytes code;
    HostLibrary library;
};

#endif

/* What the files that make a program and its code share. */
#ifndef OCL2C_HOST_PROGRAM_H
#define OCL2C_HOST_PROGRAM_H

#include "binary.h"

#include <pthread.h>

typedef struct KernelCode {
    pthread_mutex_t making;
    HostLibrary library; /* unless the program's serves */
    const ocl2c_kernel *_Atomic kernel;
} KernelCode;

struct HostProgram {
    const Host *host;
    Arena arena; /* holds the program itself, and is closed once that is made */
    Span bytes;  /* of the binary */
    Binary binary;
    StringList later_options;
    Reflection reflection;
    KernelCode *kernels;
    /* Of the whole program, under `making`. */
    pthread_mutex_t making;
    HostBytes code;
    HostLibrary library;
};

#endif

/* Facts about the CPU and its memory, which are read once. */
#ifndef OCL2C_DRIVER_MACHINE_H
#define OCL2C_DRIVER_MACHINE_H

#include "opencl.h"

typedef struct Machine {
    char name[128];
    cl_uint cores; /* that the process may run on */
    cl_uint megahertz;
    cl_uint vector_bytes;
    cl_uint cache_line_bytes;
    cl_ulong cache_bytes;
    cl_ulong memory_bytes;
    cl_ulong largest_allocation;
} Machine;

const Machine *machine(void);

/* The one clock of the host and the device. */
cl_ulong nanoseconds_now(void);
cl_ulong clock_resolution(void);

#endif

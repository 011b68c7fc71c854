/* Kernels and their arguments. */
#ifndef OCL2C_DRIVER_KERNEL_H
#define OCL2C_DRIVER_KERNEL_H

#include "program.h"

typedef struct Slot {
    bool is_set;
    cl_mem memory; /* not held, as OpenCL requires, unless the kernel is a launch's copy */
    void *value;   /* room for a value, an ocl2c_image or an ocl2c_sampler */
} Slot;

/* One block holds it, its arguments, its slots and their values. */
struct _cl_kernel {
    Object object;
    cl_program program; /* held and pinned */
    HostProgram *code;
    size_t index; /* in the reflection */
    const ReflectedKernel *reflected;
    size_t unset_count;
    ocl2c_argument *arguments; /* as the runtime takes them */
    Slot *slots;
};

/* With the same arguments; NULL if there is no memory. */
cl_kernel copy_kernel(cl_kernel kernel);

/* arguments.c */
/* What a parameter needs in its slot. */
size_t value_bytes(const ReflectedParameter *parameter);
size_t local_memory_bytes(cl_kernel kernel);

#endif

/* What all handles share: their kind, their references and the lock that guards whatever changes in them. */
#ifndef OCL2C_DRIVER_OBJECT_H
#define OCL2C_DRIVER_OBJECT_H

#include "opencl.h"

#include <pthread.h>
#include <stdatomic.h>

/* Numbers that stray memory is unlikely to hold. */
typedef enum Kind {
    KIND_FREED,
    KIND_PLATFORM = 0x0C12C001,
    KIND_DEVICE,
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_EVENT,
    KIND_MEMORY,
    KIND_SAMPLER,
    KIND_PROGRAM,
    KIND_KERNEL,
} Kind;

/* The first member of every handle's struct. */
typedef struct Object {
    const cl_icd_dispatch *dispatch; /* the loader expects it first */
    Kind kind;
    atomic_uint references;
    cl_context context;             /* held; NULL for a context, the platform and the device */
    void (*finalize)(void *handle); /* frees what the object owns; may be NULL */
} Object;

extern const cl_icd_dispatch dispatch_table;

static inline bool is_a(const void *handle, Kind kind)
{
    return handle && ((const Object *)handle)->kind == kind;
}

static inline cl_context context_of(const void *handle)
{
    return ((const Object *)handle)->context;
}

/* Zeroed past its Object, with one reference; NULL if there is no memory. */
void *new_object(Kind kind, size_t bytes, cl_context context, void (*finalize)(void *handle));

/* Both take NULL. A release may call the program back, so it must not be made under the lock. */
void *retain(void *handle);
void release(void *handle);
cl_uint reference_count(const void *handle);

/* The bodies of clRetainX() and clReleaseX(). */
cl_int retain_handle(void *handle, Kind kind, cl_int invalid);
cl_int release_handle(void *handle, Kind kind, cl_int invalid);

/* The two ends of a call that returns a handle. Delivering NULL means that there was no memory for it. */
void *deliver(void *handle, cl_int *error);
void *refuse(cl_int reason, cl_int *error);

/* A function to call when a context or memory object goes. */
typedef struct Destructor {
    struct Destructor *next;
    union {
        void(CL_CALLBACK *of_context)(cl_context, void *);
        void(CL_CALLBACK *of_memory)(cl_mem, void *);
    };
    void *user_data;
} Destructor;

cl_int push_destructor(Destructor **stack, Destructor destructor);
void run_destructors(Destructor *stack, void *handle);

/* The driver's only lock. It is held for moments, and never while a command, a build or a callback runs. */
void lock_driver(void);
void unlock_driver(void);
void wait_unlocked(pthread_cond_t *condition);

#endif

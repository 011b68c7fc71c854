/* The border between generated code and the runtime. Programs call the typed launchers instead.
 *
 * A generated file describes each kernel with an ocl2c_kernel. Built with -DOCL2C_PLUGIN, it leaves out the typed
 * launchers, needs libm alone and exports `const ocl2c_module ocl2c_plugin` for a host that loads it with dlopen.
 */
#ifndef OCL2C_KERNEL_H
#define OCL2C_KERNEL_H

#include <ocl2c/ocl2c.h>

/* Standalone output makes the runtime static. */
#ifndef OCL2C_API
#define OCL2C_API
#endif

#define OCL2C_ABI_VERSION 1
#define OCL2C_UNKNOWN_BYTES SIZE_MAX

enum {
    OCL2C_MAX_GROUP_ITEMS = 8192,
    OCL2C_SCRATCH_ALIGNMENT = 128,
    OCL2C_SCRATCH_MARGIN = 4096, /* readable, writable bytes before and after a thread's scratch memory */
    OCL2C_MAX_GANG_ITEMS = 256,
};

typedef enum ocl2c_parameter_kind {
    OCL2C_PARAMETER_VALUE, /* a scalar, vector or struct */
    OCL2C_PARAMETER_BUFFER,
    OCL2C_PARAMETER_LOCAL,
    OCL2C_PARAMETER_IMAGE,
    OCL2C_PARAMETER_SAMPLER,
} ocl2c_parameter_kind;

typedef struct ocl2c_parameter {
    const char *name;
    const char *type; /* of the value or the pointee, as OpenCL C spells it: "float4", "Body", "image2d_t" */
    ocl2c_parameter_kind kind;
    char element_kind;    /* 'i', 'u' or 'f' as in NumPy; 'V' for a struct, void, image or sampler */
    size_t element_bytes; /* of one component; zero for 'V' */
    size_t bytes;         /* of the value or the pointee; zero for void */
    int is_read, is_written;
} ocl2c_parameter;

/* A buffer is its start and size; a value, ocl2c_image or ocl2c_sampler is its address and size; local memory is
 * NULL and its size. A work-group gets its local memory's address, and images with their pitches filled in. */
typedef struct ocl2c_argument {
    void *data;
    size_t bytes;
} ocl2c_argument;

/* One work-group. Dimensions that the range lacks have size 1 and id 0. */
typedef struct ocl2c_group {
    size_t dimensions;
    size_t global_size[3], global_offset[3], enqueued_size[3], count[3];
    size_t id[3], size[3];
    size_t first[3];             /* the global id of its first work-item */
    unsigned char *local_memory; /* the kernel's own variables, then its local arguments */
    size_t local_bytes;
    unsigned char *private_memory;
    size_t private_bytes;
    int disjoint; /* nonzero if OCL2C_ASSUMES_DISJOINT holds */
    /* Fails the launch with OCL2C_CHECK_FAILED. The first message stands, and no more work-groups start. */
    void (*report)(const struct ocl2c_group *group, const char *format, ...);
    void *launch;                        /* the runtime's own */
    const struct ocl2c_watcher *watcher; /* only with OCL2C_KERNEL_WATCHED */
} ocl2c_group;

enum {
    OCL2C_WATCH_READ,
    OCL2C_WATCH_WRITE,
    OCL2C_WATCH_ATOMIC_READ,
    OCL2C_WATCH_ATOMIC_WRITE,
    OCL2C_WATCH_ATOMIC_UPDATE
};
enum { OCL2C_WATCH_SYNCHRONISES = 1, OCL2C_WATCH_EQUAL_WRITES = 2 };

/* What a kernel calls under --checked=all. A `place` is "file:line", and an `item` counts within its group. */
typedef struct ocl2c_watcher {
    /* As each work-item starts, which must leave if this gives zero. No store is smaller than `granule`. */
    int (*start)(const ocl2c_group *group, unsigned flags, unsigned sub_group_size, unsigned granule);
    /* Marks private memory as never written. */
    void (*forget)(const ocl2c_group *group, const char *address, size_t bytes);
    /* Takes the bits of a write, and those of them that were never written. Gives the latter for a read. */
    uint64_t (*access)(const ocl2c_group *group, const char *place, size_t item, unsigned barriers, unsigned kind,
                       const char *address, size_t bytes, uint64_t bits, uint64_t unset);
    void (*fault)(const ocl2c_group *group, const char *place, size_t item, const char *kind, const char *format,
                  int64_t first, int64_t second);
} ocl2c_watcher;

enum {
    OCL2C_ASSUMES_SMALL_IDS = 1,     /* global offset + global size < 2^31 in every dimension */
    OCL2C_ASSUMES_DISJOINT = 2,      /* no written buffer or image overlaps another */
    OCL2C_ASSUMES_FEW_GROUPS = 4,    /* at most 2^21 groups in every dimension */
    OCL2C_ASSUMES_SMALL_BUFFERS = 8, /* every buffer is under 2 GiB */
};

typedef enum ocl2c_cpu { OCL2C_CPU_ANY, OCL2C_CPU_AVX2, OCL2C_CPU_AVX512 } ocl2c_cpu;

/* One translation of a kernel. */
typedef struct ocl2c_version {
    void (*run_group)(const ocl2c_group *group, const ocl2c_argument *arguments);
    unsigned assumptions;
    ocl2c_cpu cpu;
    size_t local_bytes; /* of the kernel's own variables */
    /* Private memory is gang_bytes + item_bytes * (the group's work-items, rounded up to a multiple of 64). */
    size_t gang_bytes, item_bytes;
    size_t gang[3];   /* work-items that run together; groups that the runtime shapes are multiples where possible */
    size_t tile[3];   /* the group that suits the cache; all zero if any will do */
    size_t cost;      /* rough scalar operations per work-item; zero if a loop of unknown length decides it */
    size_t fewest[3]; /* with fewer work-items in a row than this, its lanes would idle and the next version runs */
} ocl2c_version;

enum {
    OCL2C_KERNEL_SEES_GROUPS = 1, /* without it, the runtime may cut the range into groups of any shape and size */
    OCL2C_KERNEL_NON_UNIFORM = 2, /* the local size need not divide the global size */
    OCL2C_KERNEL_PRINTS = 4,
    OCL2C_KERNEL_CHECKED = 8,  /* needs the size of every buffer */
    OCL2C_KERNEL_FLUSHES = 16, /* runs with subnormal numbers read and written as zero */
    OCL2C_KERNEL_WAITS = 32,   /* a work-item may wait for another; comes with OCL2C_KERNEL_SEES_GROUPS */
    OCL2C_KERNEL_HAS_FACTS = 64,
    OCL2C_KERNEL_WATCHED = 128, /* comes with OCL2C_KERNEL_CHECKED */
};

#define OCL2C_FORMAT_BITS(order, type) ((uint64_t)(order) << 32 | (uint32_t)(type))

typedef struct ocl2c_argument_fact {
    size_t index;
    uint64_t bits; /* of a scalar or sampler; an image's OCL2C_FORMAT_BITS */
    const char *option;
} ocl2c_argument_fact;

/* What a kernel was translated for, and every launch must have. A size of zero stands for any. */
typedef struct ocl2c_facts {
    unsigned assumptions;
    size_t local_size[3], global_size[3];
    size_t argument_count;
    const ocl2c_argument_fact *arguments;
} ocl2c_facts;

typedef struct ocl2c_kernel {
    const char *name;
    unsigned flags;
    size_t required_size[3]; /* reqd_work_group_size, or zeros */
    size_t parameter_count;
    const ocl2c_parameter *parameters;
    size_t version_count;
    const ocl2c_version *versions; /* the first whose assumptions and CPU hold runs; the last always holds */
    const ocl2c_facts *facts;      /* only with OCL2C_KERNEL_HAS_FACTS */
} ocl2c_kernel;

typedef struct ocl2c_module {
    int abi_version;
    size_t kernel_count;
    const ocl2c_kernel *const *kernels;
} ocl2c_module;

/* Runs every work-item of `range` and returns when all are done. Any number of threads may call it at once. */
OCL2C_API ocl2c_status ocl2c_launch(const ocl2c_kernel *kernel, const ocl2c_range *range,
                                    const ocl2c_argument *arguments);

/* For a host that translates for each launch. All three need valid arguments. */

/* The option that states a fact of the kernel's which does not hold for this launch; else NULL. */
OCL2C_API const char *ocl2c_contradicted_fact(const ocl2c_kernel *kernel, const ocl2c_range *range,
                                              const ocl2c_argument *arguments);
/* Those of the OCL2C_ASSUMES_ flags in `asked` that hold, however the runtime may shape the groups. */
OCL2C_API unsigned ocl2c_sure_assumptions(const ocl2c_kernel *kernel, const ocl2c_range *range,
                                          const ocl2c_argument *arguments, unsigned asked);
OCL2C_API uint64_t ocl2c_argument_bits(const ocl2c_parameter *parameter, const ocl2c_argument *argument);

#endif

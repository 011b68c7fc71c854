/* What a caller of generated launchers needs: ranges, statuses, images and samplers. */
#include <ocl2c/image.h> /* outside the guard, as a standalone header holds it only if it needs it */

#ifndef OCL2C_OCL2C_H
#define OCL2C_OCL2C_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ocl2c_status {
    OCL2C_SUCCESS = 0,
    OCL2C_INVALID_RANGE = 1,
    OCL2C_INVALID_LOCAL_SIZE = 2,
    OCL2C_INVALID_ARGUMENT = 3,
    OCL2C_OUT_OF_MEMORY = 4,
    OCL2C_CHECK_FAILED = 5, /* only from kernels translated with --checked */
} ocl2c_status;

/* Why the calling thread's last launch failed. */
const char *ocl2c_last_error(void);

/* The work-items of a launch. Start from ocl2c_range_1d() or its kin; zero is the default of every other field. */
typedef struct ocl2c_range {
    unsigned dimensions;
    size_t global[3];
    size_t local[3]; /* all zero: the runtime chooses */
    size_t offset[3];
    int threads;       /* zero: OpenMP's default */
    int disjoint;      /* nonzero promises that no buffer which the kernel writes overlaps another */
    int small_buffers; /* nonzero promises that every buffer is under 2 GiB */
} ocl2c_range;

static inline ocl2c_range ocl2c_range_3d(size_t x, size_t y, size_t z)
{
    ocl2c_range range = {3, {x, y, z}, {0, 0, 0}, {0, 0, 0}, 0, 0, 0};
    return range;
}

static inline ocl2c_range ocl2c_range_2d(size_t x, size_t y)
{
    ocl2c_range range = ocl2c_range_3d(x, y, 1);
    range.dimensions = 2;
    return range;
}

static inline ocl2c_range ocl2c_range_1d(size_t x)
{
    ocl2c_range range = ocl2c_range_3d(x, 1, 1);
    range.dimensions = 1;
    return range;
}

#ifdef __cplusplus
}
#endif

#endif

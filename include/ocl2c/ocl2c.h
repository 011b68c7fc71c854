/* What a caller of generated launchers needs: ranges, statuses, images and samplers. */
#ifndef OCL2C_OCL2C_H
#define OCL2C_OCL2C_H

#include <stddef.h>
#include <stdint.h>

/* Standalone output makes the runtime static. */
#ifndef OCL2C_API
#define OCL2C_API
#endif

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
OCL2C_API const char *ocl2c_last_error(void);

/* The work-items of a launch. Start from ocl2c_range_1d() or its kin; zero is the default of every other field. */
typedef struct ocl2c_range {
    unsigned dimensions;
    size_t global[3];
    size_t local[3]; /* all zero: the runtime chooses */
    size_t offset[3];
    int threads;  /* zero: OpenMP's default */
    int disjoint; /* nonzero promises that no buffer which the kernel writes overlaps another */
} ocl2c_range;

static inline ocl2c_range ocl2c_range_3d(size_t x, size_t y, size_t z)
{
    ocl2c_range range = {3, {x, y, z}, {0, 0, 0}, {0, 0, 0}, 0, 0};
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

/* Channel orders and types have the values of OpenCL's CL_R, CL_SNORM_INT8 and so on. */
typedef enum ocl2c_channel_order {
    OCL2C_R = 0x10B0,
    OCL2C_A = 0x10B1,
    OCL2C_RG = 0x10B2,
    OCL2C_RA = 0x10B3,
    OCL2C_RGBA = 0x10B5,
    OCL2C_BGRA = 0x10B6,
    OCL2C_ARGB = 0x10B7,
    OCL2C_INTENSITY = 0x10B8,
    OCL2C_LUMINANCE = 0x10B9,
} ocl2c_channel_order;

typedef enum ocl2c_channel_type {
    OCL2C_SNORM_INT8 = 0x10D0,
    OCL2C_SNORM_INT16 = 0x10D1,
    OCL2C_UNORM_INT8 = 0x10D2,
    OCL2C_UNORM_INT16 = 0x10D3,
    OCL2C_SIGNED_INT8 = 0x10D7,
    OCL2C_SIGNED_INT16 = 0x10D8,
    OCL2C_SIGNED_INT32 = 0x10D9,
    OCL2C_UNSIGNED_INT8 = 0x10DA,
    OCL2C_UNSIGNED_INT16 = 0x10DB,
    OCL2C_UNSIGNED_INT32 = 0x10DC,
    OCL2C_HALF_FLOAT = 0x10DD,
    OCL2C_FLOAT = 0x10DE,
} ocl2c_channel_type;

/* A view of the caller's pixels. An extent that the image lacks is 1; an image array counts its layers in `depth`. */
typedef struct ocl2c_image {
    void *pixels;
    size_t row_pitch, slice_pitch; /* in bytes; zero: tightly packed */
    int32_t width, height, depth;
    int32_t order; /* an ocl2c_channel_order */
    int32_t type;  /* an ocl2c_channel_type */
} ocl2c_image;

/* One address mode, one filter and optionally OCL2C_NORMALIZED_COORDS, joined by `|` as in OpenCL C. */
typedef uint32_t ocl2c_sampler;
enum {
    OCL2C_NORMALIZED_COORDS = 1,
    OCL2C_ADDRESS_NONE = 0,
    OCL2C_ADDRESS_CLAMP_TO_EDGE = 2,
    OCL2C_ADDRESS_CLAMP = 4,
    OCL2C_ADDRESS_REPEAT = 6,
    OCL2C_ADDRESS_MIRRORED_REPEAT = 8,
    OCL2C_FILTER_NEAREST = 0x10,
    OCL2C_FILTER_LINEAR = 0x20,
};

#ifdef __cplusplus
}
#endif

#endif

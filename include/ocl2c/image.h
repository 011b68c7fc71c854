/* Images and samplers, as launchers take them. */
#ifndef OCL2C_IMAGE_H
#define OCL2C_IMAGE_H

#include <stddef.h>
#include <stdint.h>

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

#endif

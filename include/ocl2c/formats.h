/* The image formats that kernels can use, as rows for the runtime and its hosts. Programs need only image.h. */
#ifndef OCL2C_FORMATS_H
#define OCL2C_FORMATS_H

#include <ocl2c/image.h>

/* ROW(name after OCL2C_ or CL_, channels) */
#define OCL2C_CHANNEL_ORDERS(ROW) \
    ROW(R, 1) ROW(A, 1) ROW(RG, 2) ROW(RA, 2) ROW(RGBA, 4) ROW(BGRA, 4) ROW(ARGB, 4) ROW(INTENSITY, 1) ROW(LUMINANCE, 1)

/* ROW(name after OCL2C_ or CL_, NumPy's letter for a channel, its bytes, whether it reads as a fraction) */
#define OCL2C_CHANNEL_TYPES(ROW) \
    ROW(SNORM_INT8, 'i', 1, 1) \
    ROW(SNORM_INT16, 'i', 2, 1) \
    ROW(UNORM_INT8, 'u', 1, 1) \
    ROW(UNORM_INT16, 'u', 2, 1) \
    ROW(SIGNED_INT8, 'i', 1, 0) \
    ROW(SIGNED_INT16, 'i', 2, 0) \
    ROW(SIGNED_INT32, 'i', 4, 0) \
    ROW(UNSIGNED_INT8, 'u', 1, 0) \
    ROW(UNSIGNED_INT16, 'u', 2, 0) \
    ROW(UNSIGNED_INT32, 'u', 4, 0) \
    ROW(HALF_FLOAT, 'f', 2, 0) \
    ROW(FLOAT, 'f', 4, 0)

#endif

#ifndef OCL2C_DRIVER_SAMPLER_H
#define OCL2C_DRIVER_SAMPLER_H

#include "opencl.h"

#include <ocl2c/image.h>

/* The sampler as kernels take it. */
ocl2c_sampler sampler_bits(cl_sampler sampler);

#endif

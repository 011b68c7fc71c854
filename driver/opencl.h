/* Khronos's declarations of every call that the driver defines, the deprecated ones included. */
#ifndef OCL2C_DRIVER_OPENCL_H
#define OCL2C_DRIVER_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl_icd.h>

#include <stdbool.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

#endif

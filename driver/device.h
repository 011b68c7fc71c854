/* The one platform, its one device, and the limits that the device reports and other calls enforce. */
#ifndef OCL2C_DRIVER_DEVICE_H
#define OCL2C_DRIVER_DEVICE_H

#include "object.h"

struct _cl_platform_id {
    Object object;
};

struct _cl_device_id {
    Object object;
};

extern struct _cl_platform_id the_platform;
extern struct _cl_device_id the_device;

#define VENDOR_NAME "ocl2c"
#define PROFILE_NAME "FULL_PROFILE"
#define VERSION_NAME "OpenCL 3.0 ocl2c " OCL2C_VERSION

enum {
    BASE_ALIGNMENT = 128, /* of a long16 */
    MAX_IMAGE_2D_EXTENT = 1 << 15,
    MAX_IMAGE_3D_EXTENT = 2048,
    MAX_IMAGE_LAYERS = 2048,
    MAX_IMAGE_BUFFER_PIXELS = 1 << 27, /* so that an offset in a row fits an int */
    HOST_QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

/* The options that make a program's macros agree with the device's answers, ending with NULL. Call it once. */
const char *const *device_definitions(void);

/* CL_SUCCESS if the device is of that type, or else CL_DEVICE_NOT_FOUND or CL_INVALID_DEVICE_TYPE. */
cl_int match_device_type(cl_device_type type);

/* The list may be absent. */
cl_int check_devices(cl_uint count, const cl_device_id *devices);

size_t preferred_group_multiple(void);

#endif

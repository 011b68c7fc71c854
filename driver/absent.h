/* Stand-ins for the calls of Direct3D sharing, which Khronos's headers declare only on Windows. */
#ifndef OCL2C_DRIVER_ABSENT_H
#define OCL2C_DRIVER_ABSENT_H

#include "opencl.h"

cl_int find_no_direct3d_device(cl_platform_id platform, cl_uint source, void *object, cl_uint set, cl_uint room,
                               cl_device_id *devices, cl_uint *count);
cl_int find_no_media_device(cl_platform_id platform, cl_uint adapter_count, void *types, void *adapters, cl_uint set,
                            cl_uint room, cl_device_id *devices, cl_uint *count);
cl_mem refuse_direct3d_buffer(cl_context context, cl_mem_flags flags, void *resource, cl_int *error);
cl_mem refuse_direct3d_texture(cl_context context, cl_mem_flags flags, void *resource, cl_uint part, cl_int *error);
cl_mem refuse_media_surface(cl_context context, cl_mem_flags flags, cl_uint adapter, void *surface, cl_uint plane,
                            cl_int *error);

/* Every call that acquires or releases the objects of another API. */
cl_int refuse_shared_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint wait_count,
                             const cl_event *waits, cl_event *event);

#endif

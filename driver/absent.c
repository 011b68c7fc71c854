/* The calls of what the device reports as absent. Each gives the error that OpenCL names for such a device. */
#include "absent.h"

#include "device.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static cl_int unsupported_in(cl_context context)
{
    return is_a(context, KIND_CONTEXT) ? CL_INVALID_OPERATION : CL_INVALID_CONTEXT;
}

static cl_int unsupported_for(cl_program program)
{
    return is_a(program, KIND_PROGRAM) ? CL_INVALID_OPERATION : CL_INVALID_PROGRAM;
}

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties, cl_uint num_devices,
                          cl_device_id *out_devices, cl_uint *num_devices_ret)
{
    return in_device == &the_device ? CL_INVALID_VALUE : CL_INVALID_DEVICE;
}

cl_int clCreateSubDevicesEXT(cl_device_id in_device, const cl_device_partition_property_ext *properties,
                             cl_uint num_entries, cl_device_id *out_devices, cl_uint *num_devices)
{
    return clCreateSubDevices(in_device, NULL, num_entries, out_devices, num_devices);
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue command_queue)
{
    return unsupported_in(context);
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size, cl_uint pipe_max_packets,
                    const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    return refuse(unsupported_in(context), errcode_ret);
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info param_name, size_t param_value_size, void *param_value,
                     size_t *param_value_size_ret)
{
    return CL_INVALID_MEM_OBJECT;
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret)
{
    cl_int error = is_a(context, KIND_CONTEXT) ? check_devices(num_devices, device_list) : CL_INVALID_CONTEXT;
    return refuse(error ? error : CL_INVALID_VALUE, errcode_ret);
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    return refuse(unsupported_in(context), errcode_ret);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size, const void *spec_value)
{
    return unsupported_for(program);
}

cl_int clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                                   void *user_data)
{
    return unsupported_for(program);
}

/* No context is made from one of another API, which is what CL_INVALID_CONTEXT means from here on. */

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int *errcode_ret)
{
    return refuse(CL_INVALID_CONTEXT, errcode_ret);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                             cl_GLuint texture, cl_int *errcode_ret)
{
    return refuse(CL_INVALID_CONTEXT, errcode_ret);
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *errcode_ret)
{
    return refuse(CL_INVALID_CONTEXT, errcode_ret);
}

cl_mem refuse_direct3d_buffer(cl_context context, cl_mem_flags flags, void *resource, cl_int *error)
{
    return refuse(CL_INVALID_CONTEXT, error);
}

cl_mem refuse_direct3d_texture(cl_context context, cl_mem_flags flags, void *resource, cl_uint part, cl_int *error)
{
    return refuse(CL_INVALID_CONTEXT, error);
}

cl_mem refuse_media_surface(cl_context context, cl_mem_flags flags, cl_uint adapter, void *surface, cl_uint plane,
                            cl_int *error)
{
    return refuse(CL_INVALID_CONTEXT, error);
}

cl_int refuse_shared_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects, cl_uint wait_count,
                             const cl_event *waits, cl_event *event)
{
    return is_a(queue, KIND_QUEUE) ? CL_INVALID_CONTEXT : CL_INVALID_COMMAND_QUEUE;
}

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type, cl_GLuint *gl_object_name)
{
    return is_a(memobj, KIND_MEMORY) ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT;
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info param_name, size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret)
{
    return clGetGLObjectInfo(memobj, NULL, NULL);
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    return CL_INVALID_OPERATION;
}

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR egldisplay, CLeglImageKHR eglimage,
                               cl_mem_flags flags, const cl_egl_image_properties_khr *properties, cl_int *errcode_ret)
{
    return refuse(unsupported_in(context), errcode_ret);
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                     cl_int *errcode_ret)
{
    return refuse(unsupported_in(context), errcode_ret);
}

cl_int find_no_direct3d_device(cl_platform_id platform, cl_uint source, void *object, cl_uint set, cl_uint room,
                               cl_device_id *devices, cl_uint *count)
{
    return CL_DEVICE_NOT_FOUND;
}

cl_int find_no_media_device(cl_platform_id platform, cl_uint adapter_count, void *types, void *adapters, cl_uint set,
                            cl_uint room, cl_device_id *devices, cl_uint *count)
{
    return CL_DEVICE_NOT_FOUND;
}

// NOLINTEND(misc-unused-parameters)

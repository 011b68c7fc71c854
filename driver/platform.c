/* The platform, and the calls by which a loader finds it. */
#include "device.h"
#include "machine.h"
#include "query.h"
#include "settings.h"

#include <string.h>

struct _cl_platform_id the_platform = {{.dispatch = &dispatch_table, .kind = KIND_PLATFORM}};

static const cl_name_version extensions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"},
};

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    if (platforms ? num_entries == 0 : !num_platforms)
        return CL_INVALID_VALUE;
    settings(); /* before the program can leave the folder that a relative path to the library starts from */
    if (platforms)
        platforms[0] = &the_platform;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void *param_value, size_t *param_value_size_ret)
{
    if (platform && platform != &the_platform)
        return CL_INVALID_PLATFORM;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_PLATFORM_PROFILE: return answer_text(query, PROFILE_NAME);
    case CL_PLATFORM_VERSION: return answer_text(query, VERSION_NAME);
    case CL_PLATFORM_NUMERIC_VERSION: return ANSWER(query, cl_version, CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return answer_text(query, VENDOR_NAME);
    case CL_PLATFORM_EXTENSIONS: return answer_names(query, extensions, LENGTH_OF(extensions));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return answer_bytes(query, extensions, sizeof extensions);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return ANSWER(query, cl_ulong, clock_resolution());
    case CL_PLATFORM_ICD_SUFFIX_KHR: return answer_text(query, "OCL2C");
    default: return CL_INVALID_VALUE;
    }
}

void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (func_name && strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)clIcdGetPlatformIDsKHR;
    if (func_name && strcmp(func_name, "clGetPlatformInfo") == 0) /* ocl-icd asks for it so */
        return (void *)clGetPlatformInfo;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    return platform == &the_platform ? clGetExtensionFunctionAddress(func_name) : NULL;
}

/* The compiler is a process, so none is ever loaded. */
cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    return platform == &the_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

cl_int clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

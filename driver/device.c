/* The device and what it says of itself. docs/driver.md gives the reasons for the answers that are a choice. */
#include "device.h"

#include "machine.h"
#include "query.h"
#include "settings.h"

#include <stdio.h>

struct _cl_device_id the_device = {{.dispatch = &dispatch_table, .kind = KIND_DEVICE}};

enum {
    FIRST_VERSION = CL_MAKE_VERSION(1, 0, 0),
    THIRD_VERSION = CL_MAKE_VERSION(3, 0, 0),
    /* OpenCL C has the directed roundings in its conversions and stores alone. */
    IEEE_ARITHMETIC =
        CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA,
    EVERY_ORDER_AND_SCOPE = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                            CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                            CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
    EVERY_KIND_OF_SVM = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                        CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS,
    MAX_VARIABLE_BYTES = 256 << 20, /* the translator's limit */
};

/* These three tables follow translator/frontend/dialect.c. */
static const cl_name_version extensions[] = {
    {FIRST_VERSION, "cl_khr_3d_image_writes"},
    {FIRST_VERSION, "cl_khr_byte_addressable_store"},
    {FIRST_VERSION, "cl_khr_fp16"},
    {FIRST_VERSION, "cl_khr_fp64"},
    {FIRST_VERSION, "cl_khr_global_int32_base_atomics"},
    {FIRST_VERSION, "cl_khr_global_int32_extended_atomics"},
    {FIRST_VERSION, "cl_khr_icd"},
    {FIRST_VERSION, "cl_khr_image2d_from_buffer"},
    {FIRST_VERSION, "cl_khr_int64_base_atomics"},
    {FIRST_VERSION, "cl_khr_int64_extended_atomics"},
    {FIRST_VERSION, "cl_khr_local_int32_base_atomics"},
    {FIRST_VERSION, "cl_khr_local_int32_extended_atomics"},
    {FIRST_VERSION, "cl_khr_subgroup_ballot"},
    {FIRST_VERSION, "cl_khr_subgroup_clustered_reduce"},
    {FIRST_VERSION, "cl_khr_subgroup_extended_types"},
    {FIRST_VERSION, "cl_khr_subgroup_non_uniform_arithmetic"},
    {FIRST_VERSION, "cl_khr_subgroup_non_uniform_vote"},
    {FIRST_VERSION, "cl_khr_subgroup_shuffle"},
    {FIRST_VERSION, "cl_khr_subgroup_shuffle_relative"},
};

static const cl_name_version language_features[] = {
    {THIRD_VERSION, "__opencl_c_3d_image_writes"},
    {THIRD_VERSION, "__opencl_c_atomic_order_acq_rel"},
    {THIRD_VERSION, "__opencl_c_atomic_order_seq_cst"},
    {THIRD_VERSION, "__opencl_c_atomic_scope_all_devices"},
    {THIRD_VERSION, "__opencl_c_atomic_scope_device"},
    {THIRD_VERSION, "__opencl_c_fp64"},
    {THIRD_VERSION, "__opencl_c_generic_address_space"},
    {THIRD_VERSION, "__opencl_c_images"},
    {THIRD_VERSION, "__opencl_c_int64"},
    {THIRD_VERSION, "__opencl_c_program_scope_global_variables"},
    {THIRD_VERSION, "__opencl_c_read_write_images"},
    {THIRD_VERSION, "__opencl_c_subgroups"},
    {THIRD_VERSION, "__opencl_c_work_group_collective_functions"},
};

/* -cl-std=CL2.0 works too, but to list it would promise pipes and device-side enqueue. */
static const cl_name_version language_versions[] = {
    {FIRST_VERSION, "OpenCL C"},
    {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
    {THIRD_VERSION, "OpenCL C"},
};

typedef struct FixedAnswer {
    cl_device_info name;
    const void *bytes;
    size_t size;
} FixedAnswer;

#define NUMBER(name, Type, ...) {name, &(const Type){__VA_ARGS__}, sizeof(Type)}
#define ARRAY(name, array) {name, array, sizeof(array)}
#define EMPTY(name) {name, NULL, 0}

static const size_t max_group_sizes[3] = {OCL2C_MAX_GROUP_ITEMS, OCL2C_MAX_GROUP_ITEMS, OCL2C_MAX_GROUP_ITEMS};

static const FixedAnswer fixed_answers[] = {
    ARRAY(CL_DEVICE_VENDOR, VENDOR_NAME),
    NUMBER(CL_DEVICE_VENDOR_ID, cl_uint, 0),
    ARRAY(CL_DEVICE_PROFILE, PROFILE_NAME),
    ARRAY(CL_DEVICE_VERSION, VERSION_NAME),
    NUMBER(CL_DEVICE_NUMERIC_VERSION, cl_version, THIRD_VERSION),
    ARRAY(CL_DRIVER_VERSION, OCL2C_VERSION),
    /* Of the required form, but older than any test suite: Khronos has certified nothing. */
    ARRAY(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
    NUMBER(CL_DEVICE_PLATFORM, cl_platform_id, &the_platform),
    NUMBER(CL_DEVICE_REFERENCE_COUNT, cl_uint, 1),
    NUMBER(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_EXECUTION_CAPABILITIES, cl_device_exec_capabilities, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
    NUMBER(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties, HOST_QUEUE_PROPERTIES),
    NUMBER(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    ARRAY(CL_DEVICE_EXTENSIONS_WITH_VERSION, extensions),

    ARRAY(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 ocl2c"),
    ARRAY(CL_DEVICE_OPENCL_C_ALL_VERSIONS, language_versions),
    ARRAY(CL_DEVICE_OPENCL_C_FEATURES, language_features),
    NUMBER(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
    NUMBER(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config, IEEE_ARITHMETIC | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    NUMBER(CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config, IEEE_ARITHMETIC),
    NUMBER(CL_DEVICE_HALF_FP_CONFIG, cl_device_fp_config, IEEE_ARITHMETIC),
    NUMBER(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_device_atomic_capabilities, EVERY_ORDER_AND_SCOPE),
    NUMBER(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, cl_device_atomic_capabilities,
           EVERY_ORDER_AND_SCOPE | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    NUMBER(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, MAX_VARIABLE_BYTES),
    NUMBER(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, MAX_VARIABLE_BYTES),
    NUMBER(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, 16 << 20),
    NUMBER(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, 4096),

    NUMBER(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    ARRAY(CL_DEVICE_MAX_WORK_ITEM_SIZES, max_group_sizes),
    NUMBER(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, OCL2C_MAX_GROUP_ITEMS),
    NUMBER(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint, OCL2C_MAX_GROUP_ITEMS),
    NUMBER(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_FALSE),

    /* Lanes are filled with work-items, so scalar kernels suit the device best. */
    NUMBER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, cl_uint, 1),
    NUMBER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, cl_uint, 1),
    NUMBER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, cl_uint, 1),
    NUMBER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, cl_uint, 1),
    NUMBER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, cl_uint, 1),
    NUMBER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, cl_uint, 1),
    NUMBER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, cl_uint, 1),
    NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, cl_uint, 1),
    NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, cl_uint, 1),
    NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, cl_uint, 1),
    NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, cl_uint, 1),
    NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint, 1),
    NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, cl_uint, 1),
    NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, cl_uint, 1),

    NUMBER(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    NUMBER(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, 8 * BASE_ALIGNMENT),
    NUMBER(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, BASE_ALIGNMENT),
    NUMBER(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, 32 << 20),
    NUMBER(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, 128),
    NUMBER(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_GLOBAL),
    NUMBER(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, 256 << 10),
    NUMBER(CL_DEVICE_SVM_CAPABILITIES, cl_device_svm_capabilities, EVERY_KIND_OF_SVM),
    NUMBER(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    NUMBER(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    NUMBER(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    NUMBER(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
    NUMBER(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, 128),
    NUMBER(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, 64),
    NUMBER(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint, 64),
    NUMBER(CL_DEVICE_MAX_SAMPLERS, cl_uint, 16),
    NUMBER(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, MAX_IMAGE_2D_EXTENT),
    NUMBER(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, MAX_IMAGE_2D_EXTENT),
    NUMBER(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, MAX_IMAGE_3D_EXTENT),
    NUMBER(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, MAX_IMAGE_3D_EXTENT),
    NUMBER(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, MAX_IMAGE_3D_EXTENT),
    NUMBER(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, MAX_IMAGE_BUFFER_PIXELS),
    NUMBER(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, MAX_IMAGE_LAYERS),
    NUMBER(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
    NUMBER(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),

    /* What absent.c refuses. */
    NUMBER(CL_DEVICE_PARENT_DEVICE, cl_device_id, NULL),
    NUMBER(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    NUMBER(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0),
    NUMBER(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    EMPTY(CL_DEVICE_PARTITION_TYPE),
    ARRAY(CL_DEVICE_BUILT_IN_KERNELS, ""),
    EMPTY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
    ARRAY(CL_DEVICE_IL_VERSION, ""),
    EMPTY(CL_DEVICE_ILS_WITH_VERSION),
    NUMBER(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_FALSE),
    NUMBER(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 0),
    NUMBER(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    NUMBER(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, 0),
    NUMBER(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_device_device_enqueue_capabilities, 0),
    NUMBER(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_command_queue_properties, 0),
    NUMBER(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    NUMBER(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    NUMBER(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    NUMBER(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint, 0),
};

const char *const *device_definitions(void)
{
    static char texts[LENGTH_OF(extensions)][sizeof "-D" + CL_NAME_VERSION_MAX_NAME_SIZE];
    static const char *words[LENGTH_OF(extensions) + 2] = {"-D__OPENCL_VERSION__=300"};
    for (size_t i = 0; i < LENGTH_OF(extensions); i++) {
        snprintf(texts[i], sizeof texts[i], "-D%s", extensions[i].name);
        words[i + 1] = texts[i];
    }
    return words;
}

/* One bit alone, as many programs compare the type with ==. */
static cl_device_type device_type(void)
{
    return settings()->poses_as_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
}

/* Programs take a GPU's answer as the number of work-items that need no barrier between them. */
size_t preferred_group_multiple(void)
{
    return settings()->poses_as_gpu ? 1 : machine()->vector_bytes / sizeof(cl_float);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret)
{
    if (device != &the_device)
        return CL_INVALID_DEVICE;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_DEVICE_TYPE: return ANSWER(query, cl_device_type, device_type());
    case CL_DEVICE_NAME: return answer_text(query, machine()->name);
    case CL_DEVICE_EXTENSIONS: return answer_names(query, extensions, LENGTH_OF(extensions));
    case CL_DEVICE_MAX_COMPUTE_UNITS: return ANSWER(query, cl_uint, machine()->cores);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return ANSWER(query, cl_uint, machine()->megahertz);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return ANSWER(query, size_t, preferred_group_multiple());
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(query, cl_ulong, machine()->memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(query, cl_ulong, machine()->largest_allocation);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return ANSWER(query, cl_ulong, machine()->cache_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return ANSWER(query, cl_uint, machine()->cache_line_bytes);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return ANSWER(query, size_t, clock_resolution());
    }
    for (size_t i = 0; i < LENGTH_OF(fixed_answers); i++)
        if (fixed_answers[i].name == param_name)
            return answer_bytes(query, fixed_answers[i].bytes, fixed_answers[i].size);
    return CL_INVALID_VALUE;
}

cl_int match_device_type(cl_device_type type)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (type != CL_DEVICE_TYPE_ALL && (!type || (type & ~known)))
        return CL_INVALID_DEVICE_TYPE;
    return type & (CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | device_type()) ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int check_devices(cl_uint count, const cl_device_id *devices)
{
    if (!count != !devices)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (devices[i] != &the_device)
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries, cl_device_id *devices,
                      cl_uint *num_devices)
{
    if (platform && platform != &the_platform)
        return CL_INVALID_PLATFORM;
    if (devices ? num_entries == 0 : !num_devices)
        return CL_INVALID_VALUE;
    cl_int error = match_device_type(device_type);
    if (num_devices)
        *num_devices = !error;
    if (devices && !error)
        devices[0] = &the_device;
    return error;
}

/* A root device has no count of references. */
cl_int clRetainDevice(cl_device_id device)
{
    return device == &the_device ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device)
{
    return clRetainDevice(device);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp)
{
    if (device != &the_device)
        return CL_INVALID_DEVICE;
    if (!host_timestamp)
        return CL_INVALID_VALUE;
    *host_timestamp = nanoseconds_now();
    return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp, cl_ulong *host_timestamp)
{
    cl_int error = clGetHostTimer(device, device_timestamp ? host_timestamp : NULL);
    if (!error)
        *device_timestamp = *host_timestamp;
    return error;
}

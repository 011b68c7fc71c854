#include "sampler.h"

#include "object.h"
#include "query.h"

#include <string.h>

/* In the order of their names, from CL_SAMPLER_NORMALIZED_COORDS on. */
enum { NORMALIZED, ADDRESSING, FILTER, MODE_COUNT };

struct _cl_sampler {
    Object object;
    cl_uint modes[MODE_COUNT];
    cl_sampler_properties properties[2 * MODE_COUNT + 1];
    size_t property_count;
};

ocl2c_sampler sampler_bits(cl_sampler sampler)
{
    static const ocl2c_sampler addressing[] = {
        [0] = OCL2C_ADDRESS_NONE,
        [CL_ADDRESS_CLAMP_TO_EDGE - CL_ADDRESS_NONE] = OCL2C_ADDRESS_CLAMP_TO_EDGE,
        [CL_ADDRESS_CLAMP - CL_ADDRESS_NONE] = OCL2C_ADDRESS_CLAMP,
        [CL_ADDRESS_REPEAT - CL_ADDRESS_NONE] = OCL2C_ADDRESS_REPEAT,
        [CL_ADDRESS_MIRRORED_REPEAT - CL_ADDRESS_NONE] = OCL2C_ADDRESS_MIRRORED_REPEAT,
    };
    return addressing[sampler->modes[ADDRESSING] - CL_ADDRESS_NONE] |
           (sampler->modes[NORMALIZED] ? OCL2C_NORMALIZED_COORDS : 0) |
           (sampler->modes[FILTER] == CL_FILTER_LINEAR ? OCL2C_FILTER_LINEAR : OCL2C_FILTER_NEAREST);
}

static cl_sampler create_sampler(cl_context context, const cl_sampler_properties modes[MODE_COUNT], cl_int *errcode_ret)
{
    if (!is_a(context, KIND_CONTEXT))
        return refuse(CL_INVALID_CONTEXT, errcode_ret);
    if (modes[NORMALIZED] > CL_TRUE || modes[ADDRESSING] < CL_ADDRESS_NONE ||
        modes[ADDRESSING] > CL_ADDRESS_MIRRORED_REPEAT ||
        (modes[FILTER] != CL_FILTER_NEAREST && modes[FILTER] != CL_FILTER_LINEAR))
        return refuse(CL_INVALID_VALUE, errcode_ret);
    cl_sampler sampler = new_object(KIND_SAMPLER, sizeof *sampler, context, NULL);
    for (int i = 0; sampler && i < MODE_COUNT; i++)
        sampler->modes[i] = (cl_uint)modes[i];
    return deliver(sampler, errcode_ret);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords, cl_addressing_mode addressing_mode,
                           cl_filter_mode filter_mode, cl_int *errcode_ret)
{
    const cl_sampler_properties modes[MODE_COUNT] = {normalized_coords, addressing_mode, filter_mode};
    return create_sampler(context, modes, errcode_ret);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret)
{
    cl_sampler_properties modes[MODE_COUNT] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    bool is_given[MODE_COUNT] = {false};
    size_t end = 0;
    for (; sampler_properties && sampler_properties[end]; end += 2) {
        cl_sampler_properties mode = sampler_properties[end] - CL_SAMPLER_NORMALIZED_COORDS;
        if (mode >= MODE_COUNT || is_given[mode])
            return refuse(is_a(context, KIND_CONTEXT) ? CL_INVALID_VALUE : CL_INVALID_CONTEXT, errcode_ret);
        is_given[mode] = true;
        modes[mode] = sampler_properties[end + 1];
    }
    cl_sampler sampler = create_sampler(context, modes, errcode_ret);
    if (sampler && sampler_properties) {
        sampler->property_count = end + 1;
        memcpy(sampler->properties, sampler_properties, sampler->property_count * sizeof *sampler_properties);
    }
    return sampler;
}

cl_int clRetainSampler(cl_sampler sampler)
{
    return retain_handle(sampler, KIND_SAMPLER, CL_INVALID_SAMPLER);
}

cl_int clReleaseSampler(cl_sampler sampler)
{
    return release_handle(sampler, KIND_SAMPLER, CL_INVALID_SAMPLER);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size, void *param_value,
                        size_t *param_value_size_ret)
{
    if (!is_a(sampler, KIND_SAMPLER))
        return CL_INVALID_SAMPLER;
    Query query = {param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_SAMPLER_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(sampler));
    case CL_SAMPLER_CONTEXT: return ANSWER(query, cl_context, context_of(sampler));
    case CL_SAMPLER_NORMALIZED_COORDS: return ANSWER(query, cl_bool, sampler->modes[NORMALIZED]);
    case CL_SAMPLER_ADDRESSING_MODE: return ANSWER(query, cl_addressing_mode, sampler->modes[ADDRESSING]);
    case CL_SAMPLER_FILTER_MODE: return ANSWER(query, cl_filter_mode, sampler->modes[FILTER]);
    case CL_SAMPLER_PROPERTIES:
        return answer_bytes(query, sampler->properties, sampler->property_count * sizeof *sampler->properties);
    default: return CL_INVALID_VALUE;
    }
}

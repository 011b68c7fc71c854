/* Holds a launch against the facts that its kernel was translated for. */
#include "runtime.h"

#include <string.h>

OCL2C_API bool ocl2c_buffers_are_small(const ocl2c_kernel *kernel, const ocl2c_argument *arguments)
{
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].kind == OCL2C_PARAMETER_BUFFER && arguments[i].bytes > INT32_MAX)
            return false;
    return true;
}

OCL2C_API unsigned ocl2c_sure_assumptions(const ocl2c_kernel *kernel, const ocl2c_range *range,
                                          const ocl2c_argument *arguments, unsigned asked)
{
    unsigned sure = asked;
    for (unsigned d = 0; d < range->dimensions && d < 3; d++) {
        size_t local = range->local[d] ? range->local[d] : kernel->required_size[d];
        if (range->offset[d] > INT32_MAX || range->global[d] > INT32_MAX - range->offset[d])
            sure &= ~(unsigned)OCL2C_ASSUMES_SMALL_IDS;
        if (range->global[d] > (local ? local : 1) * OCL2C_FEW_GROUPS)
            sure &= ~(unsigned)OCL2C_ASSUMES_FEW_GROUPS;
    }
    if (asked & OCL2C_ASSUMES_DISJOINT && !range->disjoint && !ocl2c_arguments_are_disjoint(kernel, arguments))
        sure &= ~(unsigned)OCL2C_ASSUMES_DISJOINT;
    if (asked & OCL2C_ASSUMES_SMALL_BUFFERS && !range->small_buffers && !ocl2c_buffers_are_small(kernel, arguments))
        sure &= ~(unsigned)OCL2C_ASSUMES_SMALL_BUFFERS;
    return sure;
}

OCL2C_API uint64_t ocl2c_argument_bits(const ocl2c_parameter *parameter, const ocl2c_argument *argument)
{
    const ocl2c_image *image = argument->data;
    if (parameter->kind == OCL2C_PARAMETER_IMAGE)
        return OCL2C_FORMAT_BITS(image->order, image->type);
    uint64_t bits = 0;
    memcpy(&bits, argument->data, ocl2c_smaller(parameter->bytes, sizeof bits));
    return bits;
}

OCL2C_API const char *ocl2c_contradicted_fact(const ocl2c_kernel *kernel, const ocl2c_range *range,
                                              const ocl2c_argument *arguments)
{
    if (!(kernel->flags & OCL2C_KERNEL_HAS_FACTS))
        return NULL;
    const ocl2c_facts *facts = kernel->facts;
    for (unsigned d = 0; d < 3; d++) {
        size_t global = d < range->dimensions ? range->global[d] : 1,
               local = d < range->dimensions ? range->local[d] : 1;
        if (facts->local_size[d] && (local != facts->local_size[d] || global % local != 0))
            return "--local-size";
        if (facts->global_size[d] && global != facts->global_size[d])
            return "--global-size";
    }
    for (size_t i = 0; i < facts->argument_count; i++) {
        const ocl2c_argument_fact *fact = &facts->arguments[i];
        if (ocl2c_argument_bits(&kernel->parameters[fact->index], &arguments[fact->index]) != fact->bits)
            return fact->option;
    }
    unsigned unsure = facts->assumptions & ~ocl2c_sure_assumptions(kernel, range, arguments, facts->assumptions);
    return unsure & OCL2C_ASSUMES_SMALL_IDS       ? "--assume=small-ids"
           : unsure & OCL2C_ASSUMES_FEW_GROUPS    ? "--assume=few-groups"
           : unsure & OCL2C_ASSUMES_DISJOINT      ? "--assume=disjoint, which range.disjoint promises,"
           : unsure & OCL2C_ASSUMES_SMALL_BUFFERS ? "--assume=small-buffers, which range.small_buffers promises,"
                                                  : NULL;
}

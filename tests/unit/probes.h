/* Kernels written in C, and ways to launch them, for the runtime's tests. */
#ifndef OCL2C_TESTS_PROBES_H
#define OCL2C_TESTS_PROBES_H

#include <ocl2c/kernel.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const ocl2c_parameter two_buffers[] = {
    {"output", "int", OCL2C_PARAMETER_BUFFER, 'i', 4, 4, 1, 1},
    {"input", "int", OCL2C_PARAMETER_BUFFER, 'i', 4, 4, 1, 0},
};

static inline ocl2c_kernel kernel_of(const ocl2c_version *version, unsigned flags)
{
    return (ocl2c_kernel){"probe", flags, {0, 0, 0}, 1, two_buffers, 1, version, NULL};
}

static inline ocl2c_status launch_on(const ocl2c_kernel *kernel, ocl2c_range range, void *data)
{
    return ocl2c_launch(kernel, &range, &(ocl2c_argument){data, OCL2C_UNKNOWN_BYTES});
}

static inline void count_visits(const ocl2c_group *group, const ocl2c_argument *arguments)
{
    atomic_int *visits = arguments[0].data;
    size_t start[3];
    for (int d = 0; d < 3; d++) {
        start[d] = group->first[d] - group->global_offset[d];
        if (start[d] != group->id[d] * group->enqueued_size[d] || group->id[d] >= group->count[d] || !group->size[d])
            group->report(group, "the group's fields disagree");
    }
    for (size_t z = start[2]; z < start[2] + group->size[2]; z++)
        for (size_t y = start[1]; y < start[1] + group->size[1]; y++)
            for (size_t x = start[0]; x < start[0] + group->size[0]; x++)
                visits[(z * group->global_size[1] + y) * group->global_size[0] + x]++;
}

static inline bool visits_each_item_once(const ocl2c_kernel *kernel, ocl2c_range range)
{
    size_t count = range.global[0] * range.global[1] * range.global[2];
    atomic_int *visits = calloc(count, sizeof *visits);
    bool is_right = launch_on(kernel, range, visits) == OCL2C_SUCCESS;
    for (size_t i = 0; i < count; i++)
        is_right &= visits[i] == 1;
    free(visits);
    return is_right;
}

#endif

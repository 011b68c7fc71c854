/* Kernels can use any pointer of the process. clSVMAlloc() adds only that the size is known, which makes them faster.
 */
#include "svm.h"

#include "device.h"
#include "machine.h"
#include "memory_object.h"

#include <ocl2c/kernel.h>

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct Allocation {
    Storage storage;
    size_t bytes;
} Allocation;

/* A search tree, under the lock. */
static void *allocations;

/* Allocations that overlap compare equal. */
static int compare_allocations(const void *left, const void *right)
{
    const Allocation *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->storage.data, b_start = (uintptr_t)b->storage.data;
    if (a_start < b_start)
        return b_start - a_start < a->bytes ? 0 : -1;
    return a_start - b_start < b->bytes ? 0 : 1;
}

/* Call it under the lock. */
static Allocation *allocation_around(const void *pointer)
{
    Allocation byte = {{.data = (unsigned char *)pointer}, 1};
    Allocation **node = tfind(&byte, &allocations, compare_allocations);
    return node ? *node : NULL;
}

bool is_in_svm_allocation(const void *pointer)
{
    lock_driver();
    bool is_found = allocation_around(pointer);
    unlock_driver();
    return is_found;
}

size_t svm_allocation_bytes(const void *pointer)
{
    lock_driver();
    const Allocation *allocation = allocation_around(pointer);
    size_t bytes = allocation && allocation->storage.data == pointer ? allocation->bytes : OCL2C_UNKNOWN_BYTES;
    unlock_driver();
    return bytes;
}

static bool are_svm_flags(cl_svm_mem_flags flags)
{
    cl_svm_mem_flags grain = flags & ~(cl_svm_mem_flags)KERNEL_ACCESS_FLAGS;
    return are_memory_flags(flags & KERNEL_ACCESS_FLAGS) &&
           (!grain || (grain & ~CL_MEM_SVM_ATOMICS) == CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

static bool register_allocation(Allocation *allocation)
{
    lock_driver();
    bool is_registered = tsearch(allocation, &allocations, compare_allocations);
    unlock_driver();
    return is_registered;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (!is_a(context, KIND_CONTEXT) || !are_svm_flags(flags) || !size || size > machine()->largest_allocation ||
        (alignment & (alignment - 1)))
        return NULL;
    Allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return NULL;
    *allocation = (Allocation){allocate_storage(size, alignment > BASE_ALIGNMENT ? alignment : BASE_ALIGNMENT), size};
    if (allocation->storage.data && register_allocation(allocation))
        return allocation->storage.data;
    free_storage(allocation->storage);
    free(allocation);
    return NULL;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    if (!is_a(context, KIND_CONTEXT))
        return;
    lock_driver();
    Allocation *allocation = allocation_around(svm_pointer);
    bool is_its_start = allocation && allocation->storage.data == svm_pointer;
    if (is_its_start)
        tdelete(allocation, &allocations, compare_allocations);
    unlock_driver();
    if (is_its_start) {
        free_storage(allocation->storage);
        free(allocation);
    }
}

typedef struct Freeing {
    cl_command_queue queue;
    void(CL_CALLBACK *free_all)(cl_command_queue, cl_uint, void **, void *);
    void *user_data;
    cl_uint count;
    void *pointers[];
} Freeing;

static cl_int perform_freeing(void *details)
{
    Freeing *freeing = details;
    if (freeing->free_all)
        freeing->free_all(freeing->queue, freeing->count, freeing->pointers, freeing->user_data);
    else
        for (cl_uint i = 0; i < freeing->count; i++)
            clSVMFree(context_of(freeing->queue), freeing->pointers[i]);
    return CL_COMPLETE;
}

cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                        void(CL_CALLBACK *pfn_free_func)(cl_command_queue, cl_uint, void *[], void *), void *user_data,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_request(&request);
    if (error)
        return error;
    if (!num_svm_pointers != !svm_pointers)
        return CL_INVALID_VALUE;
    size_t bytes = sizeof(Freeing) + num_svm_pointers * sizeof(void *);
    Freeing *freeing = malloc(bytes);
    if (!freeing)
        return CL_OUT_OF_HOST_MEMORY;
    *freeing = (Freeing){command_queue, pfn_free_func, user_data, num_svm_pointers};
    for (cl_uint i = 0; i < num_svm_pointers; i++)
        freeing->pointers[i] = svm_pointers[i];
    error = submit(&request, &(Work){CL_COMMAND_SVM_FREE, perform_freeing, freeing, .details_bytes = bytes});
    free(freeing);
    return error;
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr, const void *src_ptr,
                          size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_copy};
    cl_int error = check_request(&request);
    if (error)
        return error;
    if (size && (!dst_ptr || !src_ptr))
        return CL_INVALID_VALUE;
    Transfer copy = box_copy(linear_extent(size), linear_place(dst_ptr), linear_place(src_ptr));
    if (size && copy_overlaps(&copy))
        return CL_MEM_COPY_OVERLAP;
    return submit_transfer(&request, CL_COMMAND_SVM_MEMCPY, copy, NULL, NULL);
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern, size_t pattern_size,
                           size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    cl_int error = check_request(&request);
    if (error)
        return error;
    if ((size && !svm_ptr) || !pattern || !is_pattern_size(pattern_size) || (uintptr_t)svm_ptr % pattern_size ||
        size % pattern_size)
        return CL_INVALID_VALUE;
    Transfer fill = box_fill(linear_extent(size), linear_place(svm_ptr), pattern, pattern_size);
    return submit_transfer(&request, CL_COMMAND_SVM_MEMFILL, fill, NULL, NULL);
}

/* For the commands that have nothing to do but to take their turn. */
static cl_int take_turn(Request request, cl_command_type type, bool are_arguments_valid)
{
    cl_int error = check_request(&request);
    if (error)
        return error;
    return are_arguments_valid ? submit(&request, &(Work){.type = type}) : CL_INVALID_VALUE;
}

cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags, void *svm_ptr,
                       size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, blocking_map};
    return take_turn(request, CL_COMMAND_SVM_MAP, svm_ptr && size && are_map_flags(flags));
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr, cl_uint num_events_in_wait_list,
                         const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    return take_turn(request, CL_COMMAND_SVM_UNMAP, svm_ptr);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers, const void **svm_pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    Request request = {command_queue, num_events_in_wait_list, event_wait_list, event, false};
    bool is_valid = num_svm_pointers && svm_pointers && are_migration_flags(flags);
    for (cl_uint i = 0; is_valid && i < num_svm_pointers; i++)
        is_valid = svm_pointers[i] && (!sizes || sizes[i] <= svm_allocation_bytes(svm_pointers[i]));
    return take_turn(request, CL_COMMAND_SVM_MIGRATE_MEM, is_valid);
}

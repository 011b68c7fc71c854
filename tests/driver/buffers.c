/* Buffers, their transfers, and shared virtual memory. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static cl_mem over(void *memory, size_t bytes)
{
    return keep_memory(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, memory, NULL));
}

static unsigned char *make_noise(size_t bytes)
{
    unsigned char *noise = malloc(bytes);
    for (size_t i = 0; i < bytes; i++)
        noise[i] = (unsigned char)(i * 2654435761U >> 13);
    return noise;
}

START_TEST(bad_buffers_are_refused)
{
    char host[4] = {0};
    REFUSES(clCreateBuffer(context, 0, 0, NULL, &error), CL_INVALID_BUFFER_SIZE);
    REFUSES(clCreateBuffer(context, 0, SIZE_MAX, NULL, &error), CL_INVALID_BUFFER_SIZE);
    REFUSES(clCreateBuffer(context, 0, 4, host, &error), CL_INVALID_HOST_PTR);
    REFUSES(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, NULL, &error), CL_INVALID_HOST_PTR);
    REFUSES(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL, &error), CL_INVALID_VALUE);
    REFUSES(clCreateBuffer(context, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, host, &error), CL_INVALID_VALUE);
    REFUSES(clCreateBufferWithProperties(context, (cl_mem_properties[]){1, 1, 0}, 0, 4, NULL, &error),
            CL_INVALID_PROPERTY);
}

START_TEST(bad_transfers_are_refused)
{
    cl_mem buffer = make_ints(16, 0);
    char host[64] = {0};
    FAILS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1, 64, host, NO_EVENTS), CL_INVALID_VALUE);
    FAILS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, host, NO_EVENTS), CL_INVALID_VALUE);
    FAILS(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, NULL, NO_EVENTS), CL_INVALID_VALUE);
    FAILS(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 7, 8, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    SUCCEEDS(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 8, 8, NO_EVENTS));
    FAILS(clEnqueueFillBuffer(queue, buffer, host, 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
    FAILS(clEnqueueFillBuffer(queue, buffer, host, 4, 2, 8, NO_EVENTS), CL_INVALID_VALUE);
    FAILS(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, XYZ(0, 2, 0), XYZ(0), XYZ(1, 1, 1), SIZE_MAX / 2 + 1, 0, 0, 0,
                                  host, NO_EVENTS),
          CL_INVALID_VALUE);

    cl_mem sealed = keep_memory(clCreateBuffer(context, CL_MEM_HOST_WRITE_ONLY, 4, NULL, NULL));
    FAILS(clEnqueueReadBuffer(queue, sealed, CL_TRUE, 0, 4, host, NO_EVENTS), CL_INVALID_OPERATION);
    REFUSES(clEnqueueMapBuffer(queue, sealed, CL_TRUE, CL_MAP_READ, 0, 4, NO_EVENTS, &error), CL_INVALID_OPERATION);

    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem foreign = keep_memory(clCreateBuffer(other, 0, 4, NULL, NULL));
    SUCCEEDS(clReleaseContext(other));
    FAILS(clEnqueueWriteBuffer(queue, foreign, CL_TRUE, 0, 4, host, NO_EVENTS), CL_INVALID_CONTEXT);
}

START_TEST(a_kernel_works_in_the_callers_memory_at_any_alignment)
{
    unsigned char host[101] = {0};
    cl_mem buffer = over(host + 1, 100);
    cl_kernel kernel = make_kernel("kernel void k(global uchar *x) { x[get_global_id(0)] = get_global_id(0); }", NULL);
    set_memory(kernel, 0, buffer);
    SUCCEEDS(launch(kernel, 100));
    SUCCEEDS(clFinish(queue));
    ck_assert_int_eq(host[100], 99);

    void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 10, 20, NO_EVENTS, NULL);
    ck_assert_ptr_eq(mapped, host + 11);
    ck_assert_uint_eq(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    SUCCEEDS(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
    FAILS(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS), CL_INVALID_VALUE);
}

static void count_ending(cl_mem memory, void *endings)
{
    (void)memory;
    ++*(int *)endings;
}

START_TEST(a_sub_buffer_shares_its_parents_bytes_and_keeps_it_alive)
{
    int endings = 0, values[64] = {[33] = 7};
    cl_mem parent = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    SUCCEEDS(clSetMemObjectDestructorCallback(parent, count_ending, &endings));
    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    cl_buffer_region half = {128, 128};
    REFUSES(clCreateSubBuffer(parent, 0, type, &(cl_buffer_region){4, 4}, &error), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    REFUSES(clCreateSubBuffer(parent, 0, type, &(cl_buffer_region){128, 129}, &error), CL_INVALID_VALUE);
    REFUSES(clCreateSubBuffer(parent, CL_MEM_READ_WRITE, type, &half, &error), CL_INVALID_VALUE);
    cl_mem part = clCreateSubBuffer(parent, 0, type, &half, NULL);
    ck_assert_uint_eq(INFO(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS),
                      CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
    FAILS(clEnqueueCopyBuffer(queue, parent, part, 128, 0, 4, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    SUCCEEDS(clReleaseMemObject(parent));
    ck_assert_int_eq(read_int(part, 1), 7);
    ck_assert_int_eq(endings, 0);
    SUCCEEDS(clReleaseMemObject(part));
    ck_assert_int_eq(endings, 1);
}

static void check_rectangle(size_t width, size_t height, size_t depth, size_t gap)
{
    size_t row = width + gap, slice = row * (height + gap), bytes = slice * (depth + 1);
    unsigned char *source = make_noise(bytes), *actual = calloc(1, bytes), *expected = calloc(1, bytes);
    for (size_t z = 0; z < depth; z++)
        for (size_t y = 0; y < height; y++)
            memcpy(expected + 1 + (z * height + y) * width, source + gap + (y + gap) * row + (z + 1) * slice, width);
    SUCCEEDS(clEnqueueReadBufferRect(queue, over(source, bytes), CL_TRUE, XYZ(gap, gap, 1), XYZ(1),
                                     XYZ(width, height, depth), row, slice, 0, 0, actual, NO_EVENTS));
    ck_assert_msg(memcmp(actual, expected, bytes) == 0, "%zu x %zu x %zu differs", width, height, depth);
    free(source);
    free(actual);
    free(expected);
}

START_TEST(rectangles_of_any_shape_arrive_whole_on_one_thread_or_several)
{
    static const size_t shapes[][3] = {{5, 3, 2},     {1, 1, 1},     {3000001, 1, 1},
                                       {7, 500, 400}, {9001, 70, 3}, {999, 1, 2000}};
    for (size_t i = 0; i < LENGTH_OF(shapes); i++)
        for (size_t gap = 0; gap < 2; gap++)
            check_rectangle(shapes[i][0], shapes[i][1], shapes[i][2], gap);
}

START_TEST(rectangles_of_one_buffer_may_interleave_but_not_meet)
{
    char rows[] = "ab..cd..ef..";
    cl_mem buffer = over(rows, 12);
    FAILS(clEnqueueCopyBufferRect(queue, buffer, buffer, XYZ(0), XYZ(1, 1), XYZ(2, 2, 1), 4, 0, 4, 0, NO_EVENTS),
          CL_MEM_COPY_OVERLAP);
    SUCCEEDS(clEnqueueCopyBufferRect(queue, buffer, buffer, XYZ(0), XYZ(2), XYZ(2, 3, 1), 4, 0, 4, 0, NO_EVENTS));
    SUCCEEDS(
        clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, XYZ(3, 1), XYZ(0), XYZ(1, 2, 1), 4, 0, 0, 0, "XY", NO_EVENTS));
    ck_assert_str_eq(rows, "ababcdcXefeY");
}

START_TEST(a_fill_repeats_any_pattern_and_stays_within_its_span)
{
    enum { BYTES = 2 << 20 };
    unsigned char *pattern = make_noise(128), *host = malloc(BYTES);
    cl_mem buffer = over(host, BYTES);
    for (size_t size = 1; size <= 128; size *= 2) {
        memset(host, 0xEE, BYTES);
        SUCCEEDS(clEnqueueFillBuffer(queue, buffer, pattern, size, size, BYTES - 2 * size, NO_EVENTS));
        SUCCEEDS(clFinish(queue));
        size_t wrong = 0;
        for (size_t i = 0; i < BYTES; i++)
            wrong += host[i] != (i < size || i >= BYTES - size ? 0xEE : pattern[i & (size - 1)]);
        ck_assert_uint_eq(wrong, 0);
    }
    free(pattern);
    free(host);
}

START_TEST(buffers_of_reused_storage_are_aligned_and_apart)
{
    cl_mem buffers[40] = {NULL};
    size_t counts[LENGTH_OF(buffers)];
    for (int turn = 0; turn < 200; turn++) {
        int i = turn * 7 % (int)LENGTH_OF(buffers);
        if (buffers[i]) {
            ck_assert_int_eq(read_int(buffers[i], 0), i);
            ck_assert_int_eq(read_int(buffers[i], counts[i] - 1), i);
            SUCCEEDS(clReleaseMemObject(buffers[i]));
        }
        counts[i] = ((size_t)1000 << turn % 11) + (size_t)turn;
        buffers[i] = clCreateBuffer(context, 0, counts[i] * sizeof i, NULL, NULL);
        SUCCEEDS(clEnqueueFillBuffer(queue, buffers[i], &i, sizeof i, 0, counts[i] * sizeof i, NO_EVENTS));
        void *start = clEnqueueMapBuffer(queue, buffers[i], CL_TRUE, CL_MAP_READ, 0, 1, NO_EVENTS, NULL);
        ck_assert_uint_eq((uintptr_t)start & 127, 0);
        SUCCEEDS(clEnqueueUnmapMemObject(queue, buffers[i], start, NO_EVENTS));
    }
    for (size_t i = 0; i < LENGTH_OF(buffers); i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
}

START_TEST(a_kernel_follows_pointers_through_shared_and_ordinary_memory)
{
    int on_stack = 40;
    int **links = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 2 * sizeof *links, 4096);
    int *shared = clSVMAlloc(context, 0, 2 * sizeof *shared, 0);
    ck_assert_uint_eq((uintptr_t)links & 4095, 0);
    ck_assert_ptr_null(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0));
    links[0] = &on_stack;
    links[1] = shared;
    SUCCEEDS(clEnqueueSVMMemFill(queue, shared, &(int){1}, sizeof(int), 2 * sizeof(int), NO_EVENTS));
    cl_kernel kernel = make_kernel("struct link { global int *to; };\n"
                                   "kernel void k(global struct link *links, global int *second)\n"
                                   "{ second[-1] = 2; *links[1].to += *links[0].to; second[0] += second[-1]; }",
                                   "-cl-std=CL2.0");
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 0, links));
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 1, shared + 1));
    SUCCEEDS(launch(kernel, 1));
    SUCCEEDS(clEnqueueSVMMemcpy(queue, CL_TRUE, &on_stack, shared + 1, sizeof on_stack, NO_EVENTS));
    ck_assert_int_eq(on_stack, 43);
    FAILS(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, (char *)shared + 1, 4, NO_EVENTS), CL_MEM_COPY_OVERLAP);
    ck_assert(INFO(cl_bool, clGetMemObjectInfo, over(shared + 1, 4), CL_MEM_USES_SVM_POINTER));
    SUCCEEDS(clEnqueueSVMFree(queue, 2, (void *[]){links, shared}, NULL, NULL, NO_EVENTS));
}

START_TEST(a_stored_pointer_may_reach_an_argument_that_overlaps_no_other)
{
    enum { ITEMS = 64 };
    int **link = clSVMAlloc(context, 0, sizeof *link, 0);
    int *numbers = *link = clSVMAlloc(context, 0, ITEMS * sizeof *numbers, 0);
    cl_kernel kernel = make_kernel("struct link { global int *to; };\n"
                                   "kernel void k(global const struct link *link, global int *x)\n"
                                   "{ size_t i = get_global_id(0); x[i] = 1; link->to[i] += 20; x[i] *= 2; }",
                                   "-cl-std=CL2.0");
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 0, link));
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 1, numbers));
    SUCCEEDS(launch(kernel, ITEMS));
    SUCCEEDS(clFinish(queue));
    for (int i = 0; i < ITEMS; i++)
        ck_assert_int_eq(numbers[i], 42);
    clSVMFree(context, numbers);
    clSVMFree(context, link);
}

int main(void)
{
    return RUN_TESTS(
        "buffers", open_driver, bad_buffers_are_refused, bad_transfers_are_refused,
        a_kernel_works_in_the_callers_memory_at_any_alignment, a_sub_buffer_shares_its_parents_bytes_and_keeps_it_alive,
        rectangles_of_any_shape_arrive_whole_on_one_thread_or_several,
        rectangles_of_one_buffer_may_interleave_but_not_meet, a_fill_repeats_any_pattern_and_stays_within_its_span,
        buffers_of_reused_storage_are_aligned_and_apart, a_kernel_follows_pointers_through_shared_and_ordinary_memory,
        a_stored_pointer_may_reach_an_argument_that_overlaps_no_other);
}

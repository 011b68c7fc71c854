/* Images and samplers. */
#include "fixture.h"

#include <math.h>
#include <string.h>

static const cl_image_format bytes_format = {CL_R, CL_UNSIGNED_INT8};

static cl_mem make_image(cl_mem_flags flags, cl_image_format format, cl_image_desc description, void *host)
{
    return keep_memory(clCreateImage(context, flags, &format, &description, host, NULL));
}

static cl_image_desc flat(size_t width, size_t height, size_t row_pitch)
{
    return (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, width, height, .image_row_pitch = row_pitch};
}

static void expect_refusal(cl_image_format format, cl_image_desc description, cl_int code)
{
    REFUSES(clCreateImage(context, 0, &format, &description, NULL, &error), code);
}

START_TEST(bad_images_are_refused)
{
    expect_refusal((cl_image_format){CL_BGRA, CL_FLOAT}, flat(1, 1, 0), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    expect_refusal((cl_image_format){CL_sRGBA, CL_UNORM_INT8}, flat(1, 1, 0), CL_IMAGE_FORMAT_NOT_SUPPORTED);
    expect_refusal((cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, flat(1, 1, 0), CL_IMAGE_FORMAT_NOT_SUPPORTED);
    expect_refusal(bytes_format, flat(1, (size_t)1 << 32, 0), CL_INVALID_IMAGE_SIZE);
    expect_refusal(bytes_format, flat(4, 1, 8), CL_INVALID_IMAGE_DESCRIPTOR);
    cl_image_desc view = {CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 5};
    expect_refusal(bytes_format, view, CL_INVALID_IMAGE_DESCRIPTOR);
    view.mem_object = make_ints(1, 0);
    expect_refusal(bytes_format, view, CL_INVALID_IMAGE_SIZE);

    char host[16];
    cl_mem image = make_image(0, bytes_format, flat(4, 4, 0), NULL);
    cl_mem other = make_image(0, (cl_image_format){CL_R, CL_SIGNED_INT8}, flat(4, 4, 0), NULL);
    FAILS(clEnqueueReadImage(queue, image, CL_TRUE, XYZ(1), XYZ(4, 1, 1), 0, 0, host, NO_EVENTS), CL_INVALID_VALUE);
    FAILS(clEnqueueReadImage(queue, image, CL_TRUE, XYZ(0), XYZ(1, 1, 2), 0, 0, host, NO_EVENTS), CL_INVALID_VALUE);
    FAILS(clEnqueueCopyImage(queue, image, other, XYZ(0), XYZ(0), XYZ(1, 1, 1), NO_EVENTS), CL_IMAGE_FORMAT_MISMATCH);
    FAILS(clEnqueueCopyImage(queue, image, image, XYZ(0), XYZ(1, 1), XYZ(2, 2, 1), NO_EVENTS), CL_MEM_COPY_OVERLAP);
    FAILS(clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 1, host, NO_EVENTS), CL_INVALID_MEM_OBJECT);
}

START_TEST(pixels_pass_between_all_kinds_of_image_and_buffers)
{
    char text[] = "abc.def.", result[7] = "";
    cl_mem square = make_image(CL_MEM_COPY_HOST_PTR, bytes_format, flat(3, 2, 4), text);
    cl_mem lines =
        make_image(0, bytes_format, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 4, .image_array_size = 3}, NULL);
    cl_mem cube = keep_memory(clCreateImage3D(context, 0, &bytes_format, 5, 4, 3, 0, 0, NULL, NULL));
    cl_mem layers =
        make_image(0, bytes_format, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, 1, .image_array_size = 2}, NULL);
    cl_mem buffer = make_ints(2, 0);
    SUCCEEDS(clEnqueueCopyImage(queue, square, lines, XYZ(0), XYZ(1, 1), XYZ(3, 2, 1), NO_EVENTS));
    SUCCEEDS(clEnqueueWriteImage(queue, lines, CL_TRUE, XYZ(2, 1), XYZ(1, 2, 1), 0, 2, "B.E.", NO_EVENTS));
    SUCCEEDS(clEnqueueCopyImage(queue, lines, cube, XYZ(1, 1), XYZ(2, 1, 2), XYZ(3, 2, 1), NO_EVENTS));
    SUCCEEDS(clEnqueueCopyImageToBuffer(queue, cube, buffer, XYZ(2, 1, 2), XYZ(3, 2, 1), 2, NO_EVENTS));
    SUCCEEDS(clEnqueueCopyBufferToImage(queue, buffer, layers, 2, XYZ(0), XYZ(3, 1, 2), NO_EVENTS));
    SUCCEEDS(clEnqueueReadImage(queue, layers, CL_TRUE, XYZ(0), XYZ(3, 1, 2), 0, 0, result, NO_EVENTS));
    ck_assert_str_eq(result, "aBcdEf");
    ck_assert_uint_eq(INFO(size_t, clGetImageInfo, lines, CL_IMAGE_HEIGHT), 0);
    ck_assert_uint_eq(INFO(size_t, clGetImageInfo, lines, CL_IMAGE_ARRAY_SIZE), 3);
    ck_assert_uint_eq(INFO(size_t, clGetImageInfo, square, CL_IMAGE_SLICE_PITCH), 0);
}

START_TEST(an_image_of_a_buffer_is_that_buffers_memory)
{
    char text[] = "abc.def";
    cl_image_desc description = flat(3, 2, 4);
    description.mem_object = keep_memory(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 7, text, NULL));
    cl_mem image = make_image(0, bytes_format, description, NULL);
    SUCCEEDS(clEnqueueFillImage(queue, image, (cl_uint[4]){'X'}, XYZ(1), XYZ(2, 2, 1), NO_EVENTS));
    size_t row_pitch = 0;
    void *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, XYZ(1, 1), XYZ(1, 1, 1), &row_pitch, NULL,
                                     NO_EVENTS, NULL);
    ck_assert_ptr_eq(mapped, text + 5);
    ck_assert_uint_eq(row_pitch, 4);
    ck_assert_str_eq(text, "aXX.dXX");
    SUCCEEDS(clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS));
}

static const char painter[] = "kernel void paint(write_only image2d_t image, int kind, uint4 colour)\n"
                              "{\n"
                              "    if (kind == 0) write_imagef(image, (int2)0, as_float4(colour));\n"
                              "    if (kind == 1) write_imagei(image, (int2)0, as_int4(colour));\n"
                              "    if (kind == 2) write_imageui(image, (int2)0, colour);\n"
                              "}";

static int kind_of(cl_channel_type type)
{
    if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32)
        return 1;
    return type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32 ? 2 : 0;
}

static void compare_fill_with_kernel(cl_kernel kernel, cl_image_format format, const void *colour)
{
    unsigned char filled[16] = {0}, painted[16] = {0};
    cl_mem to_fill = make_image(CL_MEM_USE_HOST_PTR, format, flat(1, 1, 0), filled);
    SUCCEEDS(clEnqueueFillImage(queue, to_fill, colour, XYZ(0), XYZ(1, 1, 1), NO_EVENTS));
    set_memory(kernel, 0, make_image(CL_MEM_USE_HOST_PTR, format, flat(1, 1, 0), painted));
    set_int(kernel, 1, kind_of(format.image_channel_data_type));
    SUCCEEDS(clSetKernelArg(kernel, 2, sizeof(cl_uint4), colour));
    SUCCEEDS(launch(kernel, 1));
    SUCCEEDS(clFinish(queue));
    ck_assert_mem_eq(filled, painted, sizeof filled);
}

START_TEST(a_fill_writes_what_a_kernel_would_in_every_format)
{
    static const float fractions[][4] = {{0.3F, -0.6F, 0.5F, 0.9F}, {7, INFINITY, 1e-6F, -0.25F}};
    static const int integers[][4] = {{1, -2, 3, 100}, {70000, -70000, 200, -200}};
    cl_kernel kernel = make_kernel(painter, NULL);
    cl_image_format formats[128];
    cl_uint count = 0;
    SUCCEEDS(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, LENGTH_OF(formats), formats, &count));
    ck_assert_uint_eq(count, 5 * 12 + 2 * 4 + 2 * 6);
    for (cl_uint i = 0; i < count; i++)
        for (int j = 0; j < 2; j++)
            compare_fill_with_kernel(kernel, formats[i],
                                     kind_of(formats[i].image_channel_data_type) ? (const void *)integers[j]
                                                                                 : fractions[j]);
}

static float sample(cl_kernel kernel, cl_bool is_normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                    float at)
{
    float result = 0;
    cl_sampler sampler = clCreateSampler(context, is_normalized, addressing, filter, NULL);
    SUCCEEDS(clSetKernelArg(kernel, 1, sizeof sampler, &sampler));
    SUCCEEDS(clSetKernelArg(kernel, 2, sizeof at, &at));
    SUCCEEDS(clSetKernelArgSVMPointer(kernel, 3, &result));
    SUCCEEDS(launch(kernel, 1));
    SUCCEEDS(clFinish(queue));
    SUCCEEDS(clReleaseSampler(sampler));
    return result;
}

START_TEST(every_mode_of_a_sampler_reaches_the_kernel)
{
    float pixels[] = {1, 2, 3, 4};
    const cl_image_format format = {CL_R, CL_FLOAT};
    const cl_image_desc line = {CL_MEM_OBJECT_IMAGE1D, .image_width = 4};
    cl_kernel kernel = make_kernel("kernel void k(read_only image1d_t image, sampler_t s, float at, global float *x)\n"
                                   "{ *x = read_imagef(image, s, at).x; }",
                                   NULL);
    set_memory(kernel, 0, make_image(CL_MEM_USE_HOST_PTR, format, line, pixels));
    ck_assert_float_eq(sample(kernel, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, 1), 1.5F);
    ck_assert_float_eq(sample(kernel, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, 5), 0);
    ck_assert_float_eq(sample(kernel, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, 5), 4);
    ck_assert_float_eq(sample(kernel, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, 1.3F), 2);
    ck_assert_float_eq(sample(kernel, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, 1.3F), 3);

    cl_mem of_other_type = make_image(0, format, flat(4, 1, 0), NULL);
    cl_mem unreadable = make_image(CL_MEM_WRITE_ONLY, format, line, NULL);
    FAILS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &of_other_type), CL_INVALID_MEM_OBJECT);
    FAILS(clSetKernelArg(kernel, 0, sizeof(cl_mem), &unreadable), CL_INVALID_ARG_VALUE);
    FAILS(clSetKernelArg(kernel, 1, sizeof(cl_sampler), &unreadable), CL_INVALID_SAMPLER);
    FAILS(clSetKernelArg(kernel, 1, sizeof(cl_sampler), NULL), CL_INVALID_SAMPLER);
    cl_sampler_properties twice[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR,
                                     0};
    REFUSES(clCreateSamplerWithProperties(context, twice, &error), CL_INVALID_VALUE);
}

int main(void)
{
    return RUN_TESTS("images", open_driver, bad_images_are_refused, pixels_pass_between_all_kinds_of_image_and_buffers,
                     an_image_of_a_buffer_is_that_buffers_memory, a_fill_writes_what_a_kernel_would_in_every_format,
                     every_mode_of_a_sampler_reaches_the_kernel);
}

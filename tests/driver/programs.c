/* Building, compiling, linking and binaries. */
#include "fixture.h"

#include <stdlib.h>

static const char caller[] = "int answer(void);\nkernel void k(global int *x) { *x = answer(); }";

static cl_int build(cl_program program, const char *options)
{
    return clBuildProgram(program, 1, &device, options, NULL, NULL);
}

static cl_program compile(const char *source, const char *options)
{
    cl_program program = make_program(source);
    SUCCEEDS(clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    return program;
}

static cl_program link(const char *options, cl_uint count, const cl_program *parts, cl_int expected)
{
    cl_int error = CL_SUCCESS;
    cl_program program = clLinkProgram(context, 0, NULL, options, count, parts, NULL, NULL, &error);
    ck_assert_int_eq(error, expected);
    return program ? keep_program(program) : NULL;
}

static int result_of(cl_kernel kernel)
{
    cl_mem buffer = make_ints(1, 0);
    set_memory(kernel, 0, buffer);
    SUCCEEDS(launch(kernel, 1));
    return read_int(buffer, 0);
}

static cl_program_binary_type type_of(cl_program program)
{
    return INFO(cl_program_binary_type, clGetProgramBuildInfo, program, device, CL_PROGRAM_BINARY_TYPE);
}

/* Leaves out the last `lost` bytes. */
static cl_program through_binary(cl_program program, size_t lost, cl_int expected)
{
    size_t size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const unsigned char *binary = malloc(size);
    SUCCEEDS(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    size -= lost;
    cl_int status = 1, error = 1;
    cl_program copy = clCreateProgramWithBinary(context, 1, &device, &size, &binary, &status, &error);
    free((void *)binary);
    ck_assert_int_eq(status, expected);
    ck_assert_int_eq(error, expected);
    return copy ? keep_program(copy) : NULL;
}

static void note_status(cl_program program, void *status)
{
    *(cl_build_status *)status = INFO(cl_build_status, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
}

START_TEST(a_faulty_source_gives_a_log_by_line_and_can_be_built_again)
{
    cl_program program = make_program("kernel void k(global int *x)\n{ *x = VALUE; }");
    cl_build_status status = CL_BUILD_NONE;
    FAILS(clBuildProgram(program, 0, NULL, NULL, note_status, &status), CL_BUILD_PROGRAM_FAILURE);
    ck_assert_int_eq(status, CL_BUILD_ERROR);
    expect_within(log_of(program), ":2:8: error");
    REFUSES(clCreateKernel(program, "k", &error), CL_INVALID_PROGRAM_EXECUTABLE);
    FAILS(build(program, "--no-such-option"), CL_INVALID_BUILD_OPTIONS);

    const char *options = "-D VALUE=\"2 + 3\" -cl-mad-enable -cl-nv-verbose";
    SUCCEEDS(build(program, options));
    ck_assert_str_eq(log_of(program), "");
    ck_assert_str_eq(TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS), options);
    REFUSES(clCreateKernel(program, "other", &error), CL_INVALID_KERNEL_NAME);
    ck_assert_int_eq(result_of(only_kernel(program)), 5);
    FAILS(build(program, options), CL_INVALID_OPERATION);
}

START_TEST(pieces_of_source_are_joined_whether_or_not_their_lengths_count_a_zero)
{
    const char *pieces[] = {"kernel void a(void) {} and no more", "kernel void ", "b(void) {}"};
    const size_t lengths[] = {22, sizeof "kernel void ", 0};
    cl_program program = keep_program(clCreateProgramWithSource(context, 3, pieces, lengths, NULL));
    ck_assert_str_eq(TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE),
                     "kernel void a(void) {}kernel void b(void) {}");
    SUCCEEDS(build(program, NULL));
    ck_assert_str_eq(TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "a;b");
    cl_kernel kernel = NULL;
    FAILS(clCreateKernelsInProgram(program, 1, &kernel, NULL), CL_INVALID_VALUE);
}

START_TEST(objects_headers_and_libraries_link_also_from_binaries)
{
    cl_program header = make_program("#define BASE 40");
    const char *name = "numbers/base.h";
    cl_program callee = make_program("#include \"numbers/base.h\"\nint answer(void) { return BASE + MORE; }");
    SUCCEEDS(clCompileProgram(callee, 0, NULL, "-DMORE=2", 1, &header, &name, NULL, NULL));
    cl_program library = link("-create-library -enable-link-options", 1, &callee, CL_SUCCESS);
    cl_program parts[] = {through_binary(compile(caller, NULL), 0, CL_SUCCESS), through_binary(library, 0, CL_SUCCESS)};
    ck_assert_uint_eq(type_of(parts[0]), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    ck_assert_uint_eq(type_of(parts[1]), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    REFUSES(clCreateKernel(parts[0], "k", &error), CL_INVALID_PROGRAM_EXECUTABLE);
    cl_program whole = link(NULL, 2, parts, CL_SUCCESS);
    ck_assert_uint_eq(type_of(whole), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    ck_assert_int_eq(result_of(only_kernel(whole)), 42);
}

START_TEST(a_failed_link_leaves_a_program_with_its_log)
{
    cl_program object = compile(caller, NULL), uncompiled = make_program(caller);
    expect_within(log_of(link(NULL, 1, &object, CL_LINK_PROGRAM_FAILURE)), "answer");
    ck_assert_ptr_null(link("-enable-link-options", 1, &object, CL_INVALID_LINKER_OPTIONS));
    ck_assert_ptr_null(link(NULL, 2, (cl_program[]){object, uncompiled}, CL_INVALID_OPERATION));
    FAILS(build(object, NULL), CL_BUILD_PROGRAM_FAILURE);
    FAILS(clCompileProgram(make_program("?"), 0, NULL, NULL, 0, NULL, NULL, NULL, NULL), CL_COMPILE_PROGRAM_FAILURE);
}

START_TEST(a_binary_keeps_its_options_and_has_variables_of_its_own)
{
    cl_program program = make_program("global int count = START; kernel void k(global int *x) { *x = ++count; }");
    ck_assert_uint_eq(INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0);
    SUCCEEDS(build(program, "-cl-std=CL2.0 -DSTART=10"));
    cl_kernel kernel = only_kernel(program);
    ck_assert_int_eq(result_of(kernel), 11);
    ck_assert_int_eq(result_of(kernel), 12);
    ck_assert_ptr_null(through_binary(program, 1, CL_INVALID_BINARY));
    cl_program copy = through_binary(program, 0, CL_SUCCESS);
    SUCCEEDS(build(copy, NULL));
    ck_assert_int_eq(result_of(only_kernel(copy)), 11);
}

int main(void)
{
    return RUN_TESTS("programs", open_driver, a_faulty_source_gives_a_log_by_line_and_can_be_built_again,
                     pieces_of_source_are_joined_whether_or_not_their_lengths_count_a_zero,
                     objects_headers_and_libraries_link_also_from_binaries, a_failed_link_leaves_a_program_with_its_log,
                     a_binary_keeps_its_options_and_has_variables_of_its_own);
}

/* The driver in awkward processes, with broken tools, and what it prints. */
#include "fixture.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static char cache[] = "/tmp/ocl2c-driver-XXXXXX";
static pid_t cache_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static void remove_cache(void)
{
    if (getpid() == cache_owner)
        nftw(cache, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* So that the tools really run. */
static void use_empty_cache(void)
{
    ck_assert_ptr_nonnull(mkdtemp(cache));
    setenv("OCL2C_CACHE_DIR", cache, true);
    cache_owner = getpid();
    atexit(remove_cache);
}

static void capture_stderr(void)
{
    int file = memfd_create("stderr", 0);
    ck_assert_int_eq(dup2(file, STDERR_FILENO), STDERR_FILENO);
    close(file);
}

static const char *printed(void)
{
    static char text[1 << 14];
    ssize_t length = pread(STDERR_FILENO, text, sizeof text - 1, 0);
    ck_assert_int_ge(length, 0);
    text[length] = '\0';
    return text;
}

static void build_and_launch(void)
{
    open_driver();
    cl_mem buffer = make_ints(64, 4);
    SUCCEEDS(launch(make_appender(buffer, 2), 64));
    ck_assert_int_eq(read_int(buffer, 63), 42);
}

START_TEST(a_host_may_ignore_sigchld)
{
    signal(SIGCHLD, SIG_IGN);
    build_and_launch();
}

START_TEST(a_host_may_have_closed_its_standard_streams)
{
    for (int stream = 0; stream < 3; stream++)
        close(stream);
    build_and_launch();
    for (int stream = 0; stream < 3; stream++)
        ck_assert_int_eq(close(stream), -1);
}

START_TEST(it_prints_nothing_leaves_no_child_and_sets_no_handler)
{
    struct sigaction before[SIGSYS + 1], after;
    for (int number = 1; number <= SIGSYS; number++)
        sigaction(number, NULL, &before[number]);
    capture_stderr();
    build_and_launch();
    FAILS(clBuildProgram(make_program("?"), 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    ck_assert_str_eq(printed(), "");
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG | __WALL), -1);
    for (int number = 1; number <= SIGSYS; number++) {
        sigaction(number, NULL, &after);
        ck_assert(after.sa_handler == before[number].sa_handler);
    }
}

static void expect_no_compiler(const char *name)
{
    setenv("CC", name, true);
    capture_stderr();
    open_driver();
    cl_program program = make_program("kernel void k(void) {}");
    FAILS(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_COMPILER_NOT_AVAILABLE);
    expect_within(log_of(program), name);
}

START_TEST(a_missing_compiler_is_named_in_the_log)
{
    expect_no_compiler("no-such-compiler");
    ck_assert_str_eq(printed(), "");
}

START_TEST(a_compiler_that_always_fails_is_named_on_stderr_too_if_that_is_invited)
{
    setenv("OCL2C_OPTIONS", "", true);
    expect_no_compiler("false");
    expect_within(printed(), "false");
}

START_TEST(a_compiler_that_fails_at_the_first_launch_gives_an_error_and_may_recover)
{
    unsetenv("OCL2C_CFLAGS"); /* so that the compiler is clang */
    capture_stderr();
    open_driver();
    cl_mem buffer = make_ints(1, 4);
    cl_kernel kernel = make_appender(buffer, 2);
    setenv("CCC_OVERRIDE_OPTIONS", "+--no-such-option", true); /* which clang adds to its command */
    SUCCEEDS(launch(kernel, 1));
    FAILS(clFinish(queue), CL_INVALID_PROGRAM_EXECUTABLE);
    expect_within(last_notice, "C compiler");
    expect_within(log_of(INFO(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM)), "C compiler");
    ck_assert_str_eq(printed(), "");
    unsetenv("CCC_OVERRIDE_OPTIONS");
    SUCCEEDS(launch(kernel, 1));
    ck_assert_int_eq(read_int(buffer, 0), 42);
}

START_TEST(the_program_goes_on_while_a_kernel_is_built)
{
    char hold[] = P_tmpdir "/hold-XXXXXX";
    setenv("CC", "sh -c 'while [ -e \"$HOLD\" ]; do sleep 0.05; done; exec cc \"$@\"' cc", true);
    open_driver();
    cl_mem buffer = make_ints(1, 4);
    cl_kernel first = make_appender(buffer, 2), second = make_appender(buffer, 3);
    close(mkstemp(hold));
    setenv("HOLD", hold, true);
    SUCCEEDS(launch(first, 1));
    SUCCEEDS(launch(second, 1));
    unlink(hold);
    ck_assert_int_eq(read_int(buffer, 0), 423);
}

START_TEST(a_checked_launch_prints_its_fault_and_fails_its_event_and_the_next_read)
{
    setenv("OCL2C_OPTIONS", "--checked", true);
    capture_stderr();
    open_driver();
    cl_mem buffer = make_ints(4, 0);
    cl_event event = NULL;
    SUCCEEDS(clEnqueueNDRangeKernel(queue, make_appender(buffer, 1), 1, NULL, XYZ(5), NULL, 0, NULL, &event));
    FAILS(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_int_eq(status_of(keep_event(event)), CL_OUT_OF_RESOURCES);
    expect_within(printed(), "source.cl:2");
    int value = 0;
    FAILS(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS), CL_OUT_OF_RESOURCES);
}

START_TEST(remarks_are_printed_on_request)
{
    setenv("OCL2C_OPTIONS", "--explain", true);
    capture_stderr();
    build_and_launch();
    expect_within(printed(), "remark");
}

START_TEST(unreadable_options_fail_every_build)
{
    setenv("OCL2C_OPTIONS", "'--checked", true);
    capture_stderr();
    open_driver();
    cl_program program = make_program("kernel void k(void) {}");
    FAILS(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    expect_within(log_of(program), "OCL2C_OPTIONS");
    expect_within(printed(), "quote");
}

static bool appends_after_waiting(cl_kernel kernel, cl_mem buffer, int expected)
{
    int value = 0;
    cl_event gate = clCreateUserEvent(context, NULL);
    return !clEnqueueTask(queue, kernel, 1, &gate, NULL) && !clSetUserEventStatus(gate, CL_COMPLETE) &&
           !clReleaseEvent(gate) && !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS) &&
           value == expected;
}

START_TEST(a_forked_child_gets_a_driver_thread_of_its_own)
{
    open_driver();
    cl_mem buffer = make_ints(1, 0);
    cl_kernel kernel = make_appender(buffer, 1);
    ck_assert(appends_after_waiting(kernel, buffer, 1));
    pid_t child = fork();
    if (child == 0)
        _exit(!appends_after_waiting(kernel, buffer, 11));
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    ck_assert(appends_after_waiting(kernel, buffer, 11));
}

int main(void)
{
    return RUN_TESTS("guest", use_empty_cache, a_host_may_ignore_sigchld, a_host_may_have_closed_its_standard_streams,
                     it_prints_nothing_leaves_no_child_and_sets_no_handler, a_missing_compiler_is_named_in_the_log,
                     a_compiler_that_always_fails_is_named_on_stderr_too_if_that_is_invited,
                     a_compiler_that_fails_at_the_first_launch_gives_an_error_and_may_recover,
                     the_program_goes_on_while_a_kernel_is_built,
                     a_checked_launch_prints_its_fault_and_fails_its_event_and_the_next_read,
                     remarks_are_printed_on_request, unreadable_options_fail_every_build,
                     a_forked_child_gets_a_driver_thread_of_its_own);
}

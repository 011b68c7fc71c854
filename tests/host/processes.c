/* Builds from processes in awkward states, and with tools that fail. */
#include "desk.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void wait_until(const char *pattern, size_t count)
{
    while (count_files(pattern) != count) /* the test's timeout ends this */
        usleep(5000);
}

START_TEST(a_caller_may_ignore_its_children_and_close_its_streams)
{
    signal(SIGCHLD, SIG_IGN);
    const int errors = dup(STDERR_FILENO);
    for (int stream = 0; stream < 3; stream++)
        close(stream);
    HostProgram *program = NULL;
    expect(try_build(ANSWER, "", HOST_EXECUTABLE, &program), HOST_BAD_SOURCE, "VALUE");
    ck_assert_int_eq(answer(ANSWER, "-DVALUE=3"), 3);
    ck_assert_int_eq(dup(errors), 0);
    dup2(errors, STDERR_FILENO);
}
END_TEST

START_TEST(a_missing_or_broken_compiler_is_named_at_build_time)
{
    HostProgram *program = NULL;
    write_script("bin/cc", "echo 'no licence'; exit 3");
    expect(try_build(ANSWER, "-DVALUE=1", HOST_EXECUTABLE, &program), HOST_NO_TOOL,
           "no licence\nocl2c: error: the C compiler bin/cc failed with status 3");
    setenv("CC", "no-such-cc", 1);
    expect(try_build(ANSWER, "-DVALUE=1", HOST_EXECUTABLE, &program), HOST_NO_TOOL, "'no-such-cc' is not on the PATH");
    setenv("CC", "true", 1);
    expect(try_build(ANSWER, "-DVALUE=1", HOST_EXECUTABLE, &program), HOST_NO_TOOL, "cannot read the output of");
    write_script("bin/ocl2c", "echo 'error while loading shared libraries: libclang' >&2; exit 127");
    expect(try_build(ANSWER, "-DVALUE=2", HOST_EXECUTABLE, &program), HOST_NO_TOOL, "libclang and clang. Install");
}
END_TEST

START_TEST(what_a_dying_compiler_leaves_is_not_used)
{
    write_script("bin/cc", "cc \"$@\" -O0; if [ -e dies ]; then kill -9 $$; fi");
    HostProgram *program = build(ANSWER, "-DVALUE=4");
    write_text("dies", "");
    HostCode code;
    const ocl2c_range range = ocl2c_range_1d(1);
    expect(host_find_kernel(program, 0, &range, &(ocl2c_argument){&code, 4}, &code), HOST_FAILED,
           "bin/cc was ended by signal 9");
    unlink("dies");
    ck_assert_int_eq(launch(program, 0), 4);
    host_free_program(program);
}
END_TEST

START_TEST(no_room_for_files_is_an_error_and_no_signal)
{
    HostProgram *program = NULL;
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){64, limit.rlim_max});
    const HostResult result = try_build(ANSWER, "-DVALUE=1", HOST_EXECUTABLE, &program);
    setrlimit(RLIMIT_FSIZE, &limit);
    expect(result, HOST_FAILED, "File too large");
    setenv("TMPDIR", "/proc", 1);
    expect(try_build(ANSWER, "-DVALUE=1", HOST_EXECUTABLE, &program), HOST_NO_TOOL, "TMPDIR");
}
END_TEST

START_TEST(a_killed_caller_leaves_no_tool_and_no_file)
{
    write_script("bin/cc", "touch \"$TMPDIR/started\"; sleep 1000");
    const pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        answer(ANSWER, "-DVALUE=1");
    }
    wait_until("tmp/*/started", 1);
    kill(-child, SIGKILL);
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    wait_until("tmp/*", 0);
}
END_TEST

static void ignore(int signal)
{
    (void)signal;
}

static bool has_compiler_started(void)
{
    return count_files("tmp/*/started") > 0;
}

START_TEST(a_signal_may_end_a_build)
{
    write_script("bin/cc", "touch \"$TMPDIR/started\"; while kill -USR1 $(cat caller); do sleep 0.05; done");
    FILE *file = fopen("caller", "w");
    fprintf(file, "%d", (int)getpid());
    fclose(file);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL);
    host.is_interrupted = has_compiler_started;
    HostProgram *program = NULL;
    expect(try_build(ANSWER, "-DVALUE=1", HOST_EXECUTABLE, &program), HOST_INTERRUPTED, "interrupted");
}
END_TEST

static void *launch_first(void *program)
{
    return launch(program, 0) == 5 ? program : NULL;
}

START_TEST(threads_make_a_kernel_once)
{
    HostProgram *program = build(ANSWER, "-DVALUE=5");
    tools_run();
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, launch_first, program);
    for (int i = 0; i < 4; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        ck_assert_ptr_eq(result, program);
    }
    ck_assert_str_eq(tools_run(), "tc");
    host_free_program(program);
}
END_TEST

START_TEST(processes_share_the_cache)
{
    for (int i = 0; i < 3; i++)
        if (fork() == 0)
            _exit(answer(ANSWER, "-DVALUE=6"));
    for (int i = 0, status = 0; i < 3; i++)
        ck_assert(wait(&status) > 0 && WEXITSTATUS(status) == 6);
    tools_run();
    ck_assert_int_eq(answer(ANSWER, "-DVALUE=6"), 6);
    ck_assert_str_eq(tools_run(), "");
}
END_TEST

START_TEST(loaded_programs_stay_apart_and_hold_no_file_open)
{
    const size_t files = count_files("/proc/self/fd/*");
    HostProgram *first = build(ANSWER, "-DVALUE=1"), *second = build(ANSWER, "-DVALUE=2");
    ck_assert(launch(first, 0) == 1 && launch(second, 0) == 2);
    host_free_program(first);
    ck_assert_int_eq(answer(ANSWER, "-DVALUE=1"), 1);
    ck_assert_uint_eq(count_files("/proc/self/fd/*"), files);
    host_free_program(second);
}
END_TEST

int main(void)
{
    const TTest *const tests[] = {
        a_caller_may_ignore_its_children_and_close_its_streams,
        a_missing_or_broken_compiler_is_named_at_build_time,
        what_a_dying_compiler_leaves_is_not_used,
        no_room_for_files_is_an_error_and_no_signal,
        a_killed_caller_leaves_no_tool_and_no_file,
        a_signal_may_end_a_build,
        threads_make_a_kernel_once,
        processes_share_the_cache,
        loaded_programs_stay_apart_and_hold_no_file_open,
    };
    return run_on_desk("processes", tests, sizeof tests / sizeof *tests);
}

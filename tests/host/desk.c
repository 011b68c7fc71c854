#include "desk.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

Host host;
static char root[] = "/tmp/ocl2c host é-XXXXXX", folder[PATH_MAX];

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_msg(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

void write_script(const char *path, const char *commands)
{
    char script[1024];
    snprintf(script, sizeof script, "#!/bin/sh\n%s\n", commands);
    write_text(path, script);
    ck_assert_int_eq(chmod(path, 0755), 0);
}

static void set_path(const char *variable, const char *name)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    setenv(variable, path, 1);
}

static void enter_desk(void)
{
    snprintf(folder, sizeof folder, "%s/XXXXXX", root);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0 && mkdir("bin", 0700) == 0 && mkdir("tmp", 0700) == 0);
    ck_assert(symlink(PREFIX "/include", "include") == 0 && symlink(PREFIX "/libexec", "libexec") == 0);
    write_script("bin/ocl2c", "if [ \"$1\" = --reflect ]; then printf r; else printf t; fi >> \"$RUNS\"\n"
                              "exec '" PREFIX "/bin/ocl2c' \"$@\"");
    write_script("bin/cc", "cc \"$@\" -O0; status=$?; printf c >> \"$RUNS\"; exit $status");
    setenv("CC", "bin/cc", 1);
    set_path("RUNS", "runs");
    set_path("OCL2C_CACHE_DIR", "cache");
    set_path("TMPDIR", "tmp");
    host = (Host){.prefix = folder};
}

static void leave_desk(void)
{
    ck_assert_uint_eq(count_files("tmp/*"), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int run_on_desk(const char *name, const TTest *const *tests, size_t count)
{
    if (!mkdtemp(root))
        return EXIT_FAILURE;
    TCase *all = tcase_create(name);
    tcase_add_checked_fixture(all, enter_desk, leave_desk);
    tcase_set_timeout(all, 300);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(all, tests[i]);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

const char *tools_run(void)
{
    static char letters[64];
    FILE *file = fopen("runs", "r");
    letters[file ? fread(letters, 1, sizeof letters - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
    unlink("runs");
    return letters;
}

size_t count_files(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, GLOB_NOSORT, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

HostResult try_build(const char *text, const char *options, HostForm form, HostProgram **program)
{
    return host_build(&host, &(HostSource){.text = {text, strlen(text)}}, (HostOptions){.text = options}, form,
                      program);
}

void expect(HostResult result, HostStatus status, const char *text)
{
    const char *log = result.log ? result.log : "";
    ck_assert_msg(result.status == status && strstr(log, text), "expected %d and '%s', but got %d: %.1500s", status,
                  text, result.status, log);
    host_free_result(&result);
}

HostProgram *build(const char *text, const char *options)
{
    HostProgram *program = NULL;
    expect(try_build(text, options, HOST_EXECUTABLE, &program), HOST_SUCCESS, "");
    return program;
}

int launch(HostProgram *program, size_t index)
{
    int out = -1;
    const ocl2c_range range = ocl2c_range_1d(1);
    const ocl2c_argument argument = {&out, sizeof out};
    HostCode code;
    expect(host_find_kernel(program, index, &range, &argument, &code), HOST_SUCCESS, "");
    ck_assert_int_eq(host_launch(code, &range, &argument), OCL2C_SUCCESS);
    return out;
}

int answer(const char *text, const char *options)
{
    HostProgram *program = build(text, options);
    const int out = launch(program, 0);
    host_free_program(program);
    return out;
}

/* What is known of the launch decides which versions of a kernel the generated C holds. */
#include "translate.h"

#include "suite.h"

#include <check.h>
#include <ocl2c/kernel.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    IDS = OCL2C_ASSUMES_SMALL_IDS,
    DISJOINT = OCL2C_ASSUMES_DISJOINT,
    SMALL = OCL2C_ASSUMES_SMALL_BUFFERS,
};

static const char plain[] = "kernel void k(global int *a, global int *b) { a[get_global_id(0)] = *b; }";
/* It narrows an id, accumulates in a buffer, and has a `uint` index in a loop. Few work-items may run it. */
static const char demanding[] = "kernel void k(global int *a, global int *b, uint n) { uint i = get_global_id(0);"
                                "for (uint j = 0; j < n; j++) a[i] += b[j * n + i]; }";

static const struct {
    const char *source;
    LaunchFacts launch;
    const char *versions;
} cases[] = {
    {plain, {.holds = 0, .fails = 0}, "group "},
    {demanding, {.holds = 0, .fails = 0}, "small_buffers disjoint group any_range "},
    {demanding, {.holds = IDS, .fails = 0}, "small_buffers disjoint group any_range "},
    {demanding, {.holds = IDS | DISJOINT, .fails = 0}, "small_buffers group any_range "},
    {demanding, {.holds = IDS, .fails = SMALL}, "disjoint group "},
    {demanding, {.holds = IDS | DISJOINT | SMALL, .fails = 0}, "group any_range "},
    {demanding, {.holds = 0, .fails = IDS | DISJOINT | SMALL}, "group "},
};

START_TEST(only_open_questions_get_a_version)
{
    static const char row[] = ".run_group = k_";
    char path[] = P_tmpdir "/versions-XXXXXX.cl";
    FILE *file = fdopen(mkstemps(path, 3), "w");
    fputs(cases[_i].source, file);
    fclose(file);
    Compilation compilation = {.options = {.input = path, .prefix = "", .verify = true, .launch = cases[_i].launch},
                               .messages = stderr};
    Translation translation;
    bool is_translated = translate(&compilation, &translation);
    unlink(path);
    ck_assert(is_translated);
    const char *versions = "";
    for (const char *name = translation.source; (name = strstr(name, row));) {
        name += strlen(row);
        versions = arena_format(&compilation.arena, "%s%.*s ", versions, (int)strcspn(name, ","), name);
    }
    ck_assert_str_eq(versions, cases[_i].versions);
    arena_free(&compilation.arena);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("versions");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, only_open_questions_get_a_version, 0, COUNT_OF(cases));
    return run_suite("versions", tests);
}

/* What the cache remembers, what makes it forget, and how it fails. */
#include "cache.h"
#include "desk.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void set_age(const char *path, time_t seconds)
{
    ck_assert_int_eq(utimensat(AT_FDCWD, path, (struct timespec[]){{seconds, 0}, {seconds, 0}}, 0), 0);
}

static const char *rebuilt_by(const char *text, const char *options, int value)
{
    ck_assert_int_eq(answer(text, options), value);
    return tools_run();
}

START_TEST(a_warm_build_runs_nothing_and_repeats_its_warnings)
{
    for (int round = 0; round < 2; round++) {
        HostProgram *program = NULL;
        expect(try_build("#warning mind the gap\n" ANSWER, "-DVALUE=1", HOST_EXECUTABLE, &program), HOST_SUCCESS,
               "mind the gap");
        ck_assert_int_eq(launch(program, 0), 1);
        ck_assert_str_eq(tools_run(), round ? "" : "rctc");
        host_free_program(program);
    }
}
END_TEST

START_TEST(keys_cover_what_decides_a_result_and_no_more)
{
    ck_assert(unlink("include") == 0 && mkdir("include", 0700) == 0 && mkdir("include/ocl2c", 0700) == 0);
    setenv("CPATH", PREFIX "/include", 1);
    ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=1", 1), "rctc");
    ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=1 -DUNUSED", 1), "r");
    ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=1 --checked", 1), "rtc");
    set_age("bin/ocl2c", 1);
    ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=1", 1), "rtc");
    set_age("bin/cc", 1);
    ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=1", 1), "cc");
    write_text("include/ocl2c/new.h", "");
    ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=1", 1), "cc");
    setenv("OCL2C_CFLAGS", "-g", 1);
    ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=1", 1), "cc");
}
END_TEST

START_TEST(a_changed_or_shadowed_header_is_noticed)
{
    const char *text = "#include \"value.h\"\n" ANSWER;
    const char *const paths[] = {"value.h", "second/value.h", "first/value.h", "first/value.h"};
    ck_assert(mkdir("first", 0700) == 0 && mkdir("second", 0700) == 0);
    for (int value = 0; value < 4; value++) {
        char line[32];
        snprintf(line, sizeof line, "#define VALUE %d", value);
        write_text(paths[value], line);
        ck_assert_int_eq(answer(text, "-I first -Isecond/"), value);
    }
    tools_run();
    ck_assert_str_eq(rebuilt_by(text, "-I first -Isecond/", 3), "");
}
END_TEST

START_TEST(a_file_is_read_again_when_it_changes)
{
    const char *const texts[] = {"#define VALUE 0\n" ANSWER, "#define VALUE 1\n" ANSWER};
    for (int value = 0; value < 2; value++) {
        HostProgram *program = NULL;
        write_text("-a.cl", texts[value]);
        expect(host_build(&host, &(HostSource){.path = "-a.cl"}, (HostOptions){0}, HOST_EXECUTABLE, &program),
               HOST_SUCCESS, "");
        ck_assert_int_eq(launch(program, 0), value);
        host_free_program(program);
    }
}
END_TEST

START_TEST(a_question_about_files_is_asked_again)
{
    const char *text = "#if __has_include(\"a.h\")\n#define VALUE 1\n#else\n#define VALUE 0\n#endif\n" ANSWER;
    ck_assert_int_eq(answer(text, ""), 0);
    write_text("a.h", "");
    ck_assert_int_eq(answer(text, ""), 1);
}
END_TEST

START_TEST(damaged_entries_are_rebuilt_and_harm_no_loaded_code)
{
    HostProgram *running = build(ANSWER, "-DVALUE=7");
    ck_assert_int_eq(launch(running, 0), 7);
    for (int cuts = 0; cuts < 2; cuts++) {
        glob_t entries;
        ck_assert_int_eq(glob("cache/*", 0, NULL, &entries), 0);
        for (size_t i = 0; i < entries.gl_pathc; i++) {
            const int file = open(entries.gl_pathv[i], O_WRONLY);
            ck_assert(cuts ? ftruncate(file, 20) == 0 : pwrite(file, "damage", 6, 40) == 6);
            close(file);
        }
        globfree(&entries);
        tools_run();
        ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=7", 7), "rctc");
        ck_assert_int_eq(launch(running, 0), 7);
    }
    host_free_program(running);
}
END_TEST

/* Older than any real one, and the oldest first. They are sparse. */
static void add_entries(int count, off_t bytes)
{
    for (int i = 0; i < count; i++) {
        char path[64];
        snprintf(path, sizeof path, "cache/old%d.ocl2c-cache", i);
        write_text(path, "");
        ck_assert_int_eq(truncate(path, bytes), 0);
        set_age(path, 1000 + i);
    }
}

START_TEST(the_least_recently_used_go_past_the_limit_of_entries)
{
    answer(ANSWER, "-DVALUE=1");
    glob_t used;
    ck_assert_int_eq(glob("cache/*", 0, NULL, &used), 0);
    for (size_t i = 0; i < used.gl_pathc; i++)
        set_age(used.gl_pathv[i], 1);
    globfree(&used);
    add_entries(CACHE_MAX_ENTRIES, 1);
    answer(ANSWER, "-DVALUE=1");
    answer(ANSWER, "-DVALUE=2");
    ck_assert_uint_eq(count_files("cache/*"), CACHE_MAX_ENTRIES);
    ck_assert_uint_eq(count_files("cache/old[0-6].*"), 0);
    tools_run();
    ck_assert_str_eq(rebuilt_by(ANSWER, "-DVALUE=1", 1), "");
}
END_TEST

START_TEST(the_limit_of_bytes_spares_other_files)
{
    mkdir("cache", 0700);
    add_entries(4, CACHE_MAX_BYTES / 4);
    write_text("cache/notes", "");
    ck_assert_int_eq(truncate("cache/notes", CACHE_MAX_BYTES), 0);
    set_age("cache/notes", 1);
    answer(ANSWER, "-DVALUE=1");
    ck_assert(count_files("cache/old0.*") == 0 && count_files("cache/old*") == 3 && count_files("cache/notes") == 1);
}
END_TEST

START_TEST(without_a_writable_home_builds_work_and_warn)
{
    unsetenv("OCL2C_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    setenv("HOME", "bin/cc", 1);
    HostProgram *program = NULL;
    HostResult result = try_build(ANSWER, "-DVALUE=8", HOST_EXECUTABLE, &program);
    ck_assert_str_eq(result.cache_warning,
                     "ocl2c cannot cache builds in bin/cc/.cache/ocl2c (Not a directory); set OCL2C_CACHE_DIR");
    expect(result, HOST_SUCCESS, "");
    ck_assert_int_eq(launch(program, 0), 8);
    host_free_program(program);
}
END_TEST

START_TEST(kept_files_hold_the_code)
{
    setenv("OCL2C_KEEP_DIR", "kept/here", 1);
    ck_assert_int_eq(answer(ANSWER, "-DVALUE=1"), 1);
    ck_assert(count_files("kept/here/*/program.c") == 1 && count_files("kept/here/*/program.so") == 1);
}
END_TEST

int main(void)
{
    const TTest *const tests[] = {
        a_warm_build_runs_nothing_and_repeats_its_warnings,
        keys_cover_what_decides_a_result_and_no_more,
        a_changed_or_shadowed_header_is_noticed,
        a_file_is_read_again_when_it_changes,
        a_question_about_files_is_asked_again,
        damaged_entries_are_rebuilt_and_harm_no_loaded_code,
        the_least_recently_used_go_past_the_limit_of_entries,
        the_limit_of_bytes_spares_other_files,
        without_a_writable_home_builds_work_and_warn,
        kept_files_hold_the_code,
    };
    return run_on_desk("cache", tests, sizeof tests / sizeof *tests);
}

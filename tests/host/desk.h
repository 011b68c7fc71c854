/* A folder in which each test works, with its own cache, TMPDIR and installation. */
#ifndef OCL2C_TESTS_HOST_DESK_H
#define OCL2C_TESTS_HOST_DESK_H

#include "host.h"

#include <check.h>

#define ANSWER "kernel void answer(global int *out) { *out = VALUE; }\n"

/* Its translator is a script that notes each run. So is `cc`, the C compiler. */
extern Host host;

int run_on_desk(const char *name, const TTest *const *tests, size_t count);

void write_text(const char *path, const char *text);
void write_script(const char *path, const char *commands);
/* The tools that have run since the last call: r for the front end, t for a translation, c for the C compiler. */
const char *tools_run(void);
size_t count_files(const char *pattern);

HostResult try_build(const char *text, const char *options, HostForm form, HostProgram **program);
HostProgram *build(const char *text, const char *options);
/* Frees the result. The log must hold `text`. */
void expect(HostResult result, HostStatus status, const char *text);

/* Runs one work-item of a kernel that takes an int, and gives that. */
int launch(HostProgram *program, size_t index);
/* Builds, launches the first kernel and frees. */
int answer(const char *text, const char *options);

#endif

/* What the driver's tests share. Each runs in a process of its own, so it may set the environment before it starts. */
#ifndef OCL2C_TESTS_DRIVER_FIXTURE_H
#define OCL2C_TESTS_DRIVER_FIXTURE_H

#include "driver/opencl.h"

#include <check.h>

#define SUCCEEDS(call) ck_assert_int_eq(call, CL_SUCCESS)
#define FAILS(call, code) ck_assert_int_eq(call, code)

/* For calls that return a handle, and are passed `&error`. */
#define REFUSES(call, code) \
    do { \
        cl_int error = CL_SUCCESS; \
        ck_assert_ptr_null(call); \
        ck_assert_int_eq(error, code); \
    } while (0)

#define INFO(Type, function, ...) \
    ({ \
        Type answer; \
        size_t answer_bytes = 0; \
        SUCCEEDS(function(__VA_ARGS__, sizeof answer, &answer, &answer_bytes)); \
        ck_assert_uint_eq(answer_bytes, sizeof answer); \
        answer; \
    })

/* The text lasts until the thread's next such call. */
extern _Thread_local char answered_text[1 << 14];
#define TEXT(function, ...) \
    ({ \
        SUCCEEDS(function(__VA_ARGS__, sizeof answered_text, answered_text, NULL)); \
        (const char *)answered_text; \
    })

#define XYZ(...) ((const size_t[3]){__VA_ARGS__})
#define NO_EVENTS 0, NULL, NULL

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern char last_notice[4096]; /* to the context's callback */

/* Makes the four handles above. All that the functions below make is released when the test ends. */
void open_driver(void);
void close_driver(void);

cl_mem keep_memory(cl_mem memory);
cl_program keep_program(cl_program program);
cl_kernel keep_kernel(cl_kernel kernel);
cl_event keep_event(cl_event event);

cl_command_queue make_queue(cl_command_queue_properties properties);
cl_event make_user_event(void);
/* Of `count` ints that all have that value. */
cl_mem make_ints(size_t count, int value);
cl_program make_program(const char *source);
/* The only kernel in the source. */
cl_kernel make_kernel(const char *source, const char *options);
cl_kernel only_kernel(cl_program program);
/* Adds `amount` to ten times each int, so the result tells the order of launches. */
cl_kernel make_appender(cl_mem buffer, int amount);

void set_memory(cl_kernel kernel, cl_uint index, cl_mem memory);
void set_int(cl_kernel kernel, cl_uint index, int value);
cl_int launch(cl_kernel kernel, size_t items);
int read_int(cl_mem buffer, size_t index);
cl_int status_of(cl_event event);
const char *log_of(cl_program program);
void expect_within(const char *text, const char *part);

/* Returns the program's exit status. `setup` is open_driver, or NULL if each test calls that. */
int run_tests(const char *name, void (*setup)(void), const TTest *const *tests, size_t count);
#define RUN_TESTS(name, setup, ...) \
    run_tests(name, setup, (const TTest *[]){__VA_ARGS__}, sizeof((const TTest *[]){__VA_ARGS__}) / sizeof(TTest *))

#endif

/* The end of every Check program. */
#ifndef OCL2C_TESTS_SUITE_H
#define OCL2C_TESTS_SUITE_H

#include <check.h>

/* Returns the program's exit status. */
static inline int run_suite(const char *name, TCase *tests)
{
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures != 0;
}

#endif

/* Answers the clGet...Info calls. */
#ifndef OCL2C_DRIVER_QUERY_H
#define OCL2C_DRIVER_QUERY_H

#include "opencl.h"

/* Where the caller wants the answer and its size. Either pointer may be NULL. */
typedef struct Query {
    size_t room;
    void *value;
    size_t *size;
} Query;

/* Gives the size alone, and checks that there is room for the caller to write that much to `value`. */
cl_int reserve_answer(Query query, size_t size);

cl_int answer_bytes(Query query, const void *bytes, size_t size);
/* NULL reads as the empty string. */
cl_int answer_text(Query query, const char *text);
/* The names alone, with spaces between them. */
cl_int answer_names(Query query, const cl_name_version *rows, size_t count);

#define ANSWER(query, Type, ...) answer_bytes(query, &(Type){__VA_ARGS__}, sizeof(Type))

#endif

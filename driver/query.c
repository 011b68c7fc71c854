#include "query.h"

#include <string.h>

cl_int reserve_answer(Query query, size_t size)
{
    if (query.value && query.room < size)
        return CL_INVALID_VALUE;
    if (query.size)
        *query.size = size;
    return CL_SUCCESS;
}

cl_int answer_bytes(Query query, const void *bytes, size_t size)
{
    cl_int error = reserve_answer(query, size);
    if (!error && query.value && size)
        memcpy(query.value, bytes, size);
    return error;
}

cl_int answer_text(Query query, const char *text)
{
    return text ? answer_bytes(query, text, strlen(text) + 1) : answer_bytes(query, "", 1);
}

cl_int answer_names(Query query, const cl_name_version *rows, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(rows[i].name) + 1;
    cl_int error = reserve_answer(query, size);
    if (error || !query.value)
        return error;
    char *end = query.value;
    for (size_t i = 0; i < count; i++) {
        end = stpcpy(end, rows[i].name);
        *end++ = i + 1 < count ? ' ' : '\0';
    }
    return CL_SUCCESS;
}

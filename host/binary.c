#include "binary.h"

#include "cache.h"

#include <inttypes.h>
#include <string.h>

enum { VERSION = 1 };
static const char mark[] = "ocl2c program";

void put_binary(Record *record, const Binary *binary)
{
    record_put_text(record, mark);
    record_put_number(record, VERSION);
    record_put_number(record, binary->form);
    record_put_texts(record, binary->options);
    record_put_span(record, binary->pieces);
    put_digest(record, digest_of(record_span(record)));
}

Binary take_binary(Task *task, Arena *arena, Span bytes)
{
    RecordReader reader = {.arena = arena, .rest = bytes};
    if (strcmp(record_take_text(&reader), mark) != 0)
        task_fail(task, HOST_BAD_BINARY, "this is not a program binary of ocl2c's");
    const uint64_t version = record_take_number(&reader);
    if (version > VERSION)
        task_fail(task, HOST_BAD_BINARY, "this program binary has format %" PRIu64 ", from a later ocl2c", version);
    const uint64_t form = record_take_number(&reader);
    Binary binary = {.form = (HostForm)form, .options = record_take_texts(&reader)};
    binary.pieces = record_take_span(&reader);
    const Digest digest = digest_of((Span){bytes.data, bytes.size - reader.rest.size});
    if (digests_differ(digest, take_digest(&reader)) || reader.is_broken || form > HOST_EXECUTABLE)
        task_fail(task, HOST_BAD_BINARY, "this program binary is damaged");
    return binary;
}

#include "reflect/record.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie in memory");

void record_append(Record *record, const void *data, size_t size)
{
    if (!size)
        return;
    if (size > record->capacity - record->size) {
        record->capacity = 2 * record->capacity + size + 256;
        char *grown = arena_allocate(record->arena, record->capacity);
        record->data = record->size ? memcpy(grown, record->data, record->size) : grown;
    }
    memcpy(record->data + record->size, data, size);
    record->size += size;
}

void record_put_number(Record *record, uint64_t number)
{
    record_append(record, &number, sizeof number);
}

void record_put_span(Record *record, Span span)
{
    record_put_number(record, span.size);
    record_append(record, span.data, span.size);
    record_append(record, "", 1);
}

void record_put_text(Record *record, const char *text)
{
    record_put_span(record, (Span){text, strlen(text)});
}

void record_put_texts(Record *record, StringList texts)
{
    record_put_number(record, (uint64_t)texts.count);
    for (int i = 0; i < texts.count; i++)
        record_put_text(record, texts.items[i]);
}

static const char *take_bytes(RecordReader *reader, size_t size)
{
    reader->is_broken |= size > reader->rest.size;
    if (reader->is_broken)
        return NULL;
    const char *start = reader->rest.data;
    reader->rest = (Span){start + size, reader->rest.size - size};
    return start;
}

uint64_t record_take_number(RecordReader *reader)
{
    uint64_t number = 0;
    const char *bytes = take_bytes(reader, sizeof number);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return number;
}

size_t record_take_count(RecordReader *reader)
{
    const uint64_t count = record_take_number(reader);
    reader->is_broken |= count > reader->rest.size;
    return reader->is_broken ? 0 : count;
}

Span record_take_span(RecordReader *reader)
{
    const size_t size = record_take_count(reader);
    const char *bytes = take_bytes(reader, size + 1);
    if (bytes && bytes[size] == '\0')
        return (Span){bytes, size};
    reader->is_broken = true;
    return (Span){"", 0};
}

const char *record_take_text(RecordReader *reader)
{
    return record_take_span(reader).data;
}

StringList record_take_texts(RecordReader *reader)
{
    StringList texts = {0};
    for (size_t left = record_take_count(reader); left > 0 && !reader->is_broken; left--)
        APPEND(reader->arena, texts, record_take_text(reader));
    return texts;
}

/* Numbers and texts in a row of bytes: what the translator and its hosts hand to each other, and what hosts store.
 *
 * A number is 8 bytes, least significant first. A text is its size as a number, its bytes and a zero. A list is its
 * length and its items. Program binaries are made of these, so they never change.
 */
#ifndef OCL2C_REFLECT_RECORD_H
#define OCL2C_REFLECT_RECORD_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Span {
    const char *data;
    size_t size;
} Span;

/* Empty when only its arena is set. */
typedef struct Record {
    Arena *arena;
    char *data;
    size_t size, capacity;
} Record;

void record_append(Record *record, const void *data, size_t size);
void record_put_number(Record *record, uint64_t number);
void record_put_span(Record *record, Span span);
void record_put_text(Record *record, const char *text);
void record_put_texts(Record *record, StringList texts);

static inline Span record_span(const Record *record)
{
    return (Span){record->data, record->size};
}

/* What it gives points into the bytes that it reads. Once they run short, it gives zeros and empty texts. */
typedef struct RecordReader {
    Arena *arena;
    Span rest;
    bool is_broken;
} RecordReader;

uint64_t record_take_number(RecordReader *reader);
/* The length of a list, which is never more than the bytes that are left. */
size_t record_take_count(RecordReader *reader);
Span record_take_span(RecordReader *reader);
const char *record_take_text(RecordReader *reader);
StringList record_take_texts(RecordReader *reader);

#endif

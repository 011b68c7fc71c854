#include "session.h"

#include <ctype.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

_Noreturn static void stop_with(Session *session, Place place, const char *message)
{
    Arena *arena = &session->arena;
    const char *origin = !place.file  ? "ocl2c"
                         : place.line ? arena_format(arena, "%s:%d", place.file, place.line)
                                      : place.file;
    session->error = arena_format(arena, "%s: error: %s", origin, message);
    if (place.text)
        session->error = arena_format(arena, "%s\n    %.200s", session->error, place.text);
    longjmp(session->on_error, 1);
}

void stop(Session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&session->arena, format, arguments);
    va_end(arguments);
    stop_with(session, (Place){0}, message);
}

void stop_at(Session *session, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&session->arena, format, arguments);
    va_end(arguments);
    stop_with(session, place, message);
}

bool attempt(Session *session, void (*action)(void *context), void *context)
{
    jmp_buf outer;
    memcpy(outer, session->on_error, sizeof outer);
    volatile bool has_finished = false;
    if (setjmp(session->on_error) == 0) {
        action(context);
        has_finished = true;
    }
    memcpy(session->on_error, outer, sizeof outer);
    return has_finished;
}

void *allocate_data(Session *session, size_t bytes, Sharing sharing)
{
    const size_t page = page_bytes();
    const size_t limit = session->memory_limit ? session->memory_limit : (size_t)sysconf(_SC_PHYS_PAGES) * page;
    const size_t size = round_up(bytes, page) + 2 * page;
    if (bytes > limit || session->mapped_bytes + size > limit)
        stop(session, "the launch's data needs more than this machine's %.1f GB of memory", (double)limit / 1e9);
    const int flags = MAP_ANONYMOUS | (sharing == PRIVATE_DATA ? MAP_PRIVATE : MAP_SHARED);
    unsigned char *start = mmap(NULL, size, PROT_NONE, flags, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, size - 2 * page, PROT_READ | PROT_WRITE) != 0)
        stop(session, "there is no memory for an array of %zu bytes", bytes);
    APPEND(&session->arena, session->mappings, {start, size});
    session->mapped_bytes += size;
    return start + page;
}

void release_data(Session *session, int kept)
{
    while (session->mappings.count > kept) {
        const Bytes mapping = session->mappings.items[--session->mappings.count];
        munmap(mapping.data, mapping.size);
        session->mapped_bytes -= mapping.size;
    }
}

void end_session(Session *session)
{
    release_data(session, 0);
    for (int i = 0; i < session->cleanups.count; i++)
        session->cleanups.items[i].release(session->cleanups.items[i].object);
    arena_free(&session->arena);
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

void split_words(Session *session, const char *text, StringList *words)
{
    char *out = arena_copy(&session->arena, text, strlen(text));
    for (;;) {
        while (isspace((unsigned char)*text))
            text++;
        if (!*text)
            return;
        APPEND(&session->arena, *words, out);
        for (bool is_quoted = false; *text && (is_quoted || !isspace((unsigned char)*text)); text++) {
            if (*text == '"')
                is_quoted = !is_quoted;
            else
                *out++ = *text;
        }
        *out++ = '\0';
    }
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *add_to_prose(Session *session, const char *list, const char *item)
{
    enum { LONGEST_LIST = 400 };
    if (list && strlen(list) > LONGEST_LIST)
        return ends_with(list, "...") ? list : arena_format(&session->arena, "%s, ...", list);
    return list ? arena_format(&session->arena, "%s, %s", list, item) : item;
}

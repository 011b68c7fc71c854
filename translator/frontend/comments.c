#include "frontend/comments.h"

#include "frontend/ceilings.h"
#include "frontend/text.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

/* Every kernel that inlines a line repeats its comment. */
enum { LONGEST_COMMENT = 4096 };

/* A file as C's first phases leave it: with plain newlines, and no line continued by a backslash. */
typedef struct Source {
    char *text;
    int *lines; /* where each character stood */
} Source;

typedef struct Scanner {
    Arena *arena;
    Source source;
    Comments *comments;
    Comment pending; /* for the next line of code, or the present one */
    size_t pending_bytes;
} Scanner;

static size_t newline_length(const char *text)
{
    return *text == '\r' ? 1U + (text[1] == '\n') : *text == '\n';
}

static Source join_lines(Arena *arena, const char *text, size_t bytes)
{
    Source source = {arena_allocate(arena, bytes + 1), NEW_ARRAY(arena, int, bytes + 1)};
    const char *end = text + bytes;
    text += after_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    for (int line = 1, count = 0; text < end;) {
        const char *escaped = *text == '\\' ? text + 1 : after_prefix(text, "?\?/");
        const char *after = escaped ? escaped + strspn(escaped, " \t") : text;
        size_t newline = newline_length(after);
        if (!escaped || !newline) {
            source.lines[count] = line;
            source.text[count++] = (char)(newline ? '\n' : *text ? *text : ' ');
        }
        text = newline ? after + newline : text + 1;
        line += newline != 0;
    }
    return source;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\f\v");
}

/* Less the stars and slashes that frame it. */
static void add_comment_line(Scanner *scanner, const char *start, const char *end)
{
    while (end > start && (isspace((unsigned char)end[-1]) || end[-1] == '*'))
        end--;
    const char *text = skip_blanks(start);
    const char *framed = text + strspn(text, "*/!");
    text = skip_blanks(framed >= end || isspace((unsigned char)*framed) ? framed : text);
    if (text >= end)
        return;
    scanner->pending_bytes += (size_t)(end - text);
    APPEND(scanner->arena, scanner->pending.lines, arena_copy(scanner->arena, text, (size_t)(end - text)));
}

static void add_comment(Scanner *scanner, const char *start, const char *end)
{
    const char *text = arena_copy(scanner->arena, start, (size_t)(end - start));
    for (const char *stop = NULL; !stop || *stop; text = stop + 1) {
        stop = strchrnul(text, '\n');
        add_comment_line(scanner, text, stop);
    }
}

/* Returns its end. A comment in the midst of code is about a token, so it is passed over. */
static const char *scan_comment(Scanner *scanner, const char *start, bool follows_code)
{
    const char *close = start[1] == '*' ? strstr(start + 2, "*/") : NULL;
    const char *end = close ? close + 2 : strchrnul(start, '\n'), *next = skip_blanks(end);
    if (!follows_code || *next == '\n' || !*next)
        add_comment(scanner, start + 2, close ? close : end);
    return end;
}

static void drop_pending(Scanner *scanner)
{
    scanner->pending = (Comment){0};
    scanner->pending_bytes = 0;
}

/* Returns the newline or NUL that ends it, and its first token, if it has one. */
static const char *scan_line(Scanner *scanner, const char *text, const char **code)
{
    while (*(text = skip_blanks(text)) && *text != '\n') {
        if (after_prefix(text, "/*") || after_prefix(text, "//")) {
            text = scan_comment(scanner, text, *code != NULL);
        } else {
            *code = *code ? *code : text;
            text = *text == '#' ? text + 1 : token_end(text);
        }
    }
    return text;
}

static void scan_file(Scanner *scanner)
{
    for (const char *text = scanner->source.text; *text; text += *text == '\n') {
        const char *code = NULL;
        bool is_blank = *skip_blanks(text) == '\n';
        text = scan_line(scanner, text, &code);
        const char *directive = code && *code == '#' ? skip_blanks(code + 1) : NULL;
        if (directive && (starts_with_word(directive, "line") || isdigit((unsigned char)*directive)))
            return; /* locations no longer count this file's lines */
        if (code && !directive && scanner->pending.lines.count && scanner->pending_bytes <= LONGEST_COMMENT) {
            scanner->pending.line = scanner->source.lines[code - scanner->source.text];
            APPEND(scanner->arena, *scanner->comments, scanner->pending);
        }
        if (is_blank || (code && !(directive && starts_with_word(directive, "pragma"))))
            drop_pending(scanner);
    }
}

static void read_file_comments(Module *module, const char *path)
{
    Arena *arena = &module->compilation->arena;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_SOURCE_BYTES)
        return;
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    Arena scratch = {0};
    char *text = arena_allocate(&scratch, (size_t)status.st_size + 1);
    size_t bytes = fread(text, 1, (size_t)status.st_size, file);
    fclose(file);
    Scanner scanner = {.arena = arena, .source = join_lines(&scratch, text, bytes), .comments = NEW(arena, Comments)};
    scan_file(&scanner);
    table_put(arena, &module->comments, path, scanner.comments);
    arena_free(&scratch);
}

void read_comments(Module *module)
{
    const StringList *paths = &module->compilation->dependencies;
    for (int i = 0; i < paths->count; i++)
        read_file_comments(module, paths->items[i]);
}

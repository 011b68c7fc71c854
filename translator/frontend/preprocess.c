#include "frontend/preprocess.h"

#include "frontend/ceilings.h"
#include "frontend/dialect.h"
#include "frontend/process.h"
#include "frontend/text.h"
#include "support/table.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Clang would bury these faults under a heap of others. */
static void check_input(Compilation *compilation)
{
    const char *path = compilation->options.input;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        fail(compilation, (Location){0}, "cannot read '%s': it is not a regular file", path);
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(compilation, (Location){0}, "cannot read '%s': %s", path, strerror(errno));
    char start[1024];
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    if (status.st_size > MAX_SOURCE_BYTES)
        fail(compilation, (Location){0}, "'%s' is larger than the limit of %d MiB", path, MAX_SOURCE_BYTES / MEBIBYTE);
    if (length >= 2 && (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0))
        fail(compilation, (Location){0}, "'%s' is encoded as UTF-16; save it as UTF-8", path);
    if (memchr(start, 0, length))
        fail(compilation, (Location){0}, "'%s' is a binary file, not OpenCL C source", path);
}

static Outcome run_clang(Compilation *compilation, const char *action, const char *option, int cpu_seconds,
                         bool keeps_extensions)
{
    Arena *arena = &compilation->arena;
    const char *path = compilation->options.input;
    StringList arguments = source_arguments(compilation);
    APPEND(arena, arguments, action);
    APPEND(arena, arguments, option);
    APPEND(arena, arguments, *path == '-' || *path == '@' ? arena_format(arena, "./%s", path) : path);
    APPEND(arena, arguments, NULL);
    Outcome outcome =
        run_process(compilation, arguments.items, source_prelude(compilation, keeps_extensions), cpu_seconds);
    if (outcome.ending == ENDED_TOO_LONG)
        fail(compilation, (Location){0},
             "with its macros and includes expanded, '%s' is larger than the limit of %d MiB", path,
             MAX_SOURCE_BYTES / MEBIBYTE);
    if (outcome.ending == ENDED_BY_SIGNAL)
        fail(compilation, (Location){0},
             "the macros or includes of '%s' nest too deeply, or pass clang's limit of %d seconds or %d MiB", path,
             cpu_seconds, MAX_CLANG_BYTES / MEBIBYTE);
    return outcome;
}

static Outcome expand(Compilation *compilation, const char *option)
{
    Outcome outcome = run_clang(compilation, "-E", option, MAX_PREPROCESSOR_SECONDS, false);
    if (outcome.ending == ENDED_WITH_ERROR) {
        fputs(outcome.errors, compilation->messages);
        longjmp(compilation->on_error, 1);
    }
    return outcome;
}

/* A line marker that ends in the lone flag 1 enters a file of the user's. */
static void list_dependencies(Compilation *compilation, const char *text)
{
    Arena *arena = &compilation->arena;
    Table listed = {0};
    compilation->dependencies.count = 0;
    APPEND(arena, compilation->dependencies, compilation->options.input);
    for (const char *marker = text; (marker = strstr(marker, "\n# 1 \"")); marker++) {
        const char *quote = strchr(marker, '"');
        if (!after_prefix(token_end(quote), " 1\n"))
            continue;
        char *path = decode_string(arena, quote, NULL);
        if (table_get(&listed, path) || strcmp(path, "/dev/stdin") == 0 || access(path, F_OK) != 0)
            continue;
        table_put(arena, &listed, path, path);
        APPEND(arena, compilation->dependencies, path);
    }
}

static const char *find_pack_pragma(const char *text)
{
    const char *line = strstr(text, "\n#pragma pack");
    return line ? line + 1 : NULL;
}

static bool may_pack_by_macro(const char *text)
{
    for (const char *line = text; (line = find_pack_pragma(line));)
        for (const char *token = line + strlen("#pragma pack"); *token && *token != '\n'; token = token_end(token))
            if (is_word_character(*token) && !isdigit((unsigned char)*token) && !starts_with_word(token, "push") &&
                !starts_with_word(token, "pop"))
                return true;
    return false;
}

/* The preprocessor expands macros in pragmas only for Microsoft's dialect, so take those lines from a run in it. */
static char *expand_pack_pragmas(Compilation *compilation, const char *text)
{
    const char *expanded = expand(compilation, "-fms-extensions").output;
    char *result = arena_allocate(&compilation->arena, strlen(text) + strlen(expanded) + 1), *end = result;
    for (const char *line = NULL; (line = find_pack_pragma(text)) && (expanded = find_pack_pragma(expanded));) {
        end = stpncpy(end, text, (size_t)(line - text));
        end = stpncpy(end, expanded, strcspn(expanded, "\n"));
        text = token_end(line);
    }
    stpcpy(end, text);
    return result;
}

char *preprocess(Compilation *compilation, bool *has_warnings)
{
    check_input(compilation);
    Outcome outcome = expand(compilation, "-fno-ms-extensions");
    *has_warnings = *outcome.errors != '\0';
    list_dependencies(compilation, outcome.output);
    return may_pack_by_macro(outcome.output) ? expand_pack_pragmas(compilation, outcome.output) : outcome.output;
}

/* Clang declares an extension's built-ins only while its macro is defined. */
bool diagnose(Compilation *compilation, const char *expanded)
{
    const char *own = strstr(expanded, "\n# 1 \"/dev/stdin\"");
    bool uses_extensions = own && (strstr(own, "cl_khr_fp16") || strstr(own, "sub_group"));
    Outcome outcome =
        run_clang(compilation, "-fsyntax-only", "-ferror-limit=10", MAX_DIAGNOSIS_SECONDS, uses_extensions);
    fputs(outcome.errors, compilation->messages);
    return outcome.ending == ENDED_WELL;
}

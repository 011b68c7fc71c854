#include "launch/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Bytes past ASCII count, as kernels' names may have accents. */
static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c > 127;
}

char peek(Scanner *scanner)
{
    while (isspace((unsigned char)*scanner->next))
        scanner->next++;
    return *scanner->next;
}

bool take(Scanner *scanner, const char *token)
{
    peek(scanner);
    const size_t length = strlen(token);
    if (!starts_with(scanner->next, token) || (is_name_character(token[0]) && is_name_character(scanner->next[length])))
        return false;
    scanner->next += length;
    return true;
}

void require(Scanner *scanner, const char *token)
{
    if (!take(scanner, token))
        unexpected(scanner, arena_format(&scanner->session->arena, "'%s'", token));
}

const char *take_name(Scanner *scanner)
{
    const char first = peek(scanner);
    if (!is_name_character(first) || isdigit((unsigned char)first))
        return NULL;
    const char *start = scanner->next;
    while (is_name_character(*scanner->next))
        scanner->next++;
    return arena_copy(&scanner->session->arena, start, (size_t)(scanner->next - start));
}

const char *require_name(Scanner *scanner, const char *what)
{
    const char *name = take_name(scanner);
    if (!name)
        unexpected(scanner, what);
    return name;
}

size_t require_count(Scanner *scanner)
{
    if (!isdigit((unsigned char)peek(scanner)))
        unexpected(scanner, "a whole number");
    char *end = NULL;
    const size_t count = strtoull(scanner->next, &end, 10);
    scanner->next = end;
    return count;
}

const char *take_rest(Scanner *scanner)
{
    peek(scanner);
    const char *rest = scanner->next;
    scanner->next += strlen(rest);
    return rest;
}

void unexpected(Scanner *scanner, const char *wanted)
{
    if (!peek(scanner))
        stop_at(scanner->session, scanner->place, "expected %s at the end", wanted);
    stop_at(scanner->session, scanner->place, "expected %s at '%.30s'", wanted, scanner->next);
}

void descend(Scanner *scanner)
{
    if (++scanner->depth > MAX_NESTING)
        stop_at(scanner->session, scanner->place, "this nests more than %d deep", MAX_NESTING);
}

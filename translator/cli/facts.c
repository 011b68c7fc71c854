#include "cli/facts.h"

#include <ctype.h>
#include <ocl2c/kernel.h>
#include <stdlib.h>
#include <string.h>

static const Location nowhere = {0};

/* Zero for anything but a positive number. */
static uint64_t positive_number(const char *text)
{
    char *end = NULL;
    uint64_t number = isdigit((unsigned char)*text) ? strtoull(text, &end, 10) : 0;
    return number && !*end && number <= INT64_C(1) << 60 ? number : 0;
}

static void parse_sizes(Compilation *compilation, const char *option, const char *text, bool takes_any,
                        uint64_t size[3])
{
    char *rest = arena_format(&compilation->arena, "%s", text);
    for (int d = 0; d < 3; d++) {
        const char *word = rest ? strsep(&rest, ",") : "1";
        size[d] = positive_number(word);
        if ((!size[d] && (!takes_any || strcmp(word, "any") != 0)) || (d == 2 && rest))
            fail(compilation, nowhere, "%s takes up to three sizes%s, as in %s=16,4; not '%s'", option,
                 takes_any ? " or 'any'" : "", option, text);
    }
}

static unsigned parse_assumption(Compilation *compilation, const char *name)
{
#define MATCH(flag, option) \
    if (strcmp(name, option) == 0) \
        return OCL2C_ASSUMES_##flag;
    ASSUMPTIONS(MATCH)
#define LISTED(flag, option) option ", "
    if (strcmp(name, "nothing") != 0)
        fail(compilation, nowhere, "--assume takes " ASSUMPTIONS(LISTED) "or nothing; not '%s'", name);
    return 0;
}

LaunchFacts parse_facts(Compilation *compilation, const FactOptions *options)
{
    Arena *arena = &compilation->arena;
    LaunchFacts facts = {0};
    if (options->local_size)
        parse_sizes(compilation, "--local-size", options->local_size, false, facts.local_size);
    if ((double)facts.local_size[0] * (double)facts.local_size[1] * (double)facts.local_size[2] > OCL2C_MAX_GROUP_ITEMS)
        fail(compilation, nowhere, "a work-group holds at most %d work-items", OCL2C_MAX_GROUP_ITEMS);
    if (options->global_size)
        parse_sizes(compilation, "--global-size", options->global_size, true, facts.global_size);
    for (int i = 0; i < options->assumptions.count; i++) {
        char *rest = arena_format(arena, "%s", options->assumptions.items[i]);
        while (rest)
            facts.holds |= parse_assumption(compilation, strsep(&rest, ","));
        facts.fails = ~facts.holds;
    }
    for (int i = 0; i < options->arguments.count; i++) {
        char *value = arena_format(arena, "%s", options->arguments.items[i]), *name = strsep(&value, "=");
        if (!value || !*value)
            fail(compilation, nowhere, "--argument takes NAME=VALUE; not '%s'", options->arguments.items[i]);
        APPEND(arena, facts.arguments, {name, value});
    }
    uint64_t bytes = options->register_bytes ? positive_number(options->register_bytes) : 0;
    if (options->register_bytes && bytes != 16 && bytes != 32 && bytes != 64)
        fail(compilation, nowhere, "--register-bytes takes 16, 32 or 64; not '%s'", options->register_bytes);
    facts.register_bytes = (int)bytes;
    facts.long_dimensions = options->long_dimensions ? positive_number(options->long_dimensions) & 7 : 0;
    return facts;
}

#include "commands.h"

#include "cli/home.h"
#include "support/arena.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *const commands[] = {
#define COMMAND(name, operands, summary) #name,
#include "commands.def"
};

bool is_harness_command(const char *word)
{
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(word, commands[i]) == 0)
            return true;
    return false;
}

int harness_main(int argc, char **argv)
{
    (void)argc;
    Arena arena = {0};
    const char *harness = arena_format(&arena, "%s/libexec/ocl2c-harness", ocl2c_prefix());
    execv(harness, argv);
    fprintf(stderr, "ocl2c: error: cannot start %s: %s\n", harness, strerror(errno));
    arena_free(&arena);
    return 2;
}

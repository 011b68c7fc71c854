/* The subcommands of `ocl2c` that run kernels: run, check, bench, devices, describe, export and import. */
#ifndef OCL2C_HARNESS_COMMANDS_H
#define OCL2C_HARNESS_COMMANDS_H

#include <stdbool.h>

bool is_harness_command(const char *word);

/* Takes main's arguments, with the subcommand in argv[1]. Returns only on failure, with the exit status. */
int harness_main(int argc, char **argv);

#endif

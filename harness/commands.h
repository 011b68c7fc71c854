/* How `ocl2c` reaches the subcommands that run kernels. They live in a program of their own, because OpenCL drivers
 * bring their own LLVM and C++ library, which cannot share a process with libclang's. */
#ifndef OCL2C_HARNESS_COMMANDS_H
#define OCL2C_HARNESS_COMMANDS_H

#include <stdbool.h>

bool is_harness_command(const char *word);

/* Takes main's arguments, with the subcommand in argv[1]. Returns only on failure, with the exit status. */
int harness_main(int argc, char **argv);

#endif

/* The rule that tells make, Ninja and CMake which files a translation read. */
#ifndef OCL2C_CLI_DEPFILE_H
#define OCL2C_CLI_DEPFILE_H

#include "cli/options.h"

const char *dependency_rule(Compilation *compilation, const Request *request);

#endif

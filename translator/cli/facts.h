/* The options that state facts about a launch. */
#ifndef OCL2C_CLI_FACTS_H
#define OCL2C_CLI_FACTS_H

#include "compilation.h"

/* As written; NULL or empty where not given. */
typedef struct FactOptions {
    const char *local_size, *global_size, *register_bytes, *long_dimensions;
    StringList assumptions, arguments;
} FactOptions;

LaunchFacts parse_facts(Compilation *compilation, const FactOptions *options);

#endif

/* The largest programs that the front end takes. docs/language.md states each figure. */
#ifndef OCL2C_FRONTEND_CEILINGS_H
#define OCL2C_FRONTEND_CEILINGS_H

enum {
    MEBIBYTE = 1 << 20,
    MAX_SOURCE_BYTES = 8 * MEBIBYTE, /* before preprocessing, and after */
    MAX_PREPROCESSOR_SECONDS = 2,    /* of CPU time: macros can expand for ever and leave nothing */
    MAX_DIAGNOSIS_SECONDS = 60,
    MAX_CLANG_BYTES = 1024 * MEBIBYTE,
    MAX_BRACKET_DEPTH = 256,
    MAX_CHAIN_LENGTH = 10000, /* operators, labels and branches that depend on one another */
    MAX_STATEMENT_DEPTH = 2000,
    MAX_LABELS = 2000,          /* in one function; each may nest the code around it one deeper */
    MAX_DEFINITION_DEPTH = 256, /* functions, variables and types, each defined in terms of the next */
    MAX_OBJECT_BYTES = 256 * MEBIBYTE,
    MAX_OPERATIONS = 2000000, /* in the whole program, before inlining */
};

#endif

/* Reads the words and marks of one statement, or of a .npy header. Every call skips the blanks before its token. */
#ifndef OCL2C_HARNESS_SCANNER_H
#define OCL2C_HARNESS_SCANNER_H

#include "session.h"

enum { MAX_NESTING = 200 };

typedef struct Scanner {
    Session *session;
    Place place;
    const char *next;
    int depth;
} Scanner;

/* The next character, or zero at the end. */
char peek(Scanner *scanner);
/* Takes a mark or a whole word if it comes next. */
bool take(Scanner *scanner, const char *token);
void require(Scanner *scanner, const char *token);
/* NULL if none comes next. */
const char *take_name(Scanner *scanner);
const char *require_name(Scanner *scanner, const char *what);
size_t require_count(Scanner *scanner);
const char *take_rest(Scanner *scanner);
_Noreturn void unexpected(Scanner *scanner, const char *wanted);

/* Guards a recursion; the caller decrements `depth` on its way out. */
void descend(Scanner *scanner);

#endif

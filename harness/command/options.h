/* The command line of the subcommands. */
#ifndef OCL2C_HARNESS_OPTIONS_H
#define OCL2C_HARNESS_OPTIONS_H

#include "session.h"

#include <stdio.h>

typedef enum Command {
#define COMMAND(name, operands, summary) COMMAND_##name,
#include "commands.def"
} Command;

enum { EXIT_DIFFERENT = 1, EXIT_TROUBLE = 2 };

typedef struct Request {
    Command command;
    StringList files, statements;
    StringList launches, devices, drivers, translator_flags;
    const char *output, *goldens, *record, *json, *csv, *html, *keep;
    const char *threads, *seconds, *timeout;
    bool wants_help, with_scalar, in_place, is_brief;
} Request;

Request parse_request(Session *session, int argc, char **argv);
void print_help(FILE *file, Command command);
/* The value of an option that takes a positive number. */
double positive_number(Session *session, const char *option, const char *text, double otherwise);

#define COMMAND(name, operands, summary) int name##_command(Session *session, const Request *request);
#include "commands.def"

#endif

/* Options as programs pass them, turned into the words of a command. */
#ifndef OCL2C_HOST_OPTIONS_H
#define OCL2C_HOST_OPTIONS_H

#include "task.h"

/* Appends the words of `text`, which may be NULL. */
void split_text(Task *task, const char *text, StringList *words);
StringList option_words(Task *task, HostOptions options);
void append_words(Task *task, StringList *words, StringList more);
bool has_word_starting(StringList words, const char *start);
/* The copy lasts as long as what the task keeps. */
StringList keep_words(Task *task, StringList words);

#endif

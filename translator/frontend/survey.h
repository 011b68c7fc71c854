/* One walk over preprocessed text, before libclang sees it. */
#ifndef OCL2C_FRONTEND_SURVEY_H
#define OCL2C_FRONTEND_SURVEY_H

#include "compilation.h"

/* The offsets, in order, at which FP_CONTRACT goes off, on again, and so on. */
typedef LIST(size_t) ContractionChanges;

/* Refuses nesting that would overflow clang's stack, and blanks loop hints, whose macros are still unexpanded. */
ContractionChanges survey_text(Compilation *compilation, char *text);

bool contracts_at(const ContractionChanges *changes, size_t offset);

#endif

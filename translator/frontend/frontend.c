#include "frontend/frontend.h"

#include "frontend/attributes.h"
#include "frontend/comments.h"
#include "frontend/dialect.h"
#include "frontend/lowering.h"
#include "frontend/preprocess.h"
#include "library/library.h"

#include <string.h>

/* libclang has seen only the expanded text, so whatever it has to say is said again about the text as written. */
static void parse_program(Frontend *frontend)
{
    Compilation *compilation = frontend->compilation;
    bool has_warnings = false;
    open_unit(&frontend->program, compilation, preprocess(compilation, &has_warnings), false);
    if ((has_warnings || clang_getNumDiagnostics(frontend->program.tree)) && !diagnose(compilation)) {
        explain_missing_features(&frontend->program);
        longjmp(compilation->on_error, 1);
    }
    require_no_errors(&frontend->program);
}

static void lower_program(Frontend *frontend)
{
    Compilation *compilation = frontend->compilation;
    compilation->relaxed_math = has_clang_argument(compilation, "-cl-fast-relaxed-math") ||
                                (has_clang_argument(compilation, "-cl-unsafe-math-optimizations") &&
                                 has_clang_argument(compilation, "-cl-finite-math-only"));
    frontend->module->flushes_subnormals = has_clang_argument(compilation, "-cl-denorms-are-zero");
    frontend->module->allows_non_uniform_groups =
        language_version(compilation) >= 200 && !has_clang_argument(compilation, "-cl-uniform-work-group-size");
    parse_program(frontend);
    read_comments(frontend->module);
    const Cursors *functions = &frontend->program.functions;
    for (int i = 0; i < functions->count; i++)
        if (is_kernel(&frontend->program, functions->items[i]))
            lower_kernel(frontend, functions->items[i]);
}

static bool try_lower_program(Frontend *frontend)
{
    if (setjmp(frontend->compilation->on_error))
        return false;
    lower_program(frontend);
    return true;
}

Module *read_program(Compilation *compilation)
{
    Arena *arena = &compilation->arena;
    Frontend frontend = {.compilation = compilation, .module = NEW(arena, Module)};
    frontend.module->compilation = compilation;
    frontend.library = NEW_ARRAY(arena, Unit, library_file_count);
    /* An error comes here first, since libclang's memory is not the arena's. */
    jmp_buf callers;
    memcpy(callers, compilation->on_error, sizeof callers);
    bool is_lowered = try_lower_program(&frontend);
    memcpy(compilation->on_error, callers, sizeof callers);
    close_unit(&frontend.program);
    for (int i = 0; i < library_file_count; i++)
        close_unit(&frontend.library[i]);
    if (!is_lowered)
        longjmp(compilation->on_error, 1);
    return frontend.module;
}

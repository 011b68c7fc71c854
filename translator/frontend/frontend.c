#include "frontend/frontend.h"

#include "frontend/attributes.h"
#include "frontend/comments.h"
#include "frontend/dialect.h"
#include "frontend/lowering.h"
#include "frontend/preprocess.h"
#include "library/library.h"

#include <string.h>

/* libclang has seen only the expanded text, so whatever it has to say is said again about the text as written. */
static void parse_source(Frontend *frontend)
{
    Compilation *compilation = frontend->compilation;
    bool has_warnings = false;
    const Options *options = &compilation->options;
    APPEND(&compilation->arena, frontend->pieces,
           {options->input, options->clang_arguments, preprocess(compilation, &has_warnings)});
    Unit *unit = frontend->units = NEW(&compilation->arena, Unit);
    open_unit(unit, compilation, frontend->pieces.items[0].text, &frontend->pieces.items[0].options);
    char **text = &frontend->pieces.items[0].text;
    /* A program's own overload hides the built-ins of its name, which clang declares only on demand. */
    if (has_errors(unit) && (strstr(*text, "overloadable") || strstr(*text, "intel_sub_group_"))) {
        compilation->reads_full_header = true;
        *text = preprocess(compilation, &has_warnings);
        close_unit(unit);
        open_unit(unit, compilation, *text, &frontend->pieces.items[0].options);
    }
    if ((has_warnings || clang_getNumDiagnostics(unit->tree)) && !diagnose(compilation, *text)) {
        explain_missing_features(unit);
        longjmp(compilation->on_error, 1);
    }
    require_no_errors(unit);
    read_comments(frontend->module);
}

static void parse_pieces(Frontend *frontend)
{
    Compilation *compilation = frontend->compilation;
    frontend->pieces = read_pieces(compilation);
    compilation->options.input = frontend->pieces.items[0].name;
    frontend->units = NEW_ARRAY(&compilation->arena, Unit, frontend->pieces.count);
    for (int i = 0; i < frontend->pieces.count; i++) {
        Piece *piece = &frontend->pieces.items[i];
        open_unit(&frontend->units[i], compilation, piece->text, &piece->options);
        require_no_errors(&frontend->units[i]);
        if (frontend->pieces.count > 1)
            export_names(frontend, &frontend->units[i]);
    }
}

/* A liberty is taken only if every piece allows it. */
static void settle_liberties(Frontend *frontend)
{
    Compilation *compilation = frontend->compilation;
    Module *module = frontend->module;
    compilation->relaxed_math = module->flushes_subnormals = module->allows_non_uniform_groups = true;
    for (int i = 0; i < frontend->pieces.count; i++) {
        StringList options = frontend->pieces.items[i].options;
        compilation->relaxed_math &=
            has_option(options, "-cl-fast-relaxed-math") ||
            (has_option(options, "-cl-unsafe-math-optimizations") && has_option(options, "-cl-finite-math-only"));
        compilation->hides_warnings |= has_option(options, "-w");
        module->flushes_subnormals &= has_option(options, "-cl-denorms-are-zero");
        module->allows_non_uniform_groups &=
            language_version(compilation, options) >= 200 && !has_option(options, "-cl-uniform-work-group-size");
    }
}

static void lower_kernels(Frontend *frontend)
{
    StringList wanted = frontend->compilation->options.kernels;
    for (Unit *unit = frontend->units; unit < frontend->units + frontend->pieces.count; unit++) {
        for (int i = 0; i < unit->functions.count; i++) {
            CXCursor function = unit->functions.items[i];
            if (is_kernel(unit, function) && (!wanted.count || has_option(wanted, name_of(unit, function))))
                lower_kernel(frontend, unit, function);
        }
    }
    for (int i = 0; i < wanted.count; i++)
        if (!table_get(&frontend->kernels, wanted.items[i]))
            fail(frontend->compilation, (Location){.file = frontend->compilation->options.input},
                 "there is no kernel '%s'", wanted.items[i]);
}

static bool try_lower_program(Frontend *frontend)
{
    const Options *options = &frontend->compilation->options;
    if (setjmp(frontend->compilation->on_error))
        return false;
    if (options->is_expanded)
        parse_pieces(frontend);
    else
        parse_source(frontend);
    settle_liberties(frontend);
    if (!options->is_partial)
        lower_kernels(frontend);
    if (options->reflects)
        frontend->module->pieces = store_pieces(&frontend->compilation->arena, frontend->pieces);
    return true;
}

Module *read_program(Compilation *compilation)
{
    Arena *arena = &compilation->arena;
    Frontend frontend = {.compilation = compilation, .module = NEW(arena, Module)};
    frontend.module->compilation = compilation;
    frontend.library = NEW_ARRAY(arena, UnitList, library_file_count);
    /* An error comes here first, since libclang's memory is not the arena's. */
    jmp_buf callers;
    memcpy(callers, compilation->on_error, sizeof callers);
    bool is_lowered = try_lower_program(&frontend);
    memcpy(compilation->on_error, callers, sizeof callers);
    for (int i = 0; i < frontend.pieces.count; i++)
        close_unit(&frontend.units[i]);
    for (int i = 0; i < library_file_count; i++)
        for (int k = 0; k < frontend.library[i].count; k++)
            close_unit(frontend.library[i].items[k]);
    if (!is_lowered)
        longjmp(compilation->on_error, 1);
    return frontend.module;
}

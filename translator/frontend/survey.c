#include "frontend/survey.h"

#include "frontend/ceilings.h"
#include "frontend/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What lies between a pair of brackets. */
typedef struct Level {
    int outer_chain; /* the chain's length at the opening bracket */
    bool is_list;    /* its commas part initialisers or enumerators, and are no operators */
    bool contracted_outside;
} Level;

typedef struct Survey {
    Compilation *compilation;
    char *text;
    const char *marker, *previous; /* the last line marker, and the last token */
    ContractionChanges changes;
    Level levels[MAX_BRACKET_DEPTH + 1];
    int depth;
    int chain; /* bounds the depth of the syntax tree here */
} Survey;

static const char *const loop_hints[] = {"unroll", "nounroll", "unroll_and_jam", "nounroll_and_jam", "clang loop"};
static const char *const contraction_pragmas[] = {"OPENCL FP_CONTRACT", "STDC FP_CONTRACT", "clang fp contract"};
static const char *const chaining_words[] = {"sizeof", "vec_step",      "__alignof", "__alignof__", "_Alignof",
                                             "do",     "__extension__", "__real__",  "__imag__"};

static Location location_at(const Survey *survey, const char *token)
{
    if (!survey->marker)
        return (Location){0};
    char *quote = NULL;
    int line = (int)strtol(survey->marker + 1, &quote, 10) - 1;
    for (const char *c = survey->marker; c < token; c++)
        line += *c == '\n';
    return (Location){decode_string(&survey->compilation->arena, quote + 1, NULL), line, 1};
}

static bool contracts(const Survey *survey)
{
    return survey->changes.count % 2 == 0;
}

static void set_contraction(Survey *survey, const char *token, bool is_on)
{
    if (is_on != contracts(survey))
        APPEND(&survey->compilation->arena, survey->changes, (size_t)(token - survey->text));
}

static void read_directive(Survey *survey, const char *line)
{
    const char *pragma = after_prefix(line, "#pragma ");
    if (line[1] == ' ' && isdigit((unsigned char)line[2]))
        survey->marker = line;
    for (int i = 0; pragma && i < COUNT_OF(contraction_pragmas); i++) {
        const char *state = after_prefix(pragma, contraction_pragmas[i]);
        if (state) {
            state += strspn(state, " (");
            set_contraction(survey, line, !starts_with_word(state, "OFF") && !starts_with_word(state, "off"));
        }
    }
    for (int i = 0; pragma && i < COUNT_OF(loop_hints); i++)
        if (starts_with_word(pragma, loop_hints[i]))
            memset(survey->text + (line - survey->text), ' ', strcspn(line, "\n"));
}

static void open_bracket(Survey *survey, const char *token)
{
    if (survey->depth == MAX_BRACKET_DEPTH)
        fail(survey->compilation, location_at(survey, token), "brackets nest deeper than the limit of %d",
             MAX_BRACKET_DEPTH);
    char before = *survey->previous;
    bool is_list = *token == '{' && (before == '=' || survey->levels[survey->depth].is_list ||
                                     (survey->depth == 0 && is_word_character(before)));
    survey->levels[++survey->depth] = (Level){++survey->chain, is_list, contracts(survey)};
}

static void end_statement(Survey *survey, const char *token)
{
    if (!starts_with_word(next_token(token), "else"))
        survey->chain = survey->levels[survey->depth].outer_chain;
}

static void close_bracket(Survey *survey, const char *token)
{
    if (survey->depth == 0)
        return;
    const Level *level = &survey->levels[survey->depth--];
    survey->chain = level->outer_chain;
    if (*token != '}')
        return;
    set_contraction(survey, token, level->contracted_outside);
    if (!level->is_list && (is_word_character(*next_token(token)) || *next_token(token) == '{'))
        end_statement(survey, token);
}

static bool lengthens_chain(const char *token)
{
    if (ispunct((unsigned char)*token) && !strchr("_\"'", *token))
        return *token != '.' || !isdigit((unsigned char)token[1]);
    for (int i = 0; i < COUNT_OF(chaining_words); i++)
        if (*token == *chaining_words[i] && starts_with_word(token, chaining_words[i]))
            return true;
    return false;
}

/* OpenCL reserves `long long` for 128 bits, but vendors' compilers take it as `long`, and programs count on that. */
static void shorten_long_long(Survey *survey, const char *token)
{
    char *start = survey->text + (token - survey->text), *end = start + (token_end(token) - token);
    if (starts_with_word(token, "long") && starts_with_word(next_token(token), "long"))
        memset(start, ' ', strlen("long"));
    bool counts_bits = after_prefix(token, "__builtin_clz") || after_prefix(token, "__builtin_ctz") ||
                       after_prefix(token, "__builtin_popcount");
    for (char *at = start; (counts_bits || isdigit((unsigned char)*token)) && at + 1 < end; at++) {
        if (tolower(at[0]) == 'l' && at[1] == at[0]) {
            memmove(at, at + 1, (size_t)(end - at - 1));
            end[-1] = ' ';
        }
    }
}

static void read_token(Survey *survey, const char *token)
{
    if (strchr("([{", *token))
        open_bracket(survey, token);
    else if (strchr(")]}", *token))
        close_bracket(survey, token);
    else if (*token == ';' || (*token == ',' && survey->levels[survey->depth].is_list))
        end_statement(survey, token);
    else
        survey->chain += lengthens_chain(token);
    if (survey->chain > MAX_CHAIN_LENGTH)
        fail(survey->compilation, location_at(survey, token),
             "this statement nests or chains more operators and branches than the limit of %d; split it",
             MAX_CHAIN_LENGTH);
    survey->previous = token;
    shorten_long_long(survey, token);
}

ContractionChanges survey_text(Compilation *compilation, char *text)
{
    Survey survey = {.compilation = compilation, .previous = ""};
    survey.text = text;
    for (const char *token = text; *token; token = token_end(token)) {
        if (*token == '#')
            read_directive(&survey, token);
        else if (!isspace((unsigned char)*token))
            read_token(&survey, token);
    }
    return survey.changes;
}

bool contracts_at(const ContractionChanges *changes, size_t offset)
{
    int low = 0, high = changes->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (changes->items[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low % 2 == 0;
}

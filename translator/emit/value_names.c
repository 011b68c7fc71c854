/* Names for the values that the source leaves nameless, made of their operands' names: `width_minus_1`, `x_splat`. */
#include "emit/writer.h"

#include "analysis/index.h"
#include "ir/constant.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 26, LONGEST_CHAIN = 4, LARGEST_NUMBER = 9999 };

/* Chains are followed only so far, which keeps the time linear. */
const Node *without_casts(const Node *node)
{
    for (int i = 0; i < LONGEST_CHAIN && !node->name; i++)
        if (node->op == OP_CONVERT || node->op == OP_SPLAT || node->op == OP_BITCAST)
            node = node->operands[0];
    return node;
}

double number_in(const Node *node)
{
    node = node->op == OP_SPLAT ? node->operands[0] : node;
    if (node->op != OP_CONSTANT)
        return NAN;
    return is_float(node->type)    ? float_value(node)
           : is_signed(node->type) ? (double)(int64_t)node->bits
                                   : (double)node->bits;
}

static const char *number_word(const Writer *writer, double number)
{
    if (number != trunc(number) || fabs(number) > LARGEST_NUMBER)
        return NULL;
    return format(writer, "%s%d", number < 0 ? "minus_" : "", (int)fabs(number));
}

/* What the value is called, or the memory that it comes from; NULL if it has no name. */
static const char *source_name(const Writer *writer, const Node *node)
{
    node = without_casts(node);
    if (!node->name && node->op == OP_FIELD)
        node = node->operands[0];
    if (!node->name && (node->op == OP_LOAD || node->op == OP_VECTOR_LOAD))
        node = root_of(node->operands[0]);
    switch (node->op) {
    case OP_ADDRESS: return node->object->name;
    case OP_GET: return node->variable->name;
    case OP_LANE_COUNT: return "lanes";
    case OP_QUERY: return node->query == QUERY_ARGUMENT_BYTES ? "bytes" : writer->query_names[node->query][node->index];
    case OP_CALL: return node->name ? node->name : node->callee->name;
    default: return node->name;
    }
}

static const char *word_for(const Writer *writer, const Node *node)
{
    return isnan(number_in(node)) ? source_name(writer, node) : number_word(writer, number_in(node));
}

/* NULL if a word is missing, or they make no short name. */
static const char *compose(const Writer *writer, const char *first, const char *link, const char *second)
{
    if (!first || !second || isdigit((unsigned char)*first) ||
        strlen(first) + strlen(link) + strlen(second) > LONGEST_NAME)
        return NULL;
    return format(writer, "%s%s%s", first, link, second);
}

static const char *formula(const Writer *writer, const Node *node, int depth);

/* Names have no brackets, so only a term that needs none may be a formula itself. */
static const char *term(const Writer *writer, const Node *node, bool is_subtracted, int depth)
{
    const char *word = word_for(writer, node);
    node = without_casts(node);
    bool is_sum = node->op == OP_ADD || node->op == OP_SUB;
    return !word && depth < LONGEST_CHAIN && (node->op == OP_MUL || (is_sum && !is_subtracted))
               ? formula(writer, node, depth + 1)
               : word;
}

static const char *sum_formula(const Writer *writer, const Node *node, int depth)
{
    const Node *left = without_casts(node->operands[0]);
    double number = number_in(node->operands[1]);
    const char *second =
        number < 0 ? number_word(writer, -number) : term(writer, node->operands[1], node->op == OP_SUB, depth);
    if (node->op == OP_ADD && left->op == OP_QUERY && left->query == QUERY_GROUP_FIRST && second &&
        strcmp(second, format(writer, "local_%c", "xyz"[left->index])) == 0)
        return format(writer, "global_%c", "xyz"[left->index]);
    return compose(writer, term(writer, left, false, depth),
                   (node->op == OP_SUB) != (number < 0) ? "_minus_" : "_plus_", second);
}

static const char *formula(const Writer *writer, const Node *node, int depth)
{
    static const char *const links[OP_COUNT] = {
        [OP_MUL] = "_times_", [OP_DIV] = "_over_", [OP_REM] = "_mod_", [OP_AND] = "_and_",
        [OP_XOR] = "_xor_",   [OP_SHL] = "_shl_",  [OP_SHR] = "_shr_",
    };
    const char *first = node->operand_count ? word_for(writer, node->operands[0]) : NULL;
    const char *second = node->operand_count > 1 ? word_for(writer, node->operands[1]) : NULL;
    if (node->op == OP_MIN && !first && node->operands[0]->op == OP_MAX)
        return compose(writer, term(writer, node->operands[0]->operands[0], false, depth), "_", "clamped");
    if (node->op == OP_MUL && node->operands[0] == node->operands[1])
        return compose(writer, first, "_", "squared");
    switch (node->op) {
    case OP_ADD:
    case OP_SUB: return sum_formula(writer, node, depth);
    case OP_NEG: return compose(writer, "minus", "_", first);
    case OP_MIN:
    case OP_MAX: return compose(writer, op_info[node->op].name, "_", compose(writer, first, "_", second));
    case OP_ABS:
    case OP_SQRT:
    case OP_RSQRT:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_RINT: return compose(writer, op_info[node->op].name, "_", first);
    case OP_SELECT: return compose(writer, second, "_or_", word_for(writer, node->operands[2]));
    default: return links[node->op] ? compose(writer, first, links[node->op], second) : NULL;
    }
}

const char *describe_value(const Writer *writer, const Node *node)
{
    const char *word = word_for(writer, node);
    return word ? word : formula(writer, without_casts(node), 0);
}

const char *noun_for(const Node *node)
{
    static const char *const nouns[OP_COUNT] = {
        [OP_ADD] = "sum",      [OP_SUB] = "difference", [OP_MUL] = "product", [OP_MUL_ADD] = "sum",
        [OP_DIV] = "quotient", [OP_REM] = "rest",       [OP_NEG] = "negated", [OP_MIN] = "least",
        [OP_MAX] = "most",     [OP_AND] = "bits",       [OP_OR] = "bits",     [OP_XOR] = "bits",
        [OP_NOT] = "bits",     [OP_SHL] = "shifted",    [OP_SHR] = "shifted", [OP_SELECT] = "chosen",
        [OP_RAMP] = "lanes",   [OP_ATOMIC] = "old",     [OP_SQRT] = "root",   [OP_ABS] = "size",
        [OP_FLOOR] = "whole",  [OP_CEIL] = "whole",     [OP_TRUNC] = "whole", [OP_RINT] = "whole",
    };
    if (node->op == OP_ABS && node->operands[0]->op == OP_SUB)
        return "distance";
    return nouns[node->op] ? nouns[node->op] : "value";
}

static const char *after(const Writer *writer, const Node *node, const char *suffix)
{
    const char *name = describe_value(writer, node);
    return name && !isdigit((unsigned char)*name) ? format(writer, "%s_%s", name, suffix) : suffix;
}

const char *suggest_name(const Writer *writer, const Node *node)
{
    if (node->op == OP_GET) {
        const char *variable =
            node->variable->name ? node->variable->name : writer->layout.variables[node->variable->id].name;
        return format(writer, "old_%s", variable);
    }
    if (node->name)
        return node->name;
    if (node->type == BOOL)
        return condition_name(writer, node);
    const char *name = formula(writer, node, 0);
    if (name)
        return name;
    switch (node->op) {
    case OP_OFFSET: return after(writer, root_of(node->operands[0]), "at");
    case OP_LOAD:
    case OP_VECTOR_LOAD: return after(writer, root_of(node->operands[0]), node->fields > 1 ? "run" : "value");
    case OP_FIELD: return after(writer, node, "field");
    case OP_SPLAT: return after(writer, node->operands[0], "splat");
    case OP_RAMP: return after(writer, node->operands[0], "lanes");
    case OP_MIN:
        return source_name(writer, node->operands[0]) ? after(writer, node->operands[0], "capped") : noun_for(node);
    case OP_CONVERT:
    case OP_BITCAST:
        return after(writer, node->operands[0],
                     node->type == POINTER ? "pointer" : format(writer, "as_%s", scalar_opencl_name(node->type)));
    case OP_RESULT: return node->operands[0]->callee->results.items[node->index]->name;
    case OP_CALL: return format(writer, "%s_result%s", node->callee->name, has_several_results(node) ? "s" : "");
    case OP_CALL_MATH: return format(writer, "%s_result", node->symbol);
    default: return noun_for(node);
    }
}

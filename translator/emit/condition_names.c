/* Names conditions and masks for what they test: `i_is_zero`, `x_below_width`, `u_and_v_inside`, `where_t_is_nan`. */
#include "emit/writer.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 32 };

/* The kinds of test that a condition is made of. */
enum { UPPER_BOUND = 1, LOWER_BOUND = 2, EQUALITY = 4, INEQUALITY = 8, OTHER = 16 };

struct Meaning {
    const char *name;
    const char *subjects[2]; /* the first values that it tests; there may be only one */
    unsigned tests;
};

typedef struct Relation {
    const char *link, *to_zero, *alone;
    unsigned test;
    Op opposite, mirrored;
} Relation;

static const Relation relations[OP_COUNT] = {
    [OP_EQ] = {"is", "is_zero", "matches", EQUALITY, OP_NE, OP_EQ},
    [OP_NE] = {"is_not", "is_nonzero", "differs", INEQUALITY, OP_EQ, OP_NE},
    [OP_LT] = {"below", "is_negative", "is_lower", UPPER_BOUND, OP_GE, OP_GT},
    [OP_LE] = {"at_most", "not_positive", "fits", UPPER_BOUND, OP_GT, OP_GE},
    [OP_GT] = {"above", "is_positive", "is_higher", LOWER_BOUND, OP_LE, OP_LT},
    [OP_GE] = {"at_least", "not_negative", "is_enough", LOWER_BOUND, OP_LT, OP_LE},
};

static Meaning meaning_of(const Writer *writer, const Node *node, bool is_negated);

static bool is_short(const char *name)
{
    return strlen(name) <= LONGEST_NAME;
}

static const char *subject_of(const Writer *writer, const Node *value)
{
    const char *name = describe_value(writer, value);
    if (!name && value->op == OP_SELECT && !isnan(number_in(value->operands[1])))
        return meaning_of(writer, value->operands[0], false).subjects[0];
    return name && !isdigit((unsigned char)*name) ? name : noun_for(without_casts(value));
}

static const char *predicate(const Writer *writer, const Node *left, Op op, const Node *right)
{
    double number = number_in(right);
    if (left == right && (op == OP_EQ || op == OP_NE))
        return op == OP_NE ? "is_nan" : "not_nan";
    if (number == INFINITY && op != OP_LE && op != OP_GT)
        return op == OP_LT || op == OP_NE ? "is_finite" : "not_finite";
    if (number == 0)
        return relations[op].to_zero;
    const char *object = describe_value(writer, right);
    if (!object && relations[op].test & (UPPER_BOUND | LOWER_BOUND))
        object = "limit";
    return object ? format(writer, "%s_%s", relations[op].link, object) : relations[op].alone;
}

/* A name is no promise about NaN, so `!(a < b)` reads as `a >= b`. */
static Meaning comparison(const Writer *writer, const Node *node, bool is_negated)
{
    Op op = is_negated ? relations[node->op].opposite : node->op;
    bool is_mirrored = !isnan(number_in(node->operands[0]));
    const Node *left = node->operands[is_mirrored], *right = node->operands[!is_mirrored];
    op = is_mirrored ? relations[op].mirrored : op;
    const char *subject = subject_of(writer, left), *words = predicate(writer, left, op, right);
    const char *name = format(writer, "%s_%s", subject, words);
    bool repeats_subject = left != right && strcmp(subject, subject_of(writer, right)) == 0;
    if (repeats_subject || (!is_short(name) && number_in(right) != 0))
        name = format(writer, "%s_%s", subject, relations[op].alone);
    return (Meaning){name, {subject}, relations[op].test};
}

static Meaning merge(Meaning first, Meaning second)
{
    for (int i = 0; i < 2 && !first.subjects[1]; i++)
        if (second.subjects[i] && strcmp(second.subjects[i], first.subjects[0]) != 0)
            first.subjects[1] = second.subjects[i];
    first.tests |= second.tests;
    return first;
}

/* For tests that are too many to spell out. */
static const char *summary(const Writer *writer, Meaning meaning, const char *link, const char *verdict)
{
    const char *both = meaning.subjects[1]
                           ? format(writer, "%s%s%s_%s", meaning.subjects[0], link, meaning.subjects[1], verdict)
                           : NULL;
    return both && is_short(both) ? both : format(writer, "%s_%s", meaning.subjects[0], verdict);
}

static Meaning join(const Writer *writer, Meaning first, Meaning second, bool needs_both)
{
    const char *link = needs_both ? "_and_" : "_or_";
    Meaning joined = merge(first, second);
    joined.name = format(writer, "%s%s%s", first.name, link, second.name);
    bool are_bounds = !(joined.tests & ~(unsigned)(UPPER_BOUND | LOWER_BOUND));
    bool is_interval = !joined.subjects[1] && joined.tests == (UPPER_BOUND | LOWER_BOUND);
    if (is_interval || !is_short(joined.name) || strcmp(first.name, second.name) == 0)
        joined.name = summary(writer, joined, link,
                              are_bounds                   ? needs_both ? "inside" : "outside"
                              : joined.tests == EQUALITY   ? "matched"
                              : joined.tests == INEQUALITY ? "different"
                                                           : "passed");
    return joined;
}

/* Whether a mask's first operand only says which lanes are running, as the vectoriser's own masks do. */
static bool narrows_active_lanes(const Writer *writer, const Node *node)
{
    if (node->op != OP_AND || !is_vector(node))
        return false;
    const Node *lanes = node->operands[0];
    return lanes->op == OP_FIRST_LANES || lanes->op == OP_GET || writer->layout.nodes[lanes->id].form != FORM_INLINE;
}

static Meaning plain(const Writer *writer, const char *name, bool is_negated)
{
    return (Meaning){is_negated ? format(writer, "not_%s", name) : name, {name}, OTHER};
}

static Meaning quantified(const Writer *writer, const Node *node, bool is_negated)
{
    Meaning meaning = meaning_of(writer, node->operands[0], is_negated);
    const char *name = is_short(meaning.name) ? meaning.name : meaning.subjects[0];
    meaning.name = format(writer, "%s_%s", (node->op == OP_ANY) != is_negated ? "any" : "all", name);
    return meaning;
}

/* For what depends on two conditions in some other way. */
static Meaning mixture(const Writer *writer, const Node *first, const Node *second, bool is_negated)
{
    Meaning mixed = merge(meaning_of(writer, first, false), meaning_of(writer, second, false));
    mixed.name = summary(writer, mixed, "_", is_negated ? "failed" : "passed");
    mixed.tests = OTHER;
    return mixed;
}

/* A flag whose name was made up lends its subject, so that names do not grow along a chain of flags. */
static Meaning flag_meaning(const Writer *writer, const Variable *flag, bool is_negated)
{
    const VariableLayout *layout = &writer->layout.variables[flag->id];
    Meaning meaning = plain(writer, layout->name ? layout->name : "test", is_negated);
    if (!flag->name) {
        const Meaning *first = layout->first_value ? writer->layout.nodes[layout->first_value->id].meanings[0] : NULL;
        meaning.subjects[0] = first ? first->subjects[0] : "flag";
    }
    return meaning;
}

static Meaning find_meaning(const Writer *writer, const Node *node, bool is_negated)
{
    if (node->op == OP_GET)
        return flag_meaning(writer, node->variable, is_negated);
    if (node->name || node->op == OP_CALL)
        return plain(writer, describe_value(writer, node), is_negated);
    if (has_trait(node, COMPARES))
        return comparison(writer, node, is_negated);
    if (narrows_active_lanes(writer, node))
        return meaning_of(writer, node->operands[1], is_negated);
    switch (node->op) {
    case OP_NOT: return meaning_of(writer, node->operands[0], !is_negated);
    case OP_SPLAT:
    case OP_GET_LANE: return meaning_of(writer, node->operands[0], is_negated);
    case OP_ANY:
    case OP_ALL: return quantified(writer, node, is_negated);
    case OP_AND:
    case OP_OR:
        return join(writer, meaning_of(writer, node->operands[0], is_negated),
                    meaning_of(writer, node->operands[1], is_negated), (node->op == OP_AND) != is_negated);
    case OP_SELECT:
    case OP_XOR:
        return mixture(writer, node->operands[node->operand_count - 2], node->operands[node->operand_count - 1],
                       is_negated);
    case OP_CONSTANT: return plain(writer, (node->bits != 0) != is_negated ? "always" : "never", false);
    case OP_FIRST_LANES: return plain(writer, "first_lanes", is_negated);
    default: return plain(writer, "test", is_negated);
    }
}

static Meaning meaning_of(const Writer *writer, const Node *node, bool is_negated)
{
    const Meaning **known = &writer->layout.nodes[node->id].meanings[is_negated];
    if (!*known) {
        Meaning *found = NEW(writer->arena, Meaning);
        *found = find_meaning(writer, node, is_negated);
        *known = found;
    }
    return **known;
}

const char *condition_name(const Writer *writer, const Node *condition)
{
    const char *name = meaning_of(writer, condition, false).name;
    return narrows_active_lanes(writer, condition) ? format(writer, "where_%s", name) : name;
}

const char *flag_name(const Writer *writer, const Node *first_value, const Node *last_value)
{
    /* A masked assignment chooses between the new value and the old. */
    const Node *last = last_value->op == OP_SELECT ? last_value->operands[1] : last_value;
    const Node *first = isnan(number_in(first_value)) ? first_value : last;
    return mixture(writer, first, isnan(number_in(last)) ? last : first, false).name;
}

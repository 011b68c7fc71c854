#include "ir/verify.h"

#include "ir/constant.h"
#include "ir/edit.h"
#include "ir/print.h"

#include <stdlib.h>

typedef enum Progress { UNSEEN, OPEN, VISIBLE, OUT_OF_SIGHT } Progress;

typedef struct Sighting {
    const Node *node;
    Progress progress;
} Sighting;

typedef struct Verifier {
    Compilation *compilation;
    const Function *function;
    const char *after_pass;
    Sighting *sightings; /* by node id */
} Verifier;

void fail_verification(Compilation *compilation, const Function *function, const Node *node, const char *after_pass,
                       const char *complaint)
{
    if (compilation->options.verify)
        print_function(function, compilation->messages);
    fail(compilation, node->location, "internal error after '%s': in '%s', %s %%%d %s", after_pass, function->name,
         op_info[node->op].name, node->id, complaint);
}

static void require(const Verifier *verifier, const Node *node, bool holds, const char *complaint)
{
    if (holds)
        return;
    free(verifier->sightings);
    fail_verification(verifier->compilation, verifier->function, node, verifier->after_pass, complaint);
}

static bool has_progress(const Verifier *verifier, const Node *node, Progress progress)
{
    if (!node || node->id < 0 || node->id >= verifier->function->node_count)
        return false;
    return verifier->sightings[node->id].node == node && verifier->sightings[node->id].progress == progress;
}

static bool is_visible(const Verifier *verifier, const Node *value)
{
    const NodeList *parameters = &verifier->function->parameters;
    if (!value || value->type == VOID)
        return false;
    if (value->op == OP_CONSTANT)
        return value->bits == wrap_bits(value->type, value->bits);
    if (value->op == OP_PARAMETER)
        return value->index < parameters->count && parameters->items[value->index] == value;
    return has_progress(verifier, value, VISIBLE);
}

static bool is_number(Scalar type)
{
    return is_integer(type) || is_float(type);
}

static bool operands_are(const Node *node, int first, Scalar type)
{
    for (int i = first; i < node->operand_count; i++)
        if (node->operands[i]->type != type)
            return false;
    return true;
}

static bool matches_callee(const Node *call)
{
    const Function *callee = call->callee;
    if (callee->is_kernel || call->operand_count != callee->parameters.count)
        return false;
    for (int i = 0; i < call->operand_count; i++)
        if (call->operands[i]->type != callee->parameters.items[i]->type)
            return false;
    return call->type == result_type(callee);
}

static bool matches_call(const Node *result)
{
    const Node *call = result->operands[0];
    return has_several_results(call) && result->index < call->callee->results.count &&
           result->type == call->callee->results.items[result->index]->type;
}

static bool is_storable(Scalar type)
{
    return is_number(type) || type == POINTER;
}

static bool has_right_types(const Node *node)
{
    Scalar type = node->type, first = node->operand_count ? node->operands[0]->type : VOID;
    if (has_trait(node, COMPARES))
        return type == BOOL && is_number(first) && operands_are(node, 1, first);
    switch (node->op) {
    case OP_ADDRESS: return type == POINTER;
    case OP_QUERY: return type == U64;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_NEG:
    case OP_MIN:
    case OP_MAX: return is_number(type) && operands_are(node, 0, type);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_NOT: return (is_integer(type) || type == BOOL) && operands_are(node, 0, type);
    case OP_REM:
    case OP_SHL:
    case OP_SHR:
    case OP_ROTATE:
    case OP_MUL_HI:
    case OP_CLZ:
    case OP_POPCOUNT: return is_integer(type) && operands_are(node, 0, type);
    case OP_MUL_ADD:
    case OP_FMA:
    case OP_ABS:
    case OP_SQRT:
    case OP_RSQRT:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_TRUNC:
    case OP_RINT: return is_float(type) && operands_are(node, 0, type);
    case OP_FROM_HALF: return type == F32 && first == U16;
    case OP_TO_HALF: return type == U16 && first == F32;
    case OP_SELECT: return first == BOOL && operands_are(node, 1, type);
    case OP_CONVERT: return is_number(type) && (is_number(first) || first == BOOL);
    case OP_BITCAST: return is_storable(type) && is_storable(first) && scalar_bytes(type) == scalar_bytes(first);
    case OP_OFFSET: return type == POINTER && first == POINTER && is_integer(node->operands[1]->type);
    case OP_LOAD: return is_storable(type) && first == POINTER;
    case OP_STORE: return type == VOID && first == POINTER && is_storable(node->operands[1]->type);
    case OP_ATOMIC:
        return node->operand_count == (node->atomic == ATOMIC_SWAP ? 3 : 2) && first == POINTER && is_number(type) &&
               operands_are(node, 1, type);
    case OP_GET: return type == node->variable->type;
    case OP_SET: return type == VOID && first == node->variable->type;
    case OP_CALL: return matches_callee(node);
    case OP_RESULT: return matches_call(node);
    case OP_CALL_MATH: return is_number(type);
    case OP_IF: return type == VOID && first == BOOL;
    case OP_FENCE:
    case OP_BARRIER:
    case OP_LOOP:
    case OP_BLOCK:
    case OP_BREAK: return type == VOID;
    default: return true;
    }
}

static bool owns_variable(const Function *function, const Variable *variable)
{
    return variable && variable->id < function->variables.count && function->variables.items[variable->id] == variable;
}

static bool reaches_object(const Function *function, const Object *object)
{
    return object && (object->space == SPACE_GLOBAL || object->space == SPACE_CONSTANT ||
                      (object->id < function->objects.count && function->objects.items[object->id] == object));
}

static void verify_references(const Verifier *verifier, const Node *node)
{
    int expected = op_info[node->op].operands;
    require(verifier, node, expected < 0 || node->operand_count == expected, "has the wrong number of operands");
    for (int i = 0; i < node->operand_count; i++)
        require(verifier, node, is_visible(verifier, node->operands[i]), "has an operand that it cannot see");
    for (int i = 0; i < node->operand_count && is_vector(node) && node->op < OP_REGION && node->op != OP_CALL; i++)
        require(verifier, node, same_width(node->width, node->operands[i]->width), "mixes scalars and vectors");
    for (int i = 0; i < node->operand_count && node->op != OP_RESULT; i++)
        require(verifier, node, !has_several_results(node->operands[i]), "takes several results as one value");
    if (node->op == OP_SET)
        require(verifier, node, same_width(node->width, node->variable->width), "has the wrong width");
    if (names_variable(node))
        require(verifier, node, owns_variable(verifier->function, node->variable), "uses a foreign variable");
    if (node->op == OP_ADDRESS)
        require(verifier, node, reaches_object(verifier->function, node->object), "uses a foreign object");
    if (node->op == OP_BREAK)
        require(verifier, node, has_progress(verifier, node->target, OPEN) && node->target->op != OP_IF,
                "leaves no loop or block around it");
}

static void verify_block(const Verifier *verifier, const Block *block);

static void verify_node(const Verifier *verifier, const Node *node)
{
    require(verifier, node, node->op != OP_CONSTANT && node->op != OP_PARAMETER, "stands in a block");
    require(verifier, node, node->op != OP_LABEL && node->op != OP_GOTO, "outlived the front end");
    require(verifier, node, node->id >= 0 && node->id < verifier->function->node_count, "has an id out of range");
    require(verifier, node, !verifier->sightings[node->id].node, "shares its id");
    verify_references(verifier, node);
    require(verifier, node, has_right_types(node), "has the wrong types");
    require(verifier, node, !node->body == !has_trait(node, NESTS) && !node->otherwise == (node->op != OP_IF),
            "has the wrong blocks");
    verifier->sightings[node->id] = (Sighting){node, OPEN};
    const Block *blocks[] = {node->body, node->otherwise};
    for (int i = 0; i < COUNT_OF(blocks) && blocks[i]; i++) {
        require(verifier, node, blocks[i]->owner == node && !blocks[i]->first == !blocks[i]->last,
                "has a badly linked block");
        verify_block(verifier, blocks[i]);
    }
    verifier->sightings[node->id].progress = VISIBLE;
}

static void verify_block(const Verifier *verifier, const Block *block)
{
    for (const Node *node = block->first, *previous = NULL; node; previous = node, node = node->next) {
        require(verifier, node,
                node->parent == block && node->previous == previous && !node->next == (node == block->last),
                "is badly linked");
        verify_node(verifier, node);
    }
    for (const Node *node = block->first; node; node = node->next)
        verifier->sightings[node->id].progress = OUT_OF_SIGHT;
}

void verify_function(Compilation *compilation, const Function *function, const char *after_pass)
{
    Verifier verifier = {compilation, function, after_pass, calloc((size_t)function->node_count + 1, sizeof(Sighting))};
    if (!verifier.sightings)
        fail(compilation, function->location, "out of memory");
    verify_block(&verifier, &function->body);
    free(verifier.sightings);
}

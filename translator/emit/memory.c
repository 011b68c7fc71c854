/* Addresses as C would write them, `a[row * n + k]`, and the operations that take one. */
#include "emit/writer.h"

#include "analysis/index.h"
#include "ir/print.h"

#include <inttypes.h>
#include <string.h>

/* base[index] */
typedef struct Subscript {
    Expression base;
    Expression index; /* with no text if it is zero */
    Scalar element;
    const char *qualifier;
    bool needs_cast; /* the base is declared with another type */
} Subscript;

Scalar pointee_in_c(const Writer *writer, const Node *pointer)
{
    return pointer->op == OP_CONSTANT ? U8 : writer->layout.nodes[pointer->id].pointee;
}

const char *qualifier_of(const Writer *writer, const Node *pointer)
{
    return writer->layout.writable.nodes[pointer->id] ? "" : "const ";
}

static Expression cast_pointer(Writer *writer, const char *qualifier, Scalar element, Expression pointer)
{
    return (Expression){format(writer, "(%s%s *)%s", qualifier, scalar_name(element), bound(writer, pointer, UNARY)),
                        UNARY, false};
}

static bool is_inline_offset(const Writer *writer, const Node *node)
{
    return node->op == OP_OFFSET && writer->layout.nodes[node->id].form == FORM_INLINE;
}

static Expression scaled_index(Writer *writer, const Node *offset, Scalar element, bool stands_alone)
{
    Node *index = offset->operands[1];
    if (index->op == OP_CONSTANT) {
        int64_t count = (int64_t)(index->bits * (uint64_t)offset->scale) / scalar_bytes(element);
        return (Expression){literal(writer->arena, I64, (uint64_t)count), UNARY, true};
    }
    int64_t factor = offset->scale / scalar_bytes(element);
    if (factor == 1 && stands_alone && index->type == U32)
        return use(writer, index);
    Expression term = use_as_long(writer, index);
    bool counts_lanes = index->op == OP_LANE_COUNT || (index->op == OP_MUL && index->operands[0]->op == OP_LANE_COUNT);
    if (term.is_int && (factor != 1 || !stands_alone) &&
        !(counts_lanes && factor <= UINT16_MAX && factor >= -UINT16_MAX))
        term = (Expression){format(writer, "(i64)%s", bound(writer, term, UNARY)), UNARY, false};
    if (factor != 1)
        term =
            (Expression){format(writer, "%" PRId64 " * %s", factor, bound(writer, term, UNARY)), MULTIPLICATIVE, false};
    return term;
}

static Expression add_indices(Writer *writer, Node *offset, Scalar element, bool is_last)
{
    bool is_first = !is_inline_offset(writer, offset->operands[0]);
    Expression term = scaled_index(writer, offset, element, is_first && is_last);
    if (is_first)
        return term;
    Expression earlier = add_indices(writer, offset->operands[0], element, false);
    bool subtracts = term.text[0] == '-' && term.precedence >= MULTIPLICATIVE;
    term.text += subtracts;
    return (Expression){format(writer, "%s %c %s", bound(writer, earlier, ADDITIVE), subtracts ? '-' : '+',
                               bound(writer, term, subtracts ? MULTIPLICATIVE : ADDITIVE)),
                        ADDITIVE, false};
}

/* In units of `wanted` if all its offsets allow it, else in bytes. */
static Subscript subscript_of(Writer *writer, Node *pointer, Scalar wanted, bool is_being_defined)
{
    Node *base = pointer;
    Subscript subscript = {.element = wanted, .qualifier = qualifier_of(writer, pointer)};
    for (; (base == pointer && is_being_defined) || is_inline_offset(writer, base); base = base->operands[0])
        if (!moves_by(base, wanted))
            subscript.element = U8;
    subscript.base = use(writer, base);
    if (pointee_in_c(writer, base) != subscript.element)
        subscript.base = cast_pointer(writer, subscript.qualifier, subscript.element, subscript.base);
    else if (base->op == OP_ADDRESS)
        subscript.needs_cast =
            base->object->is_string || (base->object->space == SPACE_CONSTANT && !*subscript.qualifier);
    if (base != pointer)
        subscript.index = add_indices(writer, pointer, subscript.element, true);
    return subscript;
}

static Expression address_of(Writer *writer, Subscript subscript)
{
    if (!subscript.index.text)
        return subscript.base;
    return (Expression){format(writer, "&%s[%s]", bound(writer, subscript.base, PRIMARY), subscript.index.text), UNARY,
                        false};
}

static Expression typed_address(Writer *writer, Subscript subscript, Scalar element)
{
    Expression address = address_of(writer, subscript);
    return subscript.element == element && !subscript.needs_cast
               ? address
               : cast_pointer(writer, subscript.qualifier, element, address);
}

Expression pointer_to(Writer *writer, Node *pointer, Scalar element)
{
    return typed_address(writer, subscript_of(writer, pointer, element, false), element);
}

/* For a parameter of type `void *`. */
static const char *any_pointer(Writer *writer, Node *pointer, bool is_written)
{
    Subscript subscript = subscript_of(writer, pointer, pointee_in_c(writer, pointer), false);
    return (is_written ? typed_address(writer, subscript, subscript.element) : address_of(writer, subscript)).text;
}

static Expression place_of(Writer *writer, const Node *access)
{
    Scalar type = accessed_type(access) == POINTER ? U64 : accessed_type(access);
    Subscript subscript = subscript_of(writer, access->operands[0], type, false);
    if (subscript.element != type || access->is_volatile || subscript.needs_cast)
        return (Expression){format(writer, "*(%s%s%s *)%s", subscript.qualifier, access->is_volatile ? "volatile " : "",
                                   scalar_name(type), bound(writer, address_of(writer, subscript), UNARY)),
                            UNARY, false};
    const char *index = subscript.index.text ? subscript.index.text : "0";
    return (Expression){format(writer, "%s[%s]", bound(writer, subscript.base, PRIMARY), index), PRIMARY, false};
}

static Expression call_with(Writer *writer, const char *function, const char *first, const Node *node, int from)
{
    const char *list = first;
    for (int i = from; i < node->operand_count; i++) {
        Node *operand = node->operands[i];
        const char *text = NULL;
        if (node->op != OP_CALL_C)
            text = (operand->type == POINTER ? pointer_to(writer, operand, U8) : use(writer, operand)).text;
        else if (operand->type == POINTER)
            text = format(writer, "(const char *)%s", any_pointer(writer, operand, false));
        else
            text = use_in_full(writer, operand);
        list = list ? format(writer, "%s, %s", list, text) : text;
    }
    return (Expression){format(writer, "%s(%s)", function, list ? list : ""), PRIMARY, false};
}

/* The C compiler pays for every case that an operation covers, so the name tells which one this is. */
static const char *strided_name(const Node *access, Scalar type)
{
    const Node *stride = access->operands[1];
    int64_t bytes = stride->op == OP_CONSTANT ? (int64_t)stride->bits : 0;
    int64_t elements = bytes % scalar_bytes(type) ? 0 : bytes / scalar_bytes(type);
    bool stores = access->op == OP_VECTOR_STORE;
    if (access->fields > 1 && elements == access->fields)
        return stores ? "store_dense" : "load_dense";
    if (access->fields == 1 && elements && elements >= -1 && elements <= (stores ? 1 : 4))
        return stores ? "store_strided" : "load_strided";
    return stores ? "store_apart" : "load_apart";
}

static Expression vector_access(Writer *writer, const Node *node)
{
    static const char *const names[][2] = {
        [ACCESS_CONTIGUOUS] = {"load", "store"},        [ACCESS_BLENDED] = {"load", "store_blended"},
        [ACCESS_FIRST] = {"load_first", "store_first"}, [ACCESS_INDEXED] = {"gather", "scatter"},
        [ACCESS_INDEXED64] = {"gather64", "scatter64"}, [ACCESS_TRIMMED] = {"load_trimmed", NULL},
    };
    bool stores = node->op == OP_VECTOR_STORE, has_spread = node->access >= ACCESS_FIRST;
    Scalar type = stores ? node->operands[1 + has_spread]->type : node->type;
    const char *verb = node->access == ACCESS_STRIDED ? strided_name(node, type) : names[node->access][stores];
    const char *run =
        node->fields > 1 ? format(writer, "%s%d", node->access == ACCESS_INDEXED64 ? "_" : "", node->fields) : "";
    const char *name =
        format(writer, "%s%s%s", verb, run, node->is_masked && node->access != ACCESS_BLENDED ? "_masked" : "");
    const char *place = any_pointer(writer, node->operands[0], stores);
    if (has_spread)
        place = format(writer, "%s, %s", place, use(writer, node->operands[1]).text);
    if (node->access == ACCESS_INDEXED)
        place = format(writer, "%s, %" PRId64, place, node->scale);
    return call_with(writer, vocabulary(writer, name, type, node->width), place, node, 1 + has_spread);
}

static Expression call_c(Writer *writer, const Node *node)
{
    if (strcmp(node->symbol, "ocl2c_report") == 0)
        return call_with(writer, "group->report", "group", node, 0);
    static const char watch[] = "ocl2c_watch_";
    if (strncmp(node->symbol, watch, strlen(watch)) == 0)
        return call_with(writer, format(writer, "group->watcher->%s", node->symbol + strlen(watch)), "group", node, 0);
    add_line(writer->arena, &writer->preamble, "OCL2C_DEFINE_PRINTF");
    return call_with(writer, node->symbol, NULL, node, 0);
}

static Expression store(Writer *writer, const Node *node)
{
    Expression value = use(writer, node->operands[1]);
    const char *text =
        node->operands[1]->type == POINTER ? format(writer, "(u64)%s", bound(writer, value, UNARY)) : value.text;
    return (Expression){format(writer, "%s = %s", place_of(writer, node).text, text), CONDITIONAL, false};
}

Expression compute_with_memory(Writer *writer, Node *node)
{
    switch (node->op) {
    case OP_CONSTANT:
        return cast_pointer(writer, "", U8, (Expression){literal(writer->arena, U64, node->bits), PRIMARY, false});
    case OP_BITCAST:
        return cast_pointer(writer, qualifier_of(writer, node), U8,
                            (Expression){use_in_full(writer, node->operands[0]), CONDITIONAL, false});
    case OP_ADDRESS: {
        Expression name = {object_name(writer, node->object), PRIMARY, false};
        return node->object->relocations.count
                   ? cast_pointer(writer, qualifier_of(writer, node), pointee_in_c(writer, node), name)
                   : name;
    }
    case OP_OFFSET:
        return typed_address(writer, subscript_of(writer, node, pointee_in_c(writer, node), true),
                             pointee_in_c(writer, node));
    case OP_LOAD:
        return node->type == POINTER ? cast_pointer(writer, qualifier_of(writer, node), U8, place_of(writer, node))
                                     : place_of(writer, node);
    case OP_STORE: return store(writer, node);
    case OP_ATOMIC: {
        const char *name =
            vocabulary(writer, format(writer, "atomic_%s", atomic_names[node->atomic]), node->type, node->width);
        return call_with(writer, name, pointer_to(writer, node->operands[0], node->type).text, node, 1);
    }
    case OP_PREFETCH:
        return call_with(writer, "OCL2C_PREFETCH", any_pointer(writer, node->operands[0], false), node, 1);
    case OP_FENCE: return call_with(writer, "ocl2c_fence", NULL, node, 0);
    case OP_CALL: return call_with(writer, named_function(writer, node->callee)->name, NULL, node, 0);
    case OP_CALL_C: return call_c(writer, node);
    default: return vector_access(writer, node);
    }
}

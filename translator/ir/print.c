#include "ir/print.h"

#include "ir/constant.h"

#include <inttypes.h>

static const char *const space_names[] = {
    [SPACE_PRIVATE] = "private", [SPACE_GLOBAL] = "global",   [SPACE_CONSTANT] = "constant",
    [SPACE_LOCAL] = "local",     [SPACE_GENERIC] = "generic",
};

static const char *const storage_names[] = {
    [STORAGE_STACK] = "", [STORAGE_GANG] = " for each lane", [STORAGE_ITEM] = " for each work-item"};

const char *const query_names[QUERY_COUNT] = {
    [QUERY_GLOBAL_ID] = "global_id",
    [QUERY_LOCAL_ID] = "local_id",
    [QUERY_GROUP_ID] = "group_id",
    [QUERY_LOCAL_SIZE] = "local_size",
    [QUERY_ENQUEUED_SIZE] = "enqueued_size",
    [QUERY_GROUP_COUNT] = "group_count",
    [QUERY_GLOBAL_SIZE] = "global_size",
    [QUERY_GLOBAL_OFFSET] = "global_offset",
    [QUERY_GROUP_FIRST] = "group_first",
    [QUERY_DIMENSIONS] = "dimensions",
    [QUERY_SUB_GROUP_SIZE] = "sub_group_size",
    [QUERY_ARGUMENT_BYTES] = "argument_bytes",
    [QUERY_LOCAL_MEMORY] = "local_memory",
    [QUERY_LOCAL_BYTES] = "local_bytes",
    [QUERY_PRIVATE_MEMORY] = "private_memory",
    [QUERY_PRIVATE_BYTES] = "private_bytes",
    [QUERY_GLOBAL_INDEX] = "global_index",
    [QUERY_DISJOINT] = "disjoint",
    [QUERY_ITEM_SLOTS] = "item_slots",
    [QUERY_GANG_SLOT] = "gang_slot",
    [QUERY_GANG_SLOTS] = "gang_slots",
};

const char *const atomic_names[] = {
    [ATOMIC_ADD] = "add",   [ATOMIC_SUB] = "sub", [ATOMIC_AND] = "and",           [ATOMIC_OR] = "or",
    [ATOMIC_XOR] = "xor",   [ATOMIC_MIN] = "min", [ATOMIC_EXCHANGE] = "exchange", [ATOMIC_MAX] = "max",
    [ATOMIC_SWAP] = "swap",
};

static const char *or_empty(const char *name)
{
    return name ? name : "";
}

static void print_value(const Node *node, FILE *out)
{
    if (!node)
        fputs("NULL", out);
    else if (node->op != OP_CONSTANT)
        fprintf(out, "%%%d", node->id);
    else if (is_float(node->type))
        fprintf(out, "%.*g:%s", node->type == F32 ? 9 : 17, float_value(node), scalar_name(node->type));
    else
        fprintf(out, is_signed(node->type) ? "%" PRId64 ":%s" : "%" PRIu64 ":%s", node->bits, scalar_name(node->type));
}

static void print_gang(Gang gang, FILE *out)
{
    if (gang.width.lane_bytes)
        fprintf(out, " [%d x %d vectors of %d-bit lanes]", gang.rows, gang.vectors, 8 * gang.width.lane_bytes);
    else if (gang.vectors)
        fputs(" [scalar]", out);
}

static void print_vector_access(const Node *node, FILE *out)
{
    static const char *const names[] = {
        [ACCESS_CONTIGUOUS] = "contiguous", [ACCESS_BLENDED] = "blended", [ACCESS_FIRST] = "first",
        [ACCESS_TRIMMED] = "trimmed",       [ACCESS_STRIDED] = "strided", [ACCESS_INDEXED] = "indexed",
        [ACCESS_INDEXED64] = "indexed64",
    };
    fprintf(out, " %s%s", names[node->access], node->is_masked ? " masked" : "");
    if (node->fields > 1)
        fprintf(out, " x%d", node->fields);
}

/* What the node refers to besides its operands. */
static void print_subject(const Node *node, FILE *out)
{
    switch (node->op) {
    case OP_ADDRESS: fprintf(out, " @%s.%d", or_empty(node->object->name), node->object->id); break;
    case OP_QUERY: fprintf(out, " %s(%d)", or_empty(query_names[node->query]), node->index); break;
    case OP_GET:
    case OP_SET_LANE:
    case OP_SET: fprintf(out, " $%s.%d", or_empty(node->variable->name), node->variable->id); break;
    case OP_CALL: fprintf(out, " %s", node->callee->name); break;
    case OP_CALL_MATH:
    case OP_CALL_C: fprintf(out, " %s", node->symbol); break;
    case OP_BREAK:
    case OP_GOTO: fprintf(out, " #%d", node->target ? node->target->id : -1); break;
    case OP_LOOP:
    case OP_BLOCK:
    case OP_LABEL: fprintf(out, " #%d", node->id); break;
    case OP_REGION: print_gang(node->gang, out); break;
    case OP_VECTOR_LOAD:
    case OP_VECTOR_STORE: print_vector_access(node, out); break;
    case OP_RESULT:
    case OP_FIELD: fprintf(out, " %d of", node->index); break;
    case OP_ATOMIC: fprintf(out, " %s %s", atomic_names[node->atomic], space_names[node->space]); break;
    case OP_LOAD:
    case OP_STORE: fprintf(out, "%s %s", node->is_volatile ? " volatile" : "", space_names[node->space]); break;
    default: fputs(node->never_overflows ? " never_overflows" : "", out);
    }
}

static void print_block(const Block *block, int depth, FILE *out);

static void print_node(const Node *node, int depth, FILE *out)
{
    fprintf(out, "%*s", 2 * depth, "");
    if (node->type != VOID)
        fprintf(out, "%%%d:%s%s = ", node->id, scalar_name(node->type), node->width.lane_bytes ? "v" : "");
    fputs(op_info[node->op].name, out);
    print_subject(node, out);
    fputs(node->waits ? " waits" : "", out);
    if (node->is_in_word)
        fprintf(out, " [byte %d of a word]", node->index);
    for (int i = 0; i < node->operand_count; i++) {
        fputs(i ? ", " : " ", out);
        print_value(node->operands[i], out);
    }
    if (node->op == OP_OFFSET)
        fprintf(out, " * %" PRId64, node->scale);
    if (node->body)
        print_block(node->body, depth, out);
    if (node->otherwise && node->otherwise->first) {
        fputs(" else", out);
        print_block(node->otherwise, depth, out);
    }
    if (node->name)
        fprintf(out, "  ; %s", node->name);
    fputc('\n', out);
}

static void print_block(const Block *block, int depth, FILE *out)
{
    fputs(" {\n", out);
    for (const Node *node = block->first; node; node = node->next)
        print_node(node, depth + 1, out);
    fprintf(out, "%*s}", 2 * depth, "");
}

static const char *use_of(const Function *function, int index)
{
    if (!function->is_kernel || index >= function->signature.count)
        return "";
    const KernelParameter *parameter = &function->signature.items[index];
    return parameter->is_written ? parameter->is_read ? " [read, written]" : " [written]"
           : parameter->is_read  ? " [read]"
                                 : "";
}

void print_function(const Function *function, FILE *out)
{
    fprintf(out, "%s %s(", function->is_kernel ? "kernel" : "function", function->name);
    for (int i = 0; i < function->parameters.count; i++) {
        const Node *parameter = function->parameters.items[i];
        fprintf(out, "%s%%%d:%s %s%s", i ? ", " : "", parameter->id, scalar_name(parameter->type),
                or_empty(parameter->name), use_of(function, i));
    }
    fputc(')', out);
    if (function->version_name)
        fprintf(out, " version %s, lanes along %d", function->version_name, function->lane_dimension);
    for (int i = 0; i < function->results.count; i++)
        fprintf(out, "%s $%s.%d", i ? "," : " ->", or_empty(function->results.items[i]->name),
                function->results.items[i]->id);
    for (int i = 0; i < function->objects.count; i++) {
        const Object *object = function->objects.items[i];
        if (object)
            fprintf(out, "\n  %s @%s.%d: %" PRId64 " bytes%s", space_names[object->space], or_empty(object->name),
                    object->id, object->type->bytes, storage_names[object->storage]);
    }
    print_block(&function->body, 0, out);
    fputs("\n\n", out);
}

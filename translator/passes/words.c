/* Moves the bytes or shorts of a pixel as one 32-bit word, and takes them apart with shifts.
 *
 * Needs:  regions, and the lane dimension.
 * Leaves: one contiguous access or one gather for a `uchar4`, with no shuffles.
 */
#include "analysis/runs.h"
#include "analysis/sum.h"
#include "passes/passes.h"

enum { WORD_BYTES = 4 };

/* The place of a narrow load in a word that lies wholly inside an element of its buffer; -1 if there is none. */
static int place_in_word(const Function *function, const Node *load)
{
    Sum address = sum_of_address(function, load->operands[0]);
    const Type *type = address.root->op == OP_PARAMETER ? function->signature.items[address.root->index].type : NULL;
    if (!address.is_valid || !type || type->kind != TYPE_POINTER || type->space == SPACE_LOCAL ||
        type->element->bytes == 0 || type->element->bytes % WORD_BYTES)
        return -1;
    for (int i = 0; i < address.count; i++)
        if (address.terms[i].factor % WORD_BYTES)
            return -1;
    int place = (int)(address.constant & (WORD_BYTES - 1));
    return place + scalar_bytes(load->type) <= WORD_BYTES ? place : -1;
}

static void load_from_word(Work *work, Node *load, int place)
{
    Builder builder = builder_before(work->arena, work->function, load);
    Node *word = build_load(&builder, U32, build_byte_offset(&builder, load->operands[0], -place), load->space);
    Node *shifted = build_binary(&builder, OP_SHR, word, build_integer(&builder, U32, 8L * place));
    replace_node(load, build_convert(&builder, load->type, shifted));
}

static void store_as_word(Work *work, const Run *run)
{
    Builder builder = builder_before(work->arena, work->function, run->leader);
    int bytes = WORD_BYTES / run->length;
    Node *word = NULL;
    for (int i = 0; i < run->length; i++) {
        Node *part = build_convert(&builder, U32,
                                   build_convert(&builder, integer_of(bytes, false), run->members[i]->operands[1]));
        part = build_binary(&builder, OP_SHL, part, build_integer(&builder, U32, 8L * bytes * i));
        word = word ? build_binary(&builder, OP_OR, word, part) : part;
    }
    build_store(&builder, run->members[0]->operands[0], word, run->leader->space);
    for (int i = 0; i < run->length; i++)
        remove_node(run->members[i]);
}

bool move_whole_words(Work *work)
{
    Function *function = work->function;
    Strides strides = find_lane_strides(work->scratch, function);
    Run **runs = find_runs(work->scratch, function, &strides);
    NodeList accesses = {0};
    FOR_EACH_NESTED (node, &function->body) {
        if (!is_access(node) || node->is_volatile || scalar_bytes(accessed_type(node)) >= WORD_BYTES)
            continue;
        const Run *run = runs[node->id];
        Stride stride = stride_of(&strides, node->operands[0]);
        if (node->op == OP_LOAD
                ? stride.pattern != UNIFORM && place_in_word(function, node) >= 0
                : run && run->leader == node && run->length * scalar_bytes(accessed_type(node)) == WORD_BYTES)
            APPEND(work->scratch, accesses, node);
    }
    for (int i = 0; i < accesses.count; i++) {
        Node *access = accesses.items[i];
        resolve_operands(access);
        if (access->op == OP_LOAD)
            load_from_word(work, access, place_in_word(function, access));
        else
            store_as_word(work, runs[access->id]);
    }
    resolve_function(function);
    return accesses.count > 0;
}

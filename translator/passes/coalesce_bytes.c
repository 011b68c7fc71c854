/* Moves the bytes or shorts of a pixel as one 32-bit word, and takes them apart with shifts.
 *
 * A buffer may end inside its last pixel, so a word is read only if the source reads all of it.
 *
 * Needs:  regions, and the lane dimension. note_whole_words() needs the loads that dead_code.c would remove.
 * Leaves: one contiguous access or one gather for a `uchar4`, with no shuffles.
 */
#include "analysis/bundles.h"
#include "analysis/memory.h"
#include "passes/passes.h"

enum { WORD_BYTES = 4 };

static bool is_narrow_access(const Node *node)
{
    return is_access(node) && !node->is_volatile && scalar_bytes(accessed_type(node)) < WORD_BYTES;
}

/* The loads that have covered a word so far, from its first byte on. */
typedef struct Word {
    Index start;
    Node *parts[WORD_BYTES];
    int count, bytes;
} Word;

static void note_load(Word *word, Node *load)
{
    Index address = coarse_index(load->operands[0], false);
    if (!word->count || load->parent != word->parts[0]->parent || !same_terms(&address, &word->start) ||
        address.constant != word->start.constant + word->bytes || word->bytes >= WORD_BYTES)
        *word = (Word){.start = address};
    word->parts[word->count++] = load;
    word->bytes += scalar_bytes(load->type);
    for (int i = 0, place = 0; i < word->count && word->bytes == WORD_BYTES; i++) {
        word->parts[i]->is_in_word = true;
        word->parts[i]->index = place;
        place += scalar_bytes(word->parts[i]->type);
    }
}

bool note_whole_words(Work *work)
{
    Word word = {0};
    FOR_EACH_NESTED (node, &work->function->body) {
        if (node->body)
            word.count = 0;
        else if (node->op == OP_LOAD && is_narrow_access(node))
            note_load(&word, node);
    }
    return true; /* now the clean-up may start */
}

static bool fills_word(const Bundle *bundle)
{
    return bundle && bundle->length > 1 && !private_object(bundle->leader->operands[0]) &&
           bundle->length * scalar_bytes(accessed_type(bundle->leader)) == WORD_BYTES;
}

static bool gains_from_word(const Function *function, const Strides *strides, const Node *load)
{
    Index address = address_index(function, load->operands[0]);
    return stride_of(strides, load->operands[0]).pattern != UNIFORM && accesses_buffer(function, load) &&
           address.base->op == OP_PARAMETER && address.is_valid && grain_of(&address) % WORD_BYTES == 0;
}

static Node *load_word(Work *work, Node *load, int place)
{
    Builder builder = builder_before(work->arena, work->function, load);
    return build_load(&builder, U32, build_byte_offset(&builder, load->operands[0], -place), load->space);
}

static void take_from_word(Work *work, Node *load, Node *word, int place)
{
    Builder builder = builder_before(work->arena, work->function, load);
    Node *shifted = build_binary(&builder, OP_SHR, word, build_integer(&builder, U32, 8L * place));
    replace_node(load, build_convert(&builder, load->type, shifted));
}

static void load_as_word(Work *work, const Bundle *bundle)
{
    int bytes = WORD_BYTES / bundle->length;
    Node *word = load_word(work, bundle->leader, bytes * bundle->leader_position);
    for (int i = 0; i < bundle->length; i++)
        take_from_word(work, bundle->members[i], word, bytes * i);
}

static void store_as_word(Work *work, const Bundle *bundle)
{
    Builder builder = builder_before(work->arena, work->function, bundle->leader);
    int bytes = WORD_BYTES / bundle->length;
    Node *word = NULL;
    for (int i = 0; i < bundle->length; i++) {
        Node *part = build_convert(&builder, U32,
                                   build_convert(&builder, integer_of(bytes, false), bundle->members[i]->operands[1]));
        part = build_binary(&builder, OP_SHL, part, build_integer(&builder, U32, 8L * bytes * i));
        word = word ? build_binary(&builder, OP_OR, word, part) : part;
    }
    build_store(&builder, bundle->members[0]->operands[0], word, bundle->leader->space);
    for (int i = 0; i < bundle->length; i++)
        remove_node(bundle->members[i]);
}

bool coalesce_bytes(Work *work)
{
    Function *function = work->function;
    Strides strides = find_lane_strides(work->scratch, function);
    Bundle **bundles = find_bundles(work->scratch, function, &strides);
    NodeList accesses = {0};
    FOR_EACH_NESTED (node, &function->body) {
        const Bundle *bundle = bundles[node->id];
        if (is_narrow_access(node) && !(bundle && bundle->pack.length) &&
            (fills_word(bundle) ? bundle->leader == node : node->is_in_word) &&
            (node->op == OP_STORE || gains_from_word(function, &strides, node)))
            APPEND(work->scratch, accesses, node);
    }
    for (int i = 0; i < accesses.count; i++) {
        Node *access = accesses.items[i];
        resolve_operands(access);
        if (access->op == OP_STORE)
            store_as_word(work, bundles[access->id]);
        else if (fills_word(bundles[access->id]))
            load_as_word(work, bundles[access->id]);
        else
            take_from_word(work, access, load_word(work, access, access->index), access->index);
    }
    resolve_function(function);
    return accesses.count > 0;
}

#include "analysis/loops.h"

#include "analysis/slice.h"
#include "ir/constant.h"
#include "ir/edit.h"

static bool reads_variable(const Node *node, const Variable *variable)
{
    return node->op == OP_GET && node->variable == variable;
}

static bool take_read(Advance *advance, const Variable *variable)
{
    Index *step = &advance->step;
    advance->read = step->base;
    step->base = NULL;
    for (int i = 0; i < step->count && !advance->read; i++)
        if (reads_variable(step->terms[i].value, variable) && step->terms[i].factor == 1)
            advance->read = take_term(step, i).value;
    return step->is_valid && advance->read && reads_variable(advance->read, variable);
}

bool match_advance(const Function *function, const Node *set, Advance *advance)
{
    Node *value = set->operands[0];
    if (is_signed(value->type)) {
        *advance = (Advance){.step = exact_index(function, value), .is_exact = true};
        if (take_read(advance, set->variable))
            return true;
    }
    if (!is_integer(value->type) && value->type != POINTER)
        return false;
    *advance = (Advance){.step = modular_index(function, value, scalar_bytes(value->type))};
    return take_read(advance, set->variable);
}

Node *loop_exit(const Node *loop)
{
    Node *node = loop->body->first;
    while (node && (has_trait(node, PURE) || node->op == OP_GET))
        node = node->next;
    return node && exit_target(node) == loop ? node : NULL;
}

static Node *only_assignment(const Node *loop, const Variable *variable, int *count)
{
    Node *found = NULL;
    *count = 0;
    FOR_EACH_NESTED (node, loop->body) {
        if (assigns_variable(node) && node->variable == variable) {
            found = node;
            ++*count;
        }
    }
    return *count == 1 ? found : NULL;
}

static bool changes_only_with(Node *value, const Node *loop, const Node *counter)
{
    Slice slice = slice_of(value, loop->body);
    for (int i = 0; i < slice.count && slice.is_whole; i++) {
        const Node *node = slice.nodes[i];
        int assignments = 0;
        if (node == counter || !is_inside(node, loop))
            continue;
        if (node->op == OP_GET)
            only_assignment(loop, node->variable, &assignments);
        else if (!can_speculate(node) || (loop->op == OP_REGION && belongs_to_item(node)))
            return false;
        if (assignments)
            return false;
    }
    return slice.is_whole;
}

bool is_invariant(Node *value, const Node *loop)
{
    return changes_only_with(value, loop, NULL);
}

bool follows_counter(Node *value, const CountedLoop *counted)
{
    return changes_only_with(value, counted->loop, counted->read);
}

Node *invariant_before(Arena *arena, Function *function, Node *value, Node *loop)
{
    Builder builder = builder_before(arena, function, loop);
    const Node *previous = loop->previous;
    Node *result = recompute(&builder, value, loop);
    for (Node *node = loop->previous; node != previous; node = node->previous)
        node->is_speculative = true;
    return result;
}

static Node *entry_value(const Node *loop, const Variable *variable)
{
    int distance = 0;
    for (const Node *node = loop; distance < 256; distance++) {
        if (!node->previous) {
            node = owner_of(node);
            if (!node || repeats(node))
                return NULL;
            continue;
        }
        node = node->previous;
        if (node->body)
            return NULL;
        if (node->op == OP_SET && node->variable == variable)
            return node->operands[0];
    }
    return NULL;
}

static Node *without_conversion(Node *value)
{
    bool converts = value->op == OP_CONVERT && is_integer(value->type) && is_integer(value->operands[0]->type);
    return converts ? value->operands[0] : value;
}

/* `i += get_global_size(0)` adds in a wider type and converts back. */
static void match_step(CountedLoop *counted)
{
    const Node *test = counted->exit->operands[0], *next = without_conversion(counted->update->operands[0]);
    if ((test->op != OP_GE && test->op != OP_GT) || test->operands[0] != counted->read || next->op != OP_ADD ||
        !is_integer(next->type) || scalar_bytes(next->type) < scalar_bytes(counted->read->type) ||
        !is_invariant(test->operands[1], counted->loop))
        return;
    for (int side = 0; side < 2; side++) {
        const Node *operand = next->operands[side];
        if (scalar_bytes(operand->type) > scalar_bytes(counted->read->type))
            operand = without_conversion(next->operands[side]);
        if (operand == counted->read && is_invariant(next->operands[!side], counted->loop)) {
            counted->step = next->operands[!side];
            counted->limit = test->operands[1];
            counted->includes_limit = test->op == OP_GT;
        }
    }
}

bool match_counted_loop(Node *loop, CountedLoop *counted)
{
    *counted = (CountedLoop){.loop = loop, .exit = loop_exit(loop)};
    if (!counted->exit)
        return false;
    for (Node *read = loop->body->first; read != counted->exit && !counted->read; read = read->next) {
        int count = 0;
        if (read->op != OP_GET || !derives_from(counted->exit->operands[0], read))
            continue;
        counted->update = only_assignment(loop, read->variable, &count);
        if (counted->update && counted->update->parent == loop->body)
            counted->read = read;
    }
    if (!counted->read)
        return false;
    FOR_EACH_NESTED (node, loop->body)
        if (node->op == OP_BREAK && owner_of(node) != counted->exit && !is_inside(node->target, loop))
            counted->has_other_exits = true;
    counted->start = entry_value(loop, counted->read->variable);
    match_step(counted);
    return true;
}

static bool evaluate(const Node *value, const Node *read, uint64_t counter, int depth, Node *result)
{
    Node constants[3], *operands[3] = {&constants[0], &constants[1], &constants[2]};
    *result = (Node){.op = OP_CONSTANT, .type = value->type, .bits = value == read ? counter : value->bits};
    if (value == read || value->op == OP_CONSTANT)
        return true;
    if (depth > 5 || !has_trait(value, PURE) || value->operand_count > 3)
        return false;
    for (int i = 0; i < value->operand_count; i++)
        if (!evaluate(value->operands[i], read, counter, depth + 1, operands[i]))
            return false;
    if (!fold_constants(value->op, value->type, value->operand_count, operands, &result->bits))
        return false;
    result->bits = wrap_bits(value->type, result->bits);
    return true;
}

int constant_trips(const CountedLoop *counted, int most)
{
    if (!counted->start || counted->start->op != OP_CONSTANT)
        return -1;
    uint64_t counter = counted->start->bits;
    for (int trips = 0; trips <= most; trips++) {
        Node result;
        if (!evaluate(counted->exit->operands[0], counted->read, counter, 0, &result))
            return -1;
        if (result.bits)
            return trips;
        if (!evaluate(counted->update->operands[0], counted->read, counter, 0, &result))
            return -1;
        counter = result.bits;
    }
    return -1;
}

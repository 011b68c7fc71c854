/* Applies the rules of algebra.c, shares equal values, and reuses what a variable or memory is known to hold.
 *
 * Needs:  nothing.
 * Leaves: a GET only where the variable's value depends on the path taken; unused nodes, for dead_code.c.
 */
#include "analysis/memory.h"
#include "passes/algebra.h"
#include "passes/passes.h"

enum { REMEMBERED_ACCESSES = 48 };

typedef struct Entry Entry;
struct Entry {
    Node *node;
    Entry *next;
};

typedef struct Change {
    int variable;
    Node *old_value;
} Change;

typedef struct Simplifier {
    Work *work;
    Memory memory;
    Entry **buckets;
    size_t bucket_count;
    Node **held; /* by variable id: its value, where known */
    LIST(Change) changes;
    Node *accesses[REMEMBERED_ACCESSES]; /* loads and stores whose value is still in memory */
    int next_access;
    bool changed;
} Simplifier;

static bool is_visible(const Node *node)
{
    return node->parent ? node->parent->is_open : !node->replacement;
}

static bool same_node(const Node *a, const Node *b)
{
    if (a->op != b->op || a->type != b->type || a->bits != b->bits || a->index != b->index ||
        a->operand_count != b->operand_count || a->never_overflows != b->never_overflows ||
        !same_width(a->width, b->width))
        return false;
    for (int i = 0; i < a->operand_count; i++)
        if (a->operands[i] != b->operands[i])
            return false;
    return true;
}

/* An equal value that is visible here; else `node`, which is remembered. */
static Node *first_equal(Simplifier *simplifier, Node *node)
{
    uint64_t hash = node->op + 64 * node->type + node->bits * 0x9E3779B97F4A7C15U;
    for (int i = 0; i < node->operand_count; i++)
        hash = (hash + (uint64_t)node->operands[i]->id) * 0x9E3779B97F4A7C15U;
    Entry **link = &simplifier->buckets[(hash ^ hash >> 32) % simplifier->bucket_count];
    while (*link) {
        if (!is_visible((*link)->node))
            *link = (*link)->next;
        else if (same_node((*link)->node, node))
            return (*link)->node;
        else
            link = &(*link)->next;
    }
    *link = NEW(simplifier->work->scratch, Entry);
    (*link)->node = node;
    return node;
}

static void hold(Simplifier *simplifier, const Variable *variable, Node *value)
{
    APPEND(simplifier->work->scratch, simplifier->changes, (Change){variable->id, simplifier->held[variable->id]});
    simplifier->held[variable->id] = value;
}

static void undo_changes(Simplifier *simplifier, int count)
{
    while (simplifier->changes.count > count) {
        Change change = simplifier->changes.items[--simplifier->changes.count];
        simplifier->held[change.variable] = change.old_value;
    }
}

static void forget_assigned(Simplifier *simplifier, const Block *block)
{
    FOR_EACH_NESTED (node, block)
        if (assigns_variable(node) && simplifier->held[node->variable->id])
            hold(simplifier, node->variable, NULL);
}

static void forget_overwritten(Simplifier *simplifier, Node *write)
{
    if (!has_trait(write, READS | WRITES))
        return;
    resolve_operands(write);
    if (!writes_memory(write) && !synchronises(simplifier->work->function, write))
        return;
    for (int i = 0; i < REMEMBERED_ACCESSES; i++) {
        const Node *access = simplifier->accesses[i];
        if (access && (!access->parent->is_open || may_conflict(&simplifier->memory, access, write)))
            simplifier->accesses[i] = NULL;
    }
}

static void remember_access(Simplifier *simplifier, Node *access)
{
    if (!access->is_volatile)
        simplifier->accesses[simplifier->next_access++ % REMEMBERED_ACCESSES] = access;
}

static Node *value_in_memory(Simplifier *simplifier, Node *load)
{
    forget_overwritten(simplifier, load);
    for (int i = 0; i < REMEMBERED_ACCESSES && !load->is_volatile; i++) {
        Node *access = simplifier->accesses[i];
        if (access && access->parent->is_open && access->operands[0] == load->operands[0] &&
            accessed_type(access) == load->type)
            return access->op == OP_STORE ? access->operands[1] : access;
    }
    remember_access(simplifier, load);
    return load;
}

static void simplify_block(Simplifier *simplifier, Block *block);

static void simplify_nested(Simplifier *simplifier, Node *node)
{
    if (repeats(node)) {
        forget_assigned(simplifier, node->body);
        FOR_EACH_NESTED (inner, node->body)
            forget_overwritten(simplifier, inner);
    }
    int mark = simplifier->changes.count;
    simplify_block(simplifier, node->body);
    undo_changes(simplifier, mark);
    if (node->op == OP_IF) {
        simplify_block(simplifier, node->otherwise);
        undo_changes(simplifier, mark);
        if (!ends_in_break(node->otherwise))
            forget_assigned(simplifier, node->otherwise);
    }
    if (node->op != OP_IF || !ends_in_break(node->body))
        forget_assigned(simplifier, node->body);
}

/* What should stand for `node`: itself, if nothing better. */
static Node *best_value(Simplifier *simplifier, Node *node)
{
    if (node->op == OP_GET) {
        Node *held = simplifier->held[node->variable->id];
        if (held && !node->variable->is_shared)
            return held;
        hold(simplifier, node->variable, node);
        return node;
    }
    Builder builder = builder_before(simplifier->work->arena, simplifier->work->function, node);
    Node *rewritten = rewrite_node(&builder, node, simplifier->work->compilation->relaxed_math);
    if (rewritten)
        return rewritten;
    if (node->op == OP_LOAD)
        return value_in_memory(simplifier, node);
    return has_trait(node, PURE) || is_pure(node) ? first_equal(simplifier, node) : node;
}

static void simplify_statement(Simplifier *simplifier, Node *node)
{
    if (node->body) {
        simplify_nested(simplifier, node);
    } else if (node->op == OP_SET && simplifier->held[node->variable->id] == node->operands[0]) {
        remove_node(node);
    } else if (assigns_variable(node)) {
        if (node->op == OP_SET && !is_vector(node) && !node->variable->is_library)
            inherit_name(node->operands[0], node->variable->name);
        hold(simplifier, node->variable, node->op == OP_SET ? node->operands[0] : NULL);
    } else if (writes_memory(node)) {
        forget_overwritten(simplifier, node);
        if (node->op == OP_STORE)
            remember_access(simplifier, node);
    }
}

static void simplify_block(Simplifier *simplifier, Block *block)
{
    block->is_open = true;
    for (Node *node = block->first; node;) {
        Node *previous = node->previous, *next = node->next;
        resolve_operands(node);
        for (int i = 0; i < node->operand_count; i++)
            if (node->operands[i]->op == OP_CONSTANT)
                node->operands[i] = first_equal(simplifier, node->operands[i]);
        if (node->op == OP_IF && node->operands[0]->op == OP_CONSTANT) {
            move_nodes((node->operands[0]->bits ? node->body : node->otherwise)->first, NULL, block, node);
            remove_node(node);
        } else if (node->type == VOID || writes_memory(node)) {
            simplify_statement(simplifier, node);
            node = next;
            continue;
        } else {
            Node *value = best_value(simplifier, node);
            if (value == node) {
                node = next;
                continue;
            }
            replace_node(node, value);
        }
        /* What took the node's place may simplify further. */
        simplifier->changed = true;
        node = previous ? previous->next : block->first;
    }
    block->is_open = false;
}

bool simplify_values(Work *work)
{
    Simplifier simplifier = {.work = work, .bucket_count = 2 * (size_t)count_nodes(&work->function->body) + 61};
    simplifier.memory = analyse_memory(work->scratch, work->function);
    simplifier.buckets = NEW_ARRAY(work->scratch, Entry *, simplifier.bucket_count);
    simplifier.held = NEW_ARRAY(work->scratch, Node *, work->function->variables.count);
    simplify_block(&simplifier, &work->function->body);
    return simplifier.changed;
}

/* Carries values and variables from one region to the next.
 *
 * What follows from ids is computed again. What is uniform has one copy for the group. The rest is stored in an array
 * with an element for each work-item.
 */
#include "passes/regions.h"

#include "analysis/cost.h"

enum { MOST_RECOMPUTED = 24 };

Variable *add_cut_variable(Cut *cut, const char *name, Scalar type, bool is_uniform)
{
    APPEND(cut->work->scratch, cut->is_uniform, is_uniform);
    return add_variable(cut->work->arena, cut->work->function, name, type);
}

Node *build_item_slot(Builder *builder)
{
    int order[3];
    order_dimensions(builder->function, order);
    Node *slot = NULL;
    for (int i = 0; i < 3; i++) {
        if (!(builder->function->swept >> order[i] & 1))
            continue;
        Node *id = build_convert(builder, I64, build_query(builder, QUERY_LOCAL_ID, order[i]));
        Node *size = build_convert(builder, I64, build_query(builder, QUERY_LOCAL_SIZE, order[i]));
        slot = slot ? build_exact(builder, OP_ADD, build_exact(builder, OP_MUL, slot, size), id) : id;
    }
    if (slot)
        slot->name = "item";
    return slot;
}

typedef struct ValueCarrier {
    Cut *cut;
    Variable **carriers; /* by node id */
} ValueCarrier;

static bool is_recomputable(const Cut *cut, const Node *value, int *visits)
{
    if (!region_of(value))
        return true;
    if (++*visits > MOST_RECOMPUTED || !has_trait(value, PURE) || value->op == OP_RESULT)
        return false;
    if (is_costly(value) && (is_float(value->type) || value->op == OP_CALL_MATH ||
                             !varies(&cut->divergence, value))) /* `id % n` keeps its stride */
        return false;
    for (int i = 0; i < value->operand_count; i++)
        if (varies(&cut->divergence, value->operands[i]) && !is_recomputable(cut, value->operands[i], visits))
            return false;
    return true;
}

static Node *make_available(ValueCarrier *carrier, Builder *builder, Node *value, int *budget)
{
    Cut *cut = carrier->cut;
    int visits = 0;
    if (!region_of(value))
        return value;
    if (--*budget > 0 && is_recomputable(cut, value, &visits)) {
        Node *operands[3];
        for (int i = 0; i < value->operand_count; i++)
            operands[i] = make_available(carrier, builder, value->operands[i], budget);
        return build_like(builder, value, operands);
    }
    Variable **variable = &carrier->carriers[value->id];
    if (!*variable) {
        const char *name = value->op == OP_GET ? value->variable->name : value->name;
        *variable = add_cut_variable(cut, name, value->type, !varies(&cut->divergence, value));
        Builder after = {builder->arena, builder->function, value->parent, value->next, value->location};
        build_set(&after, *variable, value);
    }
    return build_get(builder, *variable);
}

void carry_values(Cut *cut)
{
    Work *work = cut->work;
    ValueCarrier carrier = {cut, NEW_ARRAY(work->scratch, Variable *, cut->known_nodes)};
    NodeList users = {0};
    FOR_EACH_NESTED (node, &work->function->body)
        APPEND(work->scratch, users, node);
    for (int i = 0; i < users.count; i++) { /* no variable can hold all the results of a call */
        Node *result = users.items[i];
        if (result->op == OP_RESULT && region_of(result) != region_of(result->operands[0])) {
            remove_node(result);
            insert_node(result->operands[0]->parent, result->operands[0]->next, result);
        }
    }
    /* Backwards, so that a value still has its original operands when a later user recomputes it. */
    for (int i = users.count - 1; i >= 0; i--) {
        Node *user = users.items[i];
        Builder builder = builder_before(work->arena, work->function, user);
        for (int j = 0; j < user->operand_count; j++) {
            int budget = 3 * MOST_RECOMPUTED;
            if (region_of(user->operands[j]) != region_of(user))
                user->operands[j] = make_available(&carrier, &builder, user->operands[j], &budget);
        }
    }
}

typedef struct Crossing {
    const Node *seen_in; /* the region that named it last */
    bool is_widespread;  /* named in two regions, outside them, or in one that repeats */
    Object *array;       /* of a varying variable */
    Variable *own;       /* in the current region */
    Node *first_set;     /* there */
} Crossing;

typedef struct VariableCarrier {
    Cut *cut;
    Liveness liveness;
    Crossing *crossings; /* by variable id */
    bool is_uniform;     /* of the variables that it carries */
} VariableCarrier;

static Scalar stored_type(const Variable *variable)
{
    return variable->type == BOOL ? I32 : variable->type;
}

static Node *element_of(VariableCarrier *carrier, Builder *builder, const Variable *variable)
{
    Work *work = carrier->cut->work;
    Crossing *crossing = &carrier->crossings[variable->id];
    int bytes = scalar_bytes(stored_type(variable));
    if (!crossing->array) {
        Type *type = NEW(work->arena, Type);
        *type = (Type){.kind = TYPE_SCALAR, .scalar = stored_type(variable), .bytes = bytes, .alignment = bytes};
        const char *name = arena_format(work->arena, "%s_of", variable->name ? variable->name : "value");
        crossing->array = add_object(work->module, work->function, name, type, SPACE_PRIVATE);
        crossing->array->storage = STORAGE_ITEM;
    }
    return build_offset(builder, build_address(builder, crossing->array), build_item_slot(builder), bytes);
}

/* If the region ends in a guard that holds every assignment, the store goes there too, and the guard can be a bound. */
static Block *place_of_store(Node *region, const Crossing *crossing)
{
    Block *block = region->body;
    for (Node *guard = block->last; guard && guard->op == OP_IF && !guard->otherwise->first; guard = block->last) {
        if (!is_inside(crossing->first_set, guard))
            break;
        block = guard->body;
    }
    return block;
}

static void carry_varying(VariableCarrier *carrier, Node *region, const Variable *variable, Block *store_block)
{
    Work *work = carrier->cut->work;
    Variable *own = carrier->crossings[variable->id].own;
    Builder builder = builder_before(work->arena, work->function, region->body->first);
    Node *stored = build_load(&builder, stored_type(variable), element_of(carrier, &builder, variable), SPACE_PRIVATE);
    stored->name = variable->name;
    build_set(&builder, own, build_convert(&builder, variable->type, stored));
    if (!store_block)
        return;
    builder = builder_inside(&builder, store_block);
    Node *value = build_convert(&builder, stored_type(variable), build_get(&builder, own));
    build_store(&builder, element_of(carrier, &builder, variable), value, SPACE_PRIVATE);
}

/* A variable is uniform only among the work-items that will read it, so the others must not hand on what they hold. */
static void hand_on_at_exits(VariableCarrier *carrier, Node *region, const Variable *variable, Variable *next)
{
    Work *work = carrier->cut->work;
    Variable *own = carrier->crossings[variable->id].own;
    FOR_EACH_NESTED (node, region->body) {
        if (node->op == OP_BREAK && !is_inside(node->target, region) &&
            is_live(carrier->liveness.after[node->target->id], variable)) {
            Builder builder = builder_before(work->arena, work->function, node);
            build_set(&builder, next, build_get(&builder, own));
        }
    }
    if (!ends_in_break(region->body) && is_live(carrier->liveness.after[region->id], variable)) {
        Builder builder = {work->arena, work->function, region->body, NULL, region->body->last->location};
        build_set(&builder, next, build_get(&builder, own));
    }
}

/* Every gang must start from the old value, so the new one waits in a second variable until the region ends. */
static void carry_uniform(VariableCarrier *carrier, Node *region, Variable *variable)
{
    Work *work = carrier->cut->work;
    Variable *own = carrier->crossings[variable->id].own;
    const char *name = arena_format(work->arena, "next_%s", variable->name ? variable->name : "value");
    Variable *next = add_cut_variable(carrier->cut, name, variable->type, true);
    next->is_shared = true;
    Builder builder = builder_before(work->arena, work->function, region);
    build_set(&builder, next, build_get(&builder, variable));
    builder.before = region->next;
    build_set(&builder, variable, build_get(&builder, next));
    builder = builder_before(work->arena, work->function, region->body->first);
    build_set(&builder, own, build_get(&builder, variable));
    hand_on_at_exits(carrier, region, variable, next);
}

static bool is_carried(const VariableCarrier *carrier, const Node *node)
{
    const Variable *variable = names_variable(node) ? node->variable : NULL;
    return variable && !variable->is_shared && carrier->crossings[variable->id].is_widespread &&
           carrier->cut->is_uniform.items[variable->id] == carrier->is_uniform;
}

static void carry_through(VariableCarrier *carrier, Node *region)
{
    Work *work = carrier->cut->work;
    LIST(Variable *) named = {0};
    FOR_EACH_NESTED (node, region->body) {
        /* A uniform variable that the region only reads can stay the group's. */
        if (!is_carried(carrier, node) || (carrier->is_uniform && node->op != OP_SET))
            continue;
        Crossing *crossing = &carrier->crossings[node->variable->id];
        if (!crossing->own) {
            crossing->own =
                add_cut_variable(carrier->cut, node->variable->name, node->variable->type, carrier->is_uniform);
            APPEND(work->scratch, named, node->variable);
        }
        if (node->op == OP_SET && !crossing->first_set)
            crossing->first_set = node;
    }
    FOR_EACH_NESTED (node, region->body)
        if (is_carried(carrier, node) && carrier->crossings[node->variable->id].own)
            node->variable = carrier->crossings[node->variable->id].own;
    for (int i = 0; i < named.count; i++) {
        Variable *variable = named.items[i];
        Crossing *crossing = &carrier->crossings[variable->id];
        bool is_kept = crossing->first_set && is_live(carrier->liveness.after[region->id], variable);
        if (carrier->is_uniform)
            carry_uniform(carrier, region, variable);
        else
            carry_varying(carrier, region, variable, is_kept ? place_of_store(region, crossing) : NULL);
        crossing->own = NULL;
        crossing->first_set = NULL;
    }
}

static void carry_variables(Cut *cut, bool is_uniform)
{
    Function *function = cut->work->function;
    VariableCarrier carrier = {cut, find_liveness(cut->work->scratch, function),
                               NEW_ARRAY(cut->work->scratch, Crossing, function->variables.count), is_uniform};
    FOR_EACH_NESTED (node, &function->body) {
        if (!names_variable(node))
            continue;
        Crossing *crossing = &carrier.crossings[node->variable->id];
        const Node *region = region_of(node);
        crossing->is_widespread |=
            !region || (crossing->seen_in && crossing->seen_in != region) ||
            (is_live(carrier.liveness.at_body[region->id], node->variable) && is_in_loop(region));
        crossing->seen_in = region;
    }
    for (int i = 0; i < cut->regions.count; i++)
        carry_through(&carrier, cut->regions.items[i]);
}

void carry_uniform_variables(Cut *cut)
{
    carry_variables(cut, true);
}

void carry_varying_variables(Cut *cut)
{
    carry_variables(cut, false);
}

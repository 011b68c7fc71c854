#include "analysis/packs.h"

#include "ir/edit.h"

enum { LONGEST_PACK = 16, FARTHEST_NODE = 2000 };

typedef struct Pack Pack;
struct Pack {
    int length;
    Node *members[LONGEST_PACK];
    Pack *joined; /* towards the one that stands for all that are connected with it */
    bool is_broken;
};

/* What the walk over the function notes of a node. */
typedef struct Site {
    int stretch; /* nodes of one stretch run together, with no branch or jump between them */
    int order;
    int earlier_sets; /* of a GET's or SET's variable */
    bool is_masked;
    Pack *pack;
} Site;

typedef struct Packer {
    Arena *arena;
    const Memory *memory;
    const Strides *strides;
    Site *sites;           /* by node id */
    NodeList *assignments; /* by variable id, like the next two */
    Pack **variable_packs;
    int *variable_positions;
    LIST(Pack *) packs;
    int stretch, order;
} Packer;

static void survey(Packer *packer, const Block *block, bool is_masked)
{
    FOR_EACH_NODE (node, block) {
        NodeList *sets = names_variable(node) ? &packer->assignments[node->variable->id] : NULL;
        packer->sites[node->id] = (Site){packer->stretch, packer->order++, sets ? sets->count : 0, is_masked, NULL};
        if (node->op == OP_SET)
            APPEND(packer->arena, *sets, node);
        for (int side = 0; side < 2 && node->body; side++) {
            packer->stretch++;
            if (!side || node->otherwise)
                survey(packer, side ? node->otherwise : node->body,
                       is_masked || (node->op != OP_REGION && stride_of(packer->strides, node).pattern != UNIFORM));
        }
        packer->stretch += node->body || node->op == OP_BREAK || node->op == OP_BARRIER;
    }
}

static Pack *root_pack(Pack *pack)
{
    while (pack->joined)
        pack = pack->joined = pack->joined->joined ? pack->joined->joined : pack->joined;
    return pack;
}

static void join(Pack *a, Pack *b)
{
    a = root_pack(a);
    b = root_pack(b);
    if (a != b) {
        b->joined = a;
        a->is_broken |= b->is_broken;
    }
}

static void break_pack(Pack *pack)
{
    root_pack(pack)->is_broken = true;
}

static bool is_same_operation(const Node *a, const Node *b)
{
    return a->op == b->op && a->type == b->type && a->operand_count == b->operand_count &&
           (names_variable(a) || a->bits == b->bits) && !b->is_volatile;
}

/* The pack with just these members, which is new unless one of them has a pack; NULL if they cannot be one. */
static Pack *pack_of(Packer *packer, Node *const *members, int length)
{
    for (int i = 0; i < length; i++)
        if (!members[i]->parent)
            return NULL;
    const Site *first = &packer->sites[members[0]->id];
    for (int i = 0; i < length; i++) {
        const Site *site = &packer->sites[members[i]->id];
        if (site->pack != first->pack || site->stretch != first->stretch || site->is_masked ||
            !is_same_operation(members[0], members[i]) ||
            (site->pack && (site->pack->length != length || site->pack->members[i] != members[i])))
            return NULL;
        for (int k = 0; k < i; k++)
            if (members[k] == members[i])
                return NULL;
    }
    if (first->pack)
        return first->pack;
    Pack *pack = NEW(packer->arena, Pack);
    pack->length = length;
    for (int i = 0; i < length; i++)
        packer->sites[(pack->members[i] = members[i])->id].pack = pack;
    APPEND(packer->arena, packer->packs, pack);
    return pack;
}

static void require_pack(Packer *packer, Pack *user, Node *const *members)
{
    Pack *pack = pack_of(packer, members, user->length);
    if (pack)
        join(user, pack);
    else
        break_pack(user);
}

static void follow_operand(Packer *packer, Pack *pack, int index)
{
    Node *operands[LONGEST_PACK] = {0}, *first = pack->members[0]->operands[index];
    bool is_shared = stride_of(packer->strides, first).pattern == UNIFORM;
    for (int i = 0; i < pack->length; i++) {
        operands[i] = pack->members[i]->operands[index];
        is_shared &= operands[i] == first || (first->op == OP_CONSTANT && is_same_operation(first, operands[i]));
    }
    if (!is_shared)
        require_pack(packer, pack, operands);
}

/* The elements that each work-item's stretch holds, if those of a gang surely lie end to end; else zero. */
static int stretch_length(const Packer *packer, const Node *access)
{
    const Function *function = packer->memory->function;
    Stride stride = stride_of(packer->strides, access->operands[0]);
    int bytes = scalar_bytes(accessed_type(access));
    if (stride.pattern != LINEAR || stride.is_symbolic || stride.step % bytes || stride.step < 2L * bytes ||
        stride.step > (int64_t)LONGEST_PACK * bytes || accessed_type(access) == POINTER ||
        is_stack_address(root_of(access->operands[0])))
        return 0;
    const Node *offset = offset_by_lane(packer->strides, access->operands[0]);
    bool is_sure =
        !stride.is_guarded || (offset->op == OP_OFFSET && cannot_wrap(packer->strides, function, access, offset) &&
                               !stride_of(packer->strides, offset->operands[1]).is_guarded);
    return is_sure ? (int)(stride.step / bytes) : 0;
}

/* Each member will touch the others' elements, so nothing that could meet them may come between. */
static bool is_undisturbed(const Packer *packer, const Pack *pack)
{
    const Node *first = pack->members[0];
    for (int i = 1; i < pack->length; i++)
        first = packer->sites[pack->members[i]->id].order < packer->sites[first->id].order ? pack->members[i] : first;
    int met = 0, distance = 0;
    for (const Node *node = first; met < pack->length; node = node->next) {
        bool is_member = packer->sites[node->id].pack == pack;
        bool clashes = is_access(node) && (node->op == OP_STORE || first->op == OP_STORE) &&
                       may_alias(packer->memory, first, node);
        if (distance++ > FARTHEST_NODE ||
            (!is_member && (clashes || synchronises(packer->memory->function, node) ||
                            (!is_access(node) && has_trait(node, READS | WRITES) && !is_pure(node)))))
            return false;
        met += is_member;
    }
    return true;
}

static bool fills_stretch(const Packer *packer, const Pack *pack)
{
    const Function *function = packer->memory->function;
    Index start = access_index(function, pack->members[0]);
    for (int i = 0; i < pack->length; i++) {
        const Node *member = pack->members[i];
        Index address = access_index(function, member);
        if (stretch_length(packer, member) != pack->length || !same_terms(&start, &address) ||
            address.constant - start.constant != (int64_t)i * scalar_bytes(accessed_type(member)))
            return false;
    }
    return is_undisturbed(packer, pack);
}

/* The variables must be assigned side by side wherever they are. */
static void follow_variables(Packer *packer, Pack *pack)
{
    int first = pack->members[0]->variable->id, sets = packer->assignments[first].count;
    Pack *known = packer->variable_packs[first];
    for (int i = 0; i < pack->length; i++) {
        const Variable *variable = pack->members[i]->variable;
        int id = variable->id;
        if (packer->variable_packs[id] != known ||
            (known && (known->length != pack->length || packer->variable_positions[id] != i)) ||
            packer->assignments[id].count != sets || variable->is_shared ||
            packer->strides->of_variable[id].pattern != VARYING ||
            packer->sites[pack->members[i]->id].earlier_sets != packer->sites[pack->members[0]->id].earlier_sets) {
            break_pack(pack);
            return;
        }
        packer->variable_packs[id] = known ? known : pack;
        packer->variable_positions[id] = i;
    }
    if (known)
        join(known, pack);
    for (int k = 0; k < sets && !known; k++) {
        Node *members[LONGEST_PACK] = {0};
        for (int i = 0; i < pack->length; i++)
            members[i] = packer->assignments[pack->members[i]->variable->id].items[k];
        require_pack(packer, pack, members);
    }
}

static bool is_lanewise(const Packer *packer, const Pack *pack)
{
    const Node *node = pack->members[0];
    for (int i = 0; i < pack->length; i++)
        if (stride_of(packer->strides, pack->members[i]).pattern != VARYING)
            return false;
    if (node->op == OP_CALL || node->op == OP_RESULT)
        return node->op == OP_CALL && is_pure(node) && !node->callee->needs_mask;
    return has_trait(node, PURE) && node->operand_count > 0 && node->type != POINTER && node->op != OP_CALL_MATH;
}

static void follow(Packer *packer, Pack *pack)
{
    const Node *node = pack->members[0];
    if (names_variable(node))
        follow_variables(packer, pack);
    else if (!(is_access(node) ? fills_stretch(packer, pack) : is_lanewise(packer, pack)))
        break_pack(pack);
    for (int i = is_access(node); i < node->operand_count && !root_pack(pack)->is_broken; i++)
        follow_operand(packer, pack, i);
}

/* From the store that comes first, which need not be the lowest. */
static void start_at_store(Packer *packer, Node *first, int length)
{
    const Function *function = packer->memory->function;
    Node *found[2 * LONGEST_PACK] = {0};
    Index start = access_index(function, first);
    int bytes = scalar_bytes(accessed_type(first)), lowest = LONGEST_PACK, count = 0, distance = 0;
    for (Node *node = first; node && !node->body && count < length && distance++ < FARTHEST_NODE; node = node->next) {
        Index address = node->op == OP_STORE ? access_index(function, node) : (Index){0};
        int64_t place = LONGEST_PACK + (address.constant - start.constant) / bytes;
        if (node->op != OP_STORE || !same_terms(&start, &address) || place <= LONGEST_PACK - length ||
            place >= LONGEST_PACK + length || found[place])
            continue;
        found[place] = node;
        lowest = place < lowest ? (int)place : lowest;
        count++;
    }
    for (int i = 0; i < length; i++)
        if (!found[lowest + i])
            return;
    pack_of(packer, &found[lowest], length);
}

/* What uses a member on its own would find other work-items' values in it. */
static void check_users(Packer *packer, const Node *node)
{
    Pack *own = packer->sites[node->id].pack,
         *variables = names_variable(node) ? packer->variable_packs[node->variable->id] : NULL;
    if (variables && own)
        join(variables, own);
    else if (variables)
        break_pack(variables);
    for (int i = 0; i < node->operand_count; i++) {
        Pack *used = node->operands[i]->parent ? packer->sites[node->operands[i]->id].pack : NULL;
        if (used && own && (i > 0 || !is_access(node)))
            join(own, used);
        else if (used)
            break_pack(used);
    }
}

PackPlace *find_packs(Arena *arena, const Memory *memory, const Strides *strides)
{
    const Function *function = memory->function;
    PackPlace *places = NEW_ARRAY(arena, PackPlace, function->node_count);
    Packer packer = {.arena = arena,
                     .memory = memory,
                     .strides = strides,
                     .sites = NEW_ARRAY(arena, Site, function->node_count),
                     .assignments = NEW_ARRAY(arena, NodeList, function->variables.count),
                     .variable_packs = NEW_ARRAY(arena, Pack *, function->variables.count),
                     .variable_positions = NEW_ARRAY(arena, int, function->variables.count)};
    survey(&packer, &function->body, false);
    FOR_EACH_NESTED (node, &function->body)
        if (node->op == OP_STORE && !packer.sites[node->id].pack && stretch_length(&packer, node))
            start_at_store(&packer, node, stretch_length(&packer, node));
    for (int i = 0; i < packer.packs.count; i++)
        follow(&packer, packer.packs.items[i]);
    FOR_EACH_NESTED (node, &function->body)
        check_users(&packer, node);
    for (int i = 0; i < packer.packs.count; i++) {
        Pack *pack = packer.packs.items[i];
        for (int k = 0; k < pack->length && is_access(pack->members[0]) && !root_pack(pack)->is_broken; k++)
            places[pack->members[k]->id] = (PackPlace){pack->length, k};
    }
    return places;
}

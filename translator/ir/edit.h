/* Copying, replacing and questioning nodes. */
#ifndef OCL2C_IR_EDIT_H
#define OCL2C_IR_EDIT_H

#include "ir/build.h"

/* Names a computed value, unless it has a name. */
void inherit_name(Node *value, const char *name);
/* Removes `node`. Its users see `value` once their operands are resolved. */
void replace_node(Node *node, Node *value);
/* For a parameter, which stays. */
void replace_uses(Function *function, const Node *parameter, Node *value);
void resolve_operands(Node *node);
void resolve_function(Function *function);

/* One node with other operands and, if it nests, empty blocks. */
Node *build_like(Builder *builder, const Node *node, Node *const *operands);

/* Copies nodes. An operand or target whose `copy` is set gives way to that copy; each copied node gets its own. */
typedef struct Copier {
    Builder builder;
    Variable **variables; /* by the source's ids, when copying from another function; else NULL */
    Object **objects;
} Copier;

/* Gives the builder's function its own twins of the variables and objects of `source`. */
Copier copier_from(Module *module, Builder builder, const Function *source);
void copy_nodes(Copier *copier, Node *first, const Node *end);
void forget_copies(Node *first, const Node *end);
Function *copy_function(Module *module, Function *source);
/* Computes anew the part of an expression that stands inside `construct`. */
Node *recompute(Builder *builder, Node *value, const Node *construct);

int count_nodes(const Block *block);
bool contains_op(const Block *block, Op op);
/* The first node, at any depth, that may wait for another work-item; or NULL. */
const Node *first_wait(const Block *block);
/* Whether it waits, or some node in it does. */
bool holds_wait(const Node *node);
/* Whether a function has an id, a barrier or local memory, which only a kernel can give a meaning. */
bool needs_kernel(const Function *function);
bool ends_in_break(const Block *block);
/* The target, if `node` is `if (condition) break;` and nothing more. */
Node *exit_target(const Node *node);
/* The nearest LOOP, REGION, IF or BLOCK around `node`, or NULL. */
Node *owner_of(const Node *node);
/* The REGION around `node`, or NULL. */
Node *region_of(const Node *node);
bool is_in_loop(const Node *node);
/* A kernel's dimensions as its loops over work-items nest, outermost first. Lanes run along the last. */
void order_dimensions(const Function *kernel, int order[3]);
/* The dimension along which `node` counts work-items, or -1 if it is no id. */
int id_dimension(const Node *node);
/* Whether it has a value only for a given work-item, and so only inside a region: an id or a private address. */
bool belongs_to_item(const Node *node);
/* Whether its value depends on its operands alone. What belongs to a work-item does not, and a call may. */
bool is_pure(const Node *node);
/* Whether it is pure and safe to run for a work-item that would skip it. */
bool can_speculate(const Node *node);
/* The comparison that holds when this one doesn't; zero where NaN leaves none. */
Op opposite_comparison(const Node *comparison);
bool writes_memory(const Node *node);
/* Whether it must run even if nothing uses its value, variables and control aside. */
bool has_effect(const Node *node);

static inline bool is_vector(const Node *node)
{
    return node->width.lane_bytes != 0;
}

static inline bool same_width(Width a, Width b)
{
    return a.lane_bytes == b.lane_bytes && a.most_lanes == b.most_lanes;
}

static inline bool has_several_results(const Node *node)
{
    return node->op == OP_CALL && node->callee->results.count > 1;
}

static inline bool has_vector_form(const Function *helper)
{
    return helper->is_pure || (helper->may_run_in_lanes && !helper->waits);
}

static inline bool is_access(const Node *node)
{
    return node->op == OP_LOAD || node->op == OP_STORE;
}

static inline Scalar accessed_type(const Node *access)
{
    return access->op == OP_STORE ? access->operands[1]->type : access->type;
}

/* The address of a private object that storage.c has not moved to scratch memory. */
static inline bool is_stack_address(const Node *node)
{
    return node->op == OP_ADDRESS && node->object->space == SPACE_PRIVATE && node->object->storage == STORAGE_STACK;
}

static inline bool assigns_variable(const Node *node)
{
    return node->op == OP_SET || node->op == OP_SET_LANE;
}

static inline bool names_variable(const Node *node)
{
    return node->op == OP_GET || assigns_variable(node);
}

static inline bool repeats(const Node *node)
{
    return node->op == OP_LOOP || node->op == OP_REGION;
}

#endif

#include "analysis/sum.h"

#include "analysis/range.h"
#include "ir/edit.h"

#include <ocl2c/kernel.h>

/* Shared values would make an unbounded walk exponential. */
enum { MOST_DEPTH = 7 };

static bool is_modest(__int128 number)
{
    return number > -(INT64_C(1) << 40) && number < INT64_C(1) << 40;
}

static void add_term(Sum *sum, Node *value, int64_t factor)
{
    for (int i = 0; i < sum->count; i++) {
        if (sum->terms[i].value != value)
            continue;
        sum->terms[i].factor += factor;
        if (sum->terms[i].factor == 0)
            sum->terms[i] = sum->terms[--sum->count];
        return;
    }
    if (sum->count == MOST_TERMS)
        sum->is_valid = false;
    else if (factor)
        sum->terms[sum->count++] = (Term){value, factor};
}

static bool comes_apart(const Function *function, const Sum *sum, Node *value)
{
    bool by_constant = value->operand_count == 2 && value->operands[1]->op == OP_CONSTANT;
    bool is_linear = value->op == OP_ADD || value->op == OP_SUB || value->op == OP_NEG ||
                     (value->op == OP_MUL && by_constant) ||
                     (value->op == OP_SHL && by_constant && value->operands[1]->bits < 31 &&
                      (int)value->operands[1]->bits < scalar_bits(value->type)) ||
                     (value->op == OP_CONVERT && is_integer(value->operands[0]->type));
    /* Addresses wrap just as 64-bit integers do. */
    int wraps_alike = sum->is_modular ? 4 : 8;
    return is_linear && ((sum->root && scalar_bytes(value->type) >= wraps_alike) || is_exact(function, value));
}

static void add_scaled(const Function *function, Sum *sum, Node *value, __int128 factor, int depth)
{
    resolve_operands(value);
    if (!is_modest(factor)) {
        sum->is_valid = false;
    } else if (value->op == OP_CONSTANT) {
        __int128 constant = sum->constant + factor * (int64_t)value->bits;
        sum->is_valid &= is_modest(constant) && (sum->root || value->type != U64 || (int64_t)value->bits >= 0);
        sum->constant = sum->is_valid ? (int64_t)constant : 0;
    } else if (depth == MOST_DEPTH || !comes_apart(function, sum, value)) {
        add_term(sum, value, (int64_t)factor);
    } else if (value->op == OP_MUL || value->op == OP_SHL) {
        int64_t by = (int64_t)value->operands[1]->bits;
        add_scaled(function, sum, value->operands[0], factor * (value->op == OP_MUL ? by : INT64_C(1) << by),
                   depth + 1);
    } else {
        add_scaled(function, sum, value->operands[0], value->op == OP_NEG ? -factor : factor, depth + 1);
        if (value->operand_count == 2)
            add_scaled(function, sum, value->operands[1], value->op == OP_SUB ? -factor : factor, depth + 1);
    }
}

void add_to_sum(const Function *function, Sum *sum, Node *value, int64_t factor)
{
    add_scaled(function, sum, value, factor, 0);
}

Sum sum_of_integer(const Function *function, Node *value)
{
    Sum sum = {.is_valid = true};
    add_to_sum(function, &sum, value, 1);
    return sum;
}

Node *root_of(Node *pointer)
{
    for (; pointer->op == OP_OFFSET; pointer = pointer->operands[0])
        resolve_operands(pointer);
    return pointer;
}

Object *private_object(Node *value)
{
    const Node *root = root_of(value);
    return root->op == OP_ADDRESS && root->object->space == SPACE_PRIVATE ? root->object : NULL;
}

static Sum sum_of_offsets(const Function *function, Node *pointer, bool is_modular)
{
    Sum sum = {.root = root_of(pointer), .is_modular = is_modular, .is_valid = true};
    for (; pointer->op == OP_OFFSET && sum.is_valid; pointer = pointer->operands[0])
        add_to_sum(function, &sum, pointer->operands[1], pointer->scale);
    return sum;
}

Sum sum_of_address(const Function *function, Node *pointer)
{
    return sum_of_offsets(function, pointer, false);
}

Sum sum_of_access(const Function *function, const Node *access)
{
    return sum_of_offsets(function, access->operands[0], stays_within_2_gib(function, access));
}

static bool same_root(const Node *a, const Node *b)
{
    return a == b || (a && b && a->op == OP_ADDRESS && b->op == OP_ADDRESS && a->object == b->object);
}

bool same_terms(const Sum *a, const Sum *b)
{
    if (!a->is_valid || !b->is_valid || !same_root(a->root, b->root) || a->count != b->count)
        return false;
    Sum difference = *a;
    for (int i = 0; i < b->count; i++)
        add_term(&difference, b->terms[i].value, -b->terms[i].factor);
    return difference.count == 0;
}

Node *build_sum(Builder *builder, const Sum *sum)
{
    Node *total = NULL;
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int i = 0; i < sum->count; i++) {
            int64_t factor = sign * sum->terms[i].factor;
            if (factor < 0)
                continue;
            Node *term = build_exact(builder, OP_MUL, build_convert(builder, I64, sum->terms[i].value),
                                     build_integer(builder, I64, factor));
            total =
                build_exact(builder, sign > 0 ? OP_ADD : OP_SUB, total ? total : build_integer(builder, I64, 0), term);
        }
    }
    Node *constant = build_integer(builder, I64, sum->constant);
    return total ? build_exact(builder, OP_ADD, total, constant) : constant;
}

static const KernelParameter *kernel_parameter(const Function *function, const Node *root)
{
    return function->is_kernel && root->op == OP_PARAMETER ? &function->signature.items[root->index] : NULL;
}

Space accessed_space(const Function *function, const Node *access)
{
    const Node *root = root_of(access->operands[0]);
    const KernelParameter *parameter = kernel_parameter(function, root);
    if (root->op == OP_ADDRESS)
        return root->object->space;
    if (parameter)
        return parameter->type->kind == TYPE_POINTER ? parameter->type->space : SPACE_CONSTANT;
    return access->space;
}

bool is_small_memory(const Function *function, const Node *access)
{
    return root_of(access->operands[0])->op == OP_ADDRESS || accessed_space(function, access) == SPACE_LOCAL;
}

bool stays_within_2_gib(const Function *function, const Node *access)
{
    const KernelParameter *parameter = kernel_parameter(function, root_of(access->operands[0]));
    return is_small_memory(function, access) ||
           (function->assumptions & OCL2C_ASSUMES_SMALL_BUFFERS && parameter && parameter->type->kind == TYPE_POINTER);
}

Scalar accessed_type(const Node *access)
{
    return access->op == OP_STORE ? access->operands[1]->type : access->type;
}

bool walks_with(const Function *function, const Node *access, const Node *counter)
{
    Sum address = sum_of_access(function, access);
    for (int i = 0; i < address.count; i++)
        if (address.terms[i].value == counter)
            return address.terms[i].factor == scalar_bytes(accessed_type(access));
    return false;
}

static bool roots_may_overlap(const Function *function, const Node *a, const Node *b)
{
    const KernelParameter *first = kernel_parameter(function, a), *second = kernel_parameter(function, b);
    if ((a->op != OP_ADDRESS && !first) || (b->op != OP_ADDRESS && !second))
        return true;
    if (!first || !second || first->type->space == SPACE_LOCAL)
        return false;
    return !first->is_restrict && !second->is_restrict && !(function->assumptions & OCL2C_ASSUMES_DISJOINT);
}

bool may_share_memory(const Function *function, const Node *a, const Node *b)
{
    if (!is_access(a) || !is_access(b))
        return true;
    Space first = accessed_space(function, a), second = accessed_space(function, b);
    if (first == SPACE_CONSTANT || second == SPACE_CONSTANT ||
        (first != second && first != SPACE_GENERIC && second != SPACE_GENERIC))
        return false;
    const Node *first_root = root_of(a->operands[0]), *second_root = root_of(b->operands[0]);
    return same_root(first_root, second_root) || roots_may_overlap(function, first_root, second_root);
}

bool may_overlap(const Function *function, const Node *a, const Node *b)
{
    if (!may_share_memory(function, a, b))
        return false;
    if (!is_access(a) || !is_access(b) || !same_root(root_of(a->operands[0]), root_of(b->operands[0])))
        return true;
    Sum here = sum_of_address(function, a->operands[0]), there = sum_of_address(function, b->operands[0]);
    return !same_terms(&here, &there) || (here.constant < there.constant + scalar_bytes(accessed_type(b)) &&
                                          there.constant < here.constant + scalar_bytes(accessed_type(a)));
}

bool may_be_written(const Function *function, const Node *access, const Block *block)
{
    FOR_EACH_NESTED (node, block) {
        resolve_operands(node);
        if (writes_memory(node) && may_overlap(function, access, node))
            return true;
    }
    return false;
}

/* Lowers C's operators, on scalars and componentwise on vectors. Clang has already converted the operands. */
#include "frontend/lowering.h"

static const Op binary_ops[] = {
    [CXBinaryOperator_Mul] = OP_MUL,       [CXBinaryOperator_MulAssign] = OP_MUL, [CXBinaryOperator_Div] = OP_DIV,
    [CXBinaryOperator_DivAssign] = OP_DIV, [CXBinaryOperator_Rem] = OP_REM,       [CXBinaryOperator_RemAssign] = OP_REM,
    [CXBinaryOperator_Add] = OP_ADD,       [CXBinaryOperator_AddAssign] = OP_ADD, [CXBinaryOperator_Sub] = OP_SUB,
    [CXBinaryOperator_SubAssign] = OP_SUB, [CXBinaryOperator_Shl] = OP_SHL,       [CXBinaryOperator_ShlAssign] = OP_SHL,
    [CXBinaryOperator_Shr] = OP_SHR,       [CXBinaryOperator_ShrAssign] = OP_SHR, [CXBinaryOperator_And] = OP_AND,
    [CXBinaryOperator_AndAssign] = OP_AND, [CXBinaryOperator_Xor] = OP_XOR,       [CXBinaryOperator_XorAssign] = OP_XOR,
    [CXBinaryOperator_Or] = OP_OR,         [CXBinaryOperator_OrAssign] = OP_OR,   [CXBinaryOperator_LT] = OP_LT,
    [CXBinaryOperator_GT] = OP_GT,         [CXBinaryOperator_LE] = OP_LE,         [CXBinaryOperator_GE] = OP_GE,
    [CXBinaryOperator_EQ] = OP_EQ,         [CXBinaryOperator_NE] = OP_NE,         [CXBinaryOperator_LAnd] = OP_AND,
    [CXBinaryOperator_LOr] = OP_OR,
};

static const Type *promoted(const Type *type)
{
    return type->kind == TYPE_SCALAR && type->bytes < 4 && !type->is_half ? scalar_type(I32) : type;
}

/* A vector's components wrap, as they do under clang. */
static Node *mark_overflow(Node *node, const Type *type)
{
    if (node->op == OP_ADD || node->op == OP_SUB || node->op == OP_MUL || node->op == OP_NEG)
        node->never_overflows = type->kind == TYPE_SCALAR && is_signed(type->scalar);
    return node;
}

static bool is_fusable(const Value *value, int index)
{
    return value->is_product && value->parts[index]->op != OP_CONSTANT;
}

/* `product` is a MUL under any number of NEGs, none of which has another use. */
static Node *fuse(Builder *builder, Node *product, bool is_negated, Node *addend)
{
    for (; product->op == OP_NEG; product = product->operands[0]) {
        is_negated = !is_negated;
        remove_node(product);
    }
    remove_node(product);
    Node *factor = is_negated ? build_unary(builder, OP_NEG, product->operands[0]) : product->operands[0];
    return build_pure(builder, OP_MUL_ADD, addend->type, 3, (Node *[]){factor, product->operands[1], addend});
}

static Node *combine_parts(Builder *builder, Op op, const Value *left, const Value *right, int index, bool may_fuse)
{
    Node *a = left->parts[index], *b = right->parts[index];
    if (may_fuse && is_fusable(left, index))
        return fuse(builder, a, false, op == OP_SUB ? build_unary(builder, OP_NEG, b) : b);
    if (may_fuse && is_fusable(right, index))
        return fuse(builder, b, op == OP_SUB, a);
    return mark_overflow(build_binary(builder, op, a, b), left->type);
}

static int64_t stride_of(const Type *pointer)
{
    return pointer->element->kind == TYPE_VOID ? 1 : pointer->element->bytes;
}

static Value pointer_arithmetic(Lowering *lowering, Op op, const Value *pointer, const Value *other)
{
    Builder *builder = lowering->builder;
    Node *stride = build_integer(builder, I64, stride_of(pointer->type));
    if (other->type->kind == TYPE_POINTER) {
        Node *bytes = build_binary(builder, OP_SUB, build_convert(builder, I64, pointer->parts[0]),
                                   build_convert(builder, I64, other->parts[0]));
        return scalar_value(build_binary(builder, OP_DIV, bytes, stride));
    }
    Node *index = build_convert(builder, promoted(other->type)->scalar, other->parts[0]);
    Node *moved = build_offset(builder, pointer->parts[0], index, stride_of(pointer->type) * (op == OP_SUB ? -1 : 1));
    return (Value){.type = pointer->type, .parts = {moved}};
}

static bool contracts(const Lowering *lowering, CXCursor expression)
{
    const Unit *unit = lowering->unit;
    return !unit->contraction.count ||
           contracts_at(&unit->contraction, (size_t)(text_start(unit, expression) - unit->text));
}

/* The result has the type of `left`, unless pointers take part. */
static Value arithmetic(Lowering *lowering, CXCursor expression, Op op, const Value *left, const Value *right)
{
    if (left->type->kind == TYPE_POINTER)
        return pointer_arithmetic(lowering, op, left, right);
    if (right->type->kind == TYPE_POINTER)
        return pointer_arithmetic(lowering, op, right, left);
    Value second = convert(lowering, right, left->type);
    if (left->type->is_half) {
        Value first = widen_half(lowering, left), exact = arithmetic(lowering, expression, op, &first, &second);
        return round_to_half(lowering, &exact, NULL);
    }
    Value result = {.type = left->type, .is_product = op == OP_MUL && is_float(left->type->scalar)};
    bool may_fuse = (op == OP_ADD || op == OP_SUB) && contracts(lowering, expression);
    for (int i = 0; i < width_of(result.type); i++)
        result.parts[i] = combine_parts(lowering->builder, op, left, &second, i, may_fuse);
    return result;
}

static Value compare(Lowering *lowering, Op op, const Value *left, const Value *right, const Type *type)
{
    Builder *builder = lowering->builder;
    Scalar compared = left->type->scalar == POINTER ? U64 : left->type->scalar;
    Value result = {.type = type};
    for (int i = 0; i < width_of(type); i++) {
        Node *a = build_convert(builder, compared, left->parts[i]);
        Node *b = build_convert(builder, compared, right->parts[i]);
        result.parts[i] = from_truth(lowering, build_binary(builder, op, a, b), type);
    }
    return result;
}

static Value lower_vector_logic(Lowering *lowering, Op op, const Cursors *operands, const Type *type)
{
    Value left = lower_operand(lowering, operands->items[0]), right = lower_operand(lowering, operands->items[1]);
    left = widen_half(lowering, &left);
    right = widen_half(lowering, &right);
    Value result = {.type = type};
    for (int i = 0; i < width_of(type); i++) {
        Node *a = truth_of(lowering, left.parts[i]), *b = truth_of(lowering, right.parts[i]);
        result.parts[i] = from_truth(lowering, build_binary(lowering->builder, op, a, b), type);
    }
    return result;
}

static Node *lower_short_circuit(Lowering *lowering, Op op, const Cursors *operands)
{
    Builder *builder = lowering->builder;
    Node *first = lower_condition(lowering, operands->items[0]);
    if (first->op == OP_CONSTANT)
        return (first->bits != 0) == (op == OP_OR) ? first : lower_condition(lowering, operands->items[1]);
    Variable *holds = add_variable(lowering->arena, builder->function, NULL, BOOL);
    build_set(builder, holds, first);
    Block *outer =
        enter_block(lowering, build_if(builder, op == OP_AND ? first : build_unary(builder, OP_NOT, first))->body);
    build_set(builder, holds, lower_condition(lowering, operands->items[1]));
    enter_block(lowering, outer);
    return build_get(builder, holds);
}

static Value assign(Lowering *lowering, const Value *place, const Value *value)
{
    Value assigned = convert(lowering, value, place->type);
    assigned.is_product = false;
    store(lowering, place, &assigned);
    return is_aggregate(place->type) ? *place : assigned;
}

Value lower_binary(Lowering *lowering, CXCursor expression)
{
    enum CXBinaryOperatorKind kind = clang_getCursorBinaryOperatorKind(expression);
    Cursors operands = operands_of(lowering->unit, expression);
    const Type *type = type_of(lowering, expression);
    if (kind == CXBinaryOperator_Comma) {
        lower_expression(lowering, operands.items[0]);
        return lower_expression(lowering, operands.items[1]);
    }
    if (kind == CXBinaryOperator_Assign) {
        Value value = lower_loaded(lowering, operands.items[1]), place = lower_expression(lowering, operands.items[0]);
        return assign(lowering, &place, &value);
    }
    Op op = binary_ops[kind];
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)
        return type->kind == TYPE_VECTOR
                   ? lower_vector_logic(lowering, op, &operands, type)
                   : scalar_value(from_truth(lowering, lower_short_circuit(lowering, op, &operands), type));
    Value left = lower_operand(lowering, operands.items[0]), right = lower_operand(lowering, operands.items[1]);
    if (op_info[op].traits & COMPARES) {
        left = widen_half(lowering, &left);
        right = widen_half(lowering, &right);
        return compare(lowering, op, &left, &right, type);
    }
    return arithmetic(lowering, expression, op, &left, &right);
}

/* `old op right`, in the type that C computes it in. Clang has converted `right` to that, except for a shift. */
static Value updated(Lowering *lowering, CXCursor expression, Op op, const Value *old, const Value *right)
{
    bool follows_left = old->type->kind != TYPE_SCALAR || op == OP_SHL || op == OP_SHR;
    Value left = convert(lowering, old, follows_left ? promoted(old->type) : right->type);
    return arithmetic(lowering, expression, op, &left, right);
}

Value lower_compound_assignment(Lowering *lowering, CXCursor expression)
{
    Cursors operands = operands_of(lowering->unit, expression);
    Value right = lower_operand(lowering, operands.items[1]), place = lower_expression(lowering, operands.items[0]);
    Value value =
        updated(lowering, expression, binary_ops[clang_getCursorBinaryOperatorKind(expression)], &place, &right);
    return assign(lowering, &place, &value);
}

static Value lower_step(Lowering *lowering, CXCursor expression, Op op, bool gives_old)
{
    Value place = lower_expression(lowering, last_operand(expression)), old = load(lowering, &place);
    Scalar type = old.type->kind == TYPE_POINTER ? I32 : old.type->is_half ? F32 : promoted(old.type)->scalar;
    Value one = scalar_value(build_integer(lowering->builder, type, 1));
    Value value = updated(lowering, expression, op, &old, &one);
    value = assign(lowering, &place, &value);
    return gives_old ? old : value;
}

static Value lower_address(Lowering *lowering, CXCursor expression)
{
    CXCursor operand = bare_expression(last_operand(expression));
    Value place = operand.kind == CXCursor_ArraySubscriptExpr ? lower_subscript(lowering, operand, false)
                                                              : lower_expression(lowering, last_operand(expression));
    if (!place.address)
        place = copy_to_temporary(lowering, "literal", &place);
    return (Value){.type = type_of(lowering, expression), .parts = {place.address}};
}

static Value lower_sign_or_not(Lowering *lowering, CXCursor expression, enum CXUnaryOperatorKind kind)
{
    Builder *builder = lowering->builder;
    Value value = lower_loaded(lowering, last_operand(expression));
    if (kind == CXUnaryOperator_LNot)
        value = widen_half(lowering, &value);
    value.type = type_of(lowering, expression);
    value.is_product &= kind == CXUnaryOperator_Minus;
    for (int i = 0; i < width_of(value.type); i++) {
        Node *part = value.parts[i];
        if (kind == CXUnaryOperator_LNot)
            part = from_truth(lowering, build_unary(builder, OP_NOT, truth_of(lowering, part)), value.type);
        else if (value.type->is_half)
            part = build_binary(builder, OP_XOR, part, build_bits(builder, U16, 0x8000));
        else
            part = mark_overflow(build_unary(builder, kind == CXUnaryOperator_Not ? OP_NOT : OP_NEG, part), value.type);
        value.parts[i] = part;
    }
    return value;
}

Value lower_unary(Lowering *lowering, CXCursor expression)
{
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(expression);
    switch (kind) {
    case CXUnaryOperator_PostInc: return lower_step(lowering, expression, OP_ADD, true);
    case CXUnaryOperator_PostDec: return lower_step(lowering, expression, OP_SUB, true);
    case CXUnaryOperator_PreInc: return lower_step(lowering, expression, OP_ADD, false);
    case CXUnaryOperator_PreDec: return lower_step(lowering, expression, OP_SUB, false);
    case CXUnaryOperator_AddrOf: return lower_address(lowering, expression);
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Extension: return lower_expression(lowering, last_operand(expression));
    case CXUnaryOperator_Minus:
    case CXUnaryOperator_Not:
    case CXUnaryOperator_LNot: return lower_sign_or_not(lowering, expression, kind);
    case CXUnaryOperator_Deref: {
        Value pointer = lower_loaded(lowering, last_operand(expression));
        return pointee(&pointer);
    }
    default: FAIL(lowering, "this operator is not supported");
    }
}

/* One side of a `?:`. GNU's `a ?: b` has no expression for the first, which is the condition's value. */
static Value lower_choice(Lowering *lowering, const Cursors *operands, const Value *condition, bool is_first,
                          const Type *type)
{
    Value value = is_first && operands->count > 3
                      ? *condition
                      : lower_operand(lowering, operands->items[operands->count - 1 - is_first]);
    value.is_product = false;
    return convert(lowering, &value, type);
}

static Value lower_branches(Lowering *lowering, const Cursors *operands, const Value *condition, Node *truth,
                            const Type *type)
{
    Builder *builder = lowering->builder;
    Value result = is_aggregate(type) ? new_temporary(lowering, NULL, type) : (Value){.type = type};
    int width = is_aggregate(type) ? 0 : width_of(type);
    Variable *chosen[MAX_WIDTH];
    for (int i = 0; i < width; i++)
        chosen[i] = add_variable(lowering->arena, builder->function, NULL, type->scalar);
    Node *branch = build_if(builder, truth);
    for (int is_first = 1; is_first >= 0; is_first--) {
        enter_block(lowering, is_first ? branch->body : branch->otherwise);
        Value value = lower_choice(lowering, operands, condition, is_first, type);
        if (is_aggregate(type))
            store(lowering, &result, &value);
        for (int i = 0; i < width; i++)
            build_set(builder, chosen[i], value.parts[i]);
    }
    enter_block(lowering, branch->parent);
    for (int i = 0; i < width; i++)
        result.parts[i] = build_get(builder, chosen[i]);
    return result;
}

Value lower_conditional(Lowering *lowering, CXCursor expression)
{
    Cursors operands = operands_of(lowering->unit, expression);
    const Type *type = type_of(lowering, expression);
    if (operands.count < 3)
        FAIL(lowering, "this expression is not supported");
    Value condition = lower_loaded(lowering, operands.items[0]);
    if (condition.type->kind != TYPE_VECTOR) {
        Node *truth = truth_of(lowering, condition.parts[0]);
        return truth->op == OP_CONSTANT ? lower_choice(lowering, &operands, &condition, truth->bits, type)
                                        : lower_branches(lowering, &operands, &condition, truth, type);
    }
    Value result = lower_choice(lowering, &operands, &condition, true, type);
    Value second = lower_choice(lowering, &operands, &condition, false, type);
    for (int i = 0; i < width_of(type); i++)
        result.parts[i] =
            build_select(lowering->builder, top_bit_of(lowering, condition.parts[i]), result.parts[i], second.parts[i]);
    return result;
}

/* Lowers every kind of expression but operators, calls and initialisers. */
#include "frontend/lowering.h"

#include "frontend/text.h"
#include "ir/constant.h"

#include <ctype.h>
#include <string.h>

Node *evaluate(Lowering *lowering, CXCursor expression)
{
    const Type *type = type_of(lowering, expression);
    if (type->kind != TYPE_SCALAR)
        return NULL;
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    CXEvalResultKind kind = result ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
    Node *number = NULL;
    if (kind == CXEval_Int)
        number = build_bits(lowering->builder, type->scalar, (uint64_t)clang_EvalResult_getAsLongLong(result));
    else if (kind == CXEval_Float && type->is_half)
        number = build_bits(lowering->builder, U16, half_bits(clang_EvalResult_getAsDouble(result)));
    else if (kind == CXEval_Float)
        number = build_float(lowering->builder, type->scalar, clang_EvalResult_getAsDouble(result));
    clang_EvalResult_dispose(result);
    return number;
}

Node *lower_constant(Lowering *lowering, CXCursor expression)
{
    Node *number = evaluate(lowering, expression);
    if (!number)
        FAIL(lowering, "this expression is not supported");
    return number;
}

Value constant_value(Lowering *lowering, CXCursor expression, Node *number)
{
    return (Value){.type = type_of(lowering, expression), .parts = {number}};
}

static Value lower_string(Lowering *lowering, CXCursor literal)
{
    const char *spelling = name_of(lowering->unit, literal);
    const Type *type = type_of(lowering, literal);
    if (type->element->bytes != 1)
        FAIL(lowering, "wide strings are not supported");
    size_t length = 0;
    const char *text = decode_string(lowering->arena, strchr(spelling, '"'), &length);
    return place_of(lowering, string_object(lowering, text, length));
}

static Value lower_reference(Lowering *lowering, CXCursor reference)
{
    CXCursor declaration = clang_getCursorReferenced(reference);
    if (declaration.kind == CXCursor_EnumConstantDecl)
        return scalar_value(build_integer(lowering->builder, type_of(lowering, reference)->scalar,
                                          clang_getEnumConstantDeclValue(declaration)));
    if (declaration.kind == CXCursor_FunctionDecl)
        FAIL(lowering, "OpenCL C does not allow pointers to functions");
    return find_variable(lowering, declaration);
}

static bool is_volatile(CXType type)
{
    return clang_isVolatileQualifiedType(clang_getCanonicalType(type));
}

/* What stands before a `.` or `->`. */
static Value lower_selected(Lowering *lowering, CXCursor base)
{
    Value value = lower_expression(lowering, base);
    if (value.type->kind != TYPE_POINTER)
        return value;
    value = pointee(&value);
    value.is_volatile = is_volatile(clang_getPointeeType(clang_getCanonicalType(clang_getCursorType(base))));
    return value;
}

/* Looks inside anonymous members too, which libclang sometimes shows and sometimes skips. */
static const Field *find_field(const Type *record, const char *name, int64_t *offset)
{
    for (const Field *field = record->fields.items; field < record->fields.items + record->fields.count; field++) {
        const Field *found = field;
        if (!field->name)
            found = find_field(field->type, name, offset);
        else if (strcmp(field->name, name) != 0)
            found = NULL;
        if (found) {
            *offset += field->offset;
            return found;
        }
    }
    return NULL;
}

static Value lower_member(Lowering *lowering, CXCursor member)
{
    Value whole = lower_selected(lowering, last_operand(member));
    int64_t offset = 0;
    const Field *field = find_field(whole.type, name_of(lowering->unit, member), &offset);
    return field ? place_within(lowering, &whole, field->type, offset) : whole;
}

static int component_index(const char *accessor, int position, int width)
{
    if (starts_with_word(accessor, "lo"))
        return position;
    if (starts_with_word(accessor, "hi"))
        return (width + 1) / 2 + position;
    if (starts_with_word(accessor, "even") || starts_with_word(accessor, "odd"))
        return 2 * position + (*accessor == 'o');
    bool is_numeric = tolower(*accessor) == 's';
    const char *letters = is_numeric ? "0123456789abcdef" : "xyzwrgba";
    int index = (int)(strchr(letters, tolower(accessor[position + is_numeric])) - letters);
    return is_numeric ? index : index % 4;
}

static Value lower_swizzle(Lowering *lowering, CXCursor swizzle, CXCursor base)
{
    const char *accessor = text_end(lowering->unit, swizzle);
    while (is_word_character(accessor[-1]))
        accessor--;
    Value whole = lower_selected(lowering, base), part = whole;
    if (whole.type->kind != TYPE_VECTOR)
        FAIL(lowering, "this expression is not supported");
    part.type = type_of(lowering, swizzle);
    part.is_product = false;
    for (int i = 0; i < width_of(part.type); i++) {
        int index = component_index(accessor, i, width_of(whole.type));
        /* The upper half of a vector of three ends in its gap. */
        if (whole.address)
            part.components[i] = whole.components[index];
        else
            part.parts[i] = index < width_of(whole.type) ? whole.parts[index]
                                                         : build_bits(lowering->builder, whole.type->scalar, 0);
    }
    return part;
}

static bool is_in_order(const Value *place)
{
    for (int i = 0; i < width_of(place->type); i++)
        if (place->components[i] != i)
            return false;
    return true;
}

/* The address of a swizzle's element, whose order is no longer that of memory. */
static Node *swizzled_index(Lowering *lowering, const Value *vector, Node *index)
{
    Builder *builder = lowering->builder;
    Node *position = build_integer(builder, I32, vector->components[0]);
    for (int i = 1; i < width_of(vector->type); i++)
        position = build_select(builder, build_binary(builder, OP_EQ, index, build_integer(builder, index->type, i)),
                                build_integer(builder, I32, vector->components[i]), position);
    return position;
}

/* An array stays a place, which knows its address space better than the pointer that it decays to. */
static Value lower_subscripted(Lowering *lowering, CXCursor operand)
{
    if (is_implicit_cast(operand) && type_of(lowering, last_operand(operand))->kind == TYPE_ARRAY)
        operand = last_operand(operand);
    Value base = lower_expression(lowering, operand);
    return base.type->kind == TYPE_POINTER ? load(lowering, &base) : base;
}

/* For watch.c. A whole variable has its bounds tested anyway, and a last field of one element stands for any number. */
static void mark_subscript(Lowering *lowering, const Value *array, Node *index)
{
    Builder *builder = lowering->builder;
    if (!lowering->frontend->compilation->options.checks_all || lowering->unit->is_library || lowering->is_static ||
        array->type->kind != TYPE_ARRAY || array->type->count <= 1 ||
        (array->address->op == OP_ADDRESS && array->address->object->type == array->type))
        return;
    Node *operands[] = {build_convert(builder, U64, index), build_integer(builder, U64, array->type->count)};
    build_node(builder, OP_CALL_C, VOID, 2, operands)->symbol = "ocl2c_subscript";
}

Value lower_subscript(Lowering *lowering, CXCursor subscript, bool is_accessed)
{
    Cursors operands = operands_of(lowering->unit, subscript);
    bool is_reversed = type_of(lowering, operands.items[0])->kind == TYPE_SCALAR;
    Value base = lower_subscripted(lowering, operands.items[is_reversed]);
    Node *index = lower_loaded(lowering, operands.items[!is_reversed]).parts[0];
    if (index->type == BOOL)
        index = build_convert(lowering->builder, I32, index);
    if (base.type->kind == TYPE_VECTOR && !base.address)
        base = copy_to_temporary(lowering, "vector", &base);
    if (base.type->kind == TYPE_VECTOR && !is_in_order(&base))
        index = swizzled_index(lowering, &base, index);
    if (is_accessed)
        mark_subscript(lowering, &base, index);
    Value element =
        base.type->kind == TYPE_POINTER ? pointee(&base) : place_within(lowering, &base, base.type->element, 0);
    element.address = build_offset(lowering->builder, element.address, index, element.type->bytes);
    return element;
}

/* Whether it casts a bool. `(int4)(flag)` does not: it is a vector literal, whose brackets are not its operand's. */
static bool casts_bool(Lowering *lowering, CXCursor cast, CXCursor operand)
{
    if (cast.kind == CXCursor_CStyleCastExpr) {
        const char *type_end = find_outside_brackets(next_token(text_start(lowering->unit, cast)), ')');
        if (next_token(type_end) != text_start(lowering->unit, operand))
            return false;
    }
    while (is_implicit_cast(operand) && type_of(lowering, operand)->scalar != BOOL)
        operand = last_operand(operand);
    return type_of(lowering, operand)->scalar == BOOL;
}

static Value lower_cast(Lowering *lowering, CXCursor cast)
{
    CXCursor operand = last_operand(cast);
    const Type *type = type_of(lowering, cast);
    Value value = lower_expression(lowering, operand);
    /* Clang has made a true into 1 by now, and a vector's true is -1. */
    if (type->kind == TYPE_VECTOR && value.type->kind == TYPE_SCALAR && casts_bool(lowering, cast, operand))
        value = scalar_value(from_truth(lowering, truth_of(lowering, load(lowering, &value).parts[0]),
                                        type->is_half ? vector_type(F32, 2) : type));
    if (type->kind == TYPE_VECTOR && value.type->kind == TYPE_VECTOR && type != value.type) {
        value = load(lowering, &value);
        return reinterpret(lowering, &value, type);
    }
    return convert(lowering, &value, type);
}

Value lower_operand(Lowering *lowering, CXCursor expression)
{
    const Type *type = type_of(lowering, expression);
    bool fills_vector = type->kind == TYPE_VECTOR && is_implicit_cast(expression) &&
                        type_of(lowering, last_operand(expression))->kind == TYPE_SCALAR;
    Value value = lower_loaded(lowering, fills_vector ? last_operand(expression) : expression);
    return fills_vector ? convert(lowering, &value, type) : value;
}

static Value lower_shufflevector(Lowering *lowering, const Cursors *operands, const Type *type)
{
    Value sources[] = {lower_loaded(lowering, operands->items[0]), lower_loaded(lowering, operands->items[1])};
    Value result = {.type = type};
    uint64_t width = (uint64_t)width_of(sources[0].type);
    if (operands->count != width_of(type) + 2)
        FAIL(lowering, "this form of __builtin_shufflevector is not supported; use shuffle()");
    for (int i = 0; i < width_of(type); i++) {
        uint64_t index = lower_constant(lowering, operands->items[i + 2])->bits % (2 * width);
        result.parts[i] = sources[index / width].parts[index % width];
    }
    return result;
}

/* libclang gives many kinds of node no name, so tell them apart by their text. */
static Value lower_hidden(Lowering *lowering, CXCursor expression)
{
    if (is_implicit_cast(expression))
        return lower_cast(lowering, expression);
    Cursors operands = operands_of(lowering->unit, expression);
    const char *text = text_start(lowering->unit, expression);
    const Type *type = type_of(lowering, expression);
    if (operands.count && text == text_start(lowering->unit, operands.items[0]))
        return operands.count == 1 ? lower_swizzle(lowering, expression, operands.items[0])
                                   : lower_conditional(lowering, expression);
    if (starts_with_word(text, "__builtin_choose_expr"))
        return lower_expression(lowering, operands.items[lower_constant(lowering, operands.items[0])->bits ? 1 : 2]);
    if (starts_with_word(text, "__builtin_shufflevector"))
        return lower_shufflevector(lowering, &operands, type);
    bool keeps_bits = starts_with_word(text, "__builtin_astype");
    if (!keeps_bits && !starts_with_word(text, "__builtin_convertvector"))
        return constant_value(lowering, expression, lower_constant(lowering, expression));
    Value value = lower_loaded(lowering, operands.items[0]);
    return keeps_bits ? reinterpret(lowering, &value, type) : convert(lowering, &value, type);
}

static Value lower_by_kind(Lowering *lowering, CXCursor expression)
{
    switch (expression.kind) {
    case CXCursor_UnexposedExpr: return lower_hidden(lowering, expression);
    case CXCursor_DeclRefExpr: return lower_reference(lowering, expression);
    case CXCursor_MemberRefExpr: return lower_member(lowering, expression);
    case CXCursor_ArraySubscriptExpr: return lower_subscript(lowering, expression, true);
    case CXCursor_CallExpr: return lower_call(lowering, expression);
    case CXCursor_StringLiteral: return lower_string(lowering, expression);
    case CXCursor_ParenExpr: return lower_expression(lowering, last_operand(expression));
    case CXCursor_CStyleCastExpr: return lower_cast(lowering, expression);
    case CXCursor_UnaryOperator: return lower_unary(lowering, expression);
    case CXCursor_BinaryOperator: return lower_binary(lowering, expression);
    case CXCursor_CompoundAssignOperator: return lower_compound_assignment(lowering, expression);
    case CXCursor_ConditionalOperator: return lower_conditional(lowering, expression);
    case CXCursor_CompoundLiteralExpr: return lower_compound_literal(lowering, expression);
    case CXCursor_StmtExpr: return lower_statement_expression(lowering, expression);
    case CXCursor_BlockExpr: FAIL(lowering, "blocks and device-side enqueue are not supported");
    case CXCursor_GenericSelectionExpr: FAIL(lowering, "_Generic is not part of OpenCL C; use overloadable functions");
    default: return constant_value(lowering, expression, lower_constant(lowering, expression));
    }
}

Value lower_expression(Lowering *lowering, CXCursor expression)
{
    Location outer = lowering->builder->location;
    Location own = location_of(lowering->unit, expression);
    lowering->builder->location = own.file ? own : outer;
    check_function_size(lowering);
    Value value = lower_by_kind(lowering, expression);
    value.is_volatile |= value.address && is_volatile(clang_getCursorType(expression));
    lowering->builder->location = outer;
    return value;
}

Value lower_loaded(Lowering *lowering, CXCursor expression)
{
    Value value = lower_expression(lowering, expression);
    return load(lowering, &value);
}

Node *lower_condition(Lowering *lowering, CXCursor expression)
{
    Value value = lower_expression(lowering, expression);
    return truth_of(lowering, widen_half(lowering, &value).parts[0]);
}

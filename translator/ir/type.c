#include "ir/type.h"

static const struct {
    const char *name, *opencl_name, *c_name;
    int bytes;
} scalars[SCALAR_COUNT] = {
    [VOID] = {"void", "void", "void", 0},       [BOOL] = {"bool", "bool", "bool", 1},
    [I8] = {"i8", "char", "int8_t", 1},         [U8] = {"u8", "uchar", "uint8_t", 1},
    [I16] = {"i16", "short", "int16_t", 2},     [U16] = {"u16", "ushort", "uint16_t", 2},
    [I32] = {"i32", "int", "int32_t", 4},       [U32] = {"u32", "uint", "uint32_t", 4},
    [I64] = {"i64", "long", "int64_t", 8},      [U64] = {"u64", "ulong", "uint64_t", 8},
    [F32] = {"f32", "float", "float", 4},       [F64] = {"f64", "double", "double", 8},
    [POINTER] = {"ptr", "void *", "void *", 8},
};

const char *scalar_name(Scalar scalar)
{
    return scalars[scalar].name;
}

const char *scalar_opencl_name(Scalar scalar)
{
    return scalars[scalar].opencl_name;
}

const char *scalar_c_name(Scalar scalar)
{
    return scalars[scalar].c_name;
}

int scalar_bytes(Scalar scalar)
{
    return scalars[scalar].bytes;
}

Scalar integer_of(int bytes, bool with_sign)
{
    return (Scalar)(I8 + 2 * __builtin_ctz((unsigned)bytes) + !with_sign);
}

#define SCALAR(scalar_, name_, size) \
    {.kind = TYPE_SCALAR, .scalar = (scalar_), .count = 1, .bytes = (size), .alignment = (size), .name = (name_)}
#define VECTOR(scalar_, name_, size, count_, slots) \
    {.kind = TYPE_VECTOR, \
     .scalar = (scalar_), \
     .element = &numbers[scalar_][0], \
     .count = (count_), \
     .bytes = (int64_t)(size) * (slots), \
     .alignment = (int64_t)(size) * (slots), \
     .name = name_ #count_}
#define NUMBER(scalar, name, size) \
    [scalar] = { \
        SCALAR(scalar, name, size),       VECTOR(scalar, name, size, 2, 2), VECTOR(scalar, name, size, 3, 4), \
        VECTOR(scalar, name, size, 4, 4), VECTOR(scalar, name, size, 8, 8), VECTOR(scalar, name, size, 16, 16)}

enum { WIDTH_COUNT = 6 };

static const Type numbers[SCALAR_COUNT][WIDTH_COUNT] = {
    [VOID] = {{.kind = TYPE_VOID, .count = 1, .alignment = 1, .name = "void"}},
    [BOOL] = {SCALAR(BOOL, "bool", 1)},
    NUMBER(I8, "char", 1),
    NUMBER(U8, "uchar", 1),
    NUMBER(I16, "short", 2),
    NUMBER(U16, "ushort", 2),
    NUMBER(I32, "int", 4),
    NUMBER(U32, "uint", 4),
    NUMBER(I64, "long", 8),
    NUMBER(U64, "ulong", 8),
    NUMBER(F32, "float", 4),
    NUMBER(F64, "double", 8),
    [POINTER] = {{.kind = TYPE_POINTER,
                  .scalar = POINTER,
                  .element = numbers[VOID],
                  .count = 1,
                  .bytes = 8,
                  .alignment = 8,
                  .space = SPACE_GENERIC}},
};

const Type *scalar_type(Scalar scalar)
{
    return &numbers[scalar][0];
}

const Type *vector_type(Scalar scalar, int count)
{
    for (int i = 0; i < WIDTH_COUNT; i++)
        if (numbers[scalar][i].count == count)
            return &numbers[scalar][i];
    return NULL;
}

#define HALVES(count_, slots, ...) \
    {.scalar = U16, .count = (count_), .bytes = 2L * (slots), .alignment = 2L * (slots), .is_half = true, __VA_ARGS__}
#define HALF_VECTOR(count, slots) HALVES(count, slots, .kind = TYPE_VECTOR, .element = halves, .name = "half" #count)

static const Type halves[WIDTH_COUNT] = {
    HALVES(1, 1, .kind = TYPE_SCALAR, .name = "half"),
    HALF_VECTOR(2, 2),
    HALF_VECTOR(3, 4),
    HALF_VECTOR(4, 4),
    HALF_VECTOR(8, 8),
    HALF_VECTOR(16, 16),
};

const Type *half_type(int count)
{
    const Type *bits = vector_type(U16, count);
    return bits ? &halves[bits - numbers[U16]] : NULL;
}

const Type *with_width(const Type *type, int count)
{
    return type->is_half ? half_type(count) : vector_type(type->scalar, count);
}

const Type *array_type(Arena *arena, const Type *element, int64_t count)
{
    Type *type = NEW(arena, Type);
    *type = (Type){.kind = TYPE_ARRAY, .element = element, .count = count, .alignment = element->alignment};
    type->bytes = count * element->bytes;
    return type;
}

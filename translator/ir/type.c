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

/* Turns clang's types into the IR's. Equal scalars, vectors and structs of one unit are the same Type. */
#ifndef OCL2C_FRONTEND_TYPES_H
#define OCL2C_FRONTEND_TYPES_H

#include "frontend/unit.h"

/* Fails at `location` if ocl2c does not support the type. */
const Type *translate_type(Unit *unit, CXType type, Location location);
/* Of an expression, variable or parameter. */
const Type *cursor_type(Unit *unit, CXCursor cursor, Location location);
Space space_of(CXType type);

const Type *pointer_type(Arena *arena, const Type *target, Space space);

static inline const Type *declared_type(Unit *unit, CXCursor declaration)
{
    return cursor_type(unit, declaration, location_of(unit, declaration));
}

static inline bool is_record(const Type *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

static inline bool is_aggregate(const Type *type)
{
    return is_record(type) || type->kind == TYPE_ARRAY;
}

/* How many scalars a value that is no aggregate has. */
static inline int width_of(const Type *type)
{
    return type->kind == TYPE_VECTOR ? (int)type->count : type->kind != TYPE_VOID;
}

#endif

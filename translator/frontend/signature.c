/* What a kernel's caller sees of its parameters. */
#include "frontend/lowering.h"

#include "frontend/text.h"

static CXType written_target(CXType type)
{
    switch (type.kind) {
    case CXType_Pointer: return clang_getPointeeType(type);
    case CXType_ConstantArray:
    case CXType_IncompleteArray: return clang_getArrayElementType(type);
    case CXType_Elaborated: return written_target(clang_Type_getNamedType(type));
    case CXType_Typedef: return written_target(clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type)));
    default: return written_target(clang_getCanonicalType(type));
    }
}

/* As clGetKernelArgInfo has it. */
static const char *spell_type(Unit *unit, CXType type)
{
    const char *spelling = take_string(unit, clang_getTypeSpelling(clang_getUnqualifiedType(type)));
    const char *without_sign = after_prefix(spelling, "signed "), *rest = after_prefix(spelling, "unsigned ");
    return rest ? arena_format(unit->arena, "u%s", rest) : without_sign ? without_sign : spelling;
}

void add_to_signature(Lowering *lowering, CXCursor parameter, const char *name, const Type *type)
{
    CXType written = clang_getCursorType(parameter), canonical = clang_getCanonicalType(written);
    KernelParameter described = {.name = name, .type = type, .location = lowering->builder->location};
    if (type->kind == TYPE_POINTER) {
        described.spelling = arena_format(lowering->arena, "%s*", spell_type(lowering->unit, written_target(written)));
        described.is_restrict = clang_isRestrictQualifiedType(canonical);
        described.is_volatile = clang_isVolatileQualifiedType(
            canonical.kind == CXType_Pointer ? clang_getPointeeType(canonical) : canonical);
    } else {
        described.spelling = type->kind == TYPE_IMAGE ? type->name : spell_type(lowering->unit, written);
    }
    APPEND(lowering->arena, lowering->builder->function->signature, described);
}

/* Reflects a module as the front end leaves it. */
#ifndef OCL2C_REFLECT_DESCRIBE_H
#define OCL2C_REFLECT_DESCRIBE_H

#include "ir/ir.h"
#include "reflect/reflection.h"

Reflection describe_module(const Module *module);

/* Whether it comes near a limit that only a later stage checks. */
bool may_be_refused_later(const Module *module);

#endif

/* What every file of the library starts from. docs/builtins.md says how a call finds its definition. */
#ifndef PRELUDE_H
#define PRELUDE_H

#define OVERLOAD __attribute__((overloadable))
#define HELPER static OVERLOAD

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#endif

/* Checks the rules of the IR, in time linear in the function's size. */
#ifndef OCL2C_IR_VERIFY_H
#define OCL2C_IR_VERIFY_H

#include "ir/ir.h"

/* On a broken link, type, visibility or jump, prints the function and fails, blaming `after_pass`. */
void verify_function(Compilation *compilation, const Function *function, const char *after_pass);
/* Reports that the compiler is at fault: `complaint` follows the name of the node. */
_Noreturn void fail_verification(Compilation *compilation, const Function *function, const Node *node,
                                 const char *after_pass, const char *complaint);

#endif

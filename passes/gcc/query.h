// Maps the condition of a query= option onto the current function's parameters.
#ifndef PROF_GCC_QUERY_H
#define PROF_GCC_QUERY_H

#include "code.h"

// Adds query_if(condition), for use before the CFG is built. Reports an error that names the cause
// if the condition cannot be mapped.
void query_add_test(Code &code, const option_rule &rule, const char *function_name);

#endif

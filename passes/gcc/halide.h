// What the passes know of the C that Halide generates.
#ifndef PROF_GCC_HALIDE_H
#define PROF_GCC_HALIDE_H

#include "code.h"

// Visible to other modules, and with a parameter that points to a halide_buffer_t.
bool is_halide_entry(tree decl);

// Declares a bounds query if one of the function's buffers has no memory on host or device.
void add_halide_queries(Code &code, tree decl);

#endif

// The attribute behind PROF_PIPELINE, PROF_SKIP and PROF_KEEP: libprof("pipeline") and so on.
#ifndef PROF_GCC_ATTRIBUTE_H
#define PROF_GCC_ATTRIBUTE_H

#include "compat.h"

void attribute_register();
function_mark attribute_mark(tree decl);

#endif

// Gives a file and a line to the rows that lack them, such as library calls, from the debug
// information of the modules that PROF_LINES recorded. Rows that cannot be found stay as they are.
#ifndef PROF_ROW_SOURCES_H
#define PROF_ROW_SOURCES_H

#include "model/profile.h"

void row_sources_fill(struct profile *profile);

#endif

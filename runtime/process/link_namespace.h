// A library that dlmopen has put in a namespace of its own has another copy of libc there. That
// copy's streams are refused by ours, and its free does not know our blocks.
#ifndef PROF_LINK_NAMESPACE_H
#define PROF_LINK_NAMESPACE_H

#include "prof.h"

// The table behind prof.h for the module at that address: `calls`, or a copy whose prof_report and
// prof_json use the module's libc. For a module's constructor, of which one runs at a time.
const struct libprof_calls *link_namespace_calls(const struct libprof_calls *calls,
                                                 const void *address);

#endif

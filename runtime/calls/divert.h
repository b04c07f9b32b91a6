// Stand-ins for library functions. A runtime that is loaded by dlopen cannot interpose, and links
// none of these libraries, so instrumented code asks for the stand-in at each call and names the
// real function as it does. Signal-safe and lock-free.
#ifndef PROF_DIVERT_H
#define PROF_DIVERT_H

#include "core/thread.h"

// Searches tables, each of which ends with a null symbol, up to a null one. All null if not found.
struct stand_in stand_in_among(const struct stand_in *const *tables, uint64_t symbol);

// The hooks of abi.h.
void *divert(const struct prof_site *site, void *function, uint64_t symbol);
void *divert_lock(const struct prof_site *site, void *function, uint64_t symbol, void *mutex);

// The first thing that a stand-in does: finds out what it stands in for.
struct diversion divert_take(void);

#endif

// Stand-ins for library functions. A runtime that is loaded by dlopen cannot interpose, and links
// none of these libraries, so instrumented code asks for the stand-in at each call and names the
// real function as it does. Signal-safe and lock-free.
#ifndef PROF_DIVERT_H
#define PROF_DIVERT_H

#include "abi/abi.h"

// Each family of stand-ins but the devices' has a table of these, ended by a null symbol and listed
// in divert.c.
struct stand_in {
  const char *symbol;
  void *function;
  const void *detail; // for a stand-in that serves several symbols
};

struct diversion {
  const struct prof_site *site;
  void (*function)(void);
  const void *detail;
};

// The hook of abi.h.
void *divert(const struct prof_site *site, void *function, uint64_t symbol);

// The first thing that a stand-in does: finds out what it stands in for.
struct diversion divert_take(void);

#endif

// libprof.so is one plugin for every compiler. It uses no compiler's headers or libraries: it finds
// out who loaded it, and hands over to the passes in the folder `libprof` beside it.
#ifndef PROF_PLUGIN_PASSES_H
#define PROF_PLUGIN_PASSES_H

#include <stdbool.h>

struct compiler {
  char title[96];   // "GCC 12.2.0"
  char passes[96];  // the file that it needs, without ".so": "gcc-12"
  char package[96]; // Debian's name for what building that file takes
  bool is_too_new;
};

// Loads the compiler's passes for good, and returns the address of their `entry`. Otherwise says on
// stderr what is wrong and what to do, and returns null.
void *passes_load(const struct compiler *compiler, const char *entry);

#endif

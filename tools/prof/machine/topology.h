// The processors that this process may use, and their caches.
#ifndef PROF_TOPOLOGY_H
#define PROF_TOPOLOGY_H

#include "machine/machine.h"

struct topology {
  int *cpus; // one thread of each core comes before any core's second
  size_t cpu_count;
  struct supply cache_bytes[LEVELS]; // zeros for a level that it lacks, and for memory
  char *name;
};

// Of at most `most_cpus`. The caller frees `cpus` and `name`.
struct topology topology_find(size_t most_cpus);

// The data that each of so many threads should have, for it to come from that level.
size_t topology_working_bytes(const struct topology *topology, enum level level, size_t threads);

#endif

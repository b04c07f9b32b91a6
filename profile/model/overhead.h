// What profiling is estimated to have cost a run, and which tokens cost it. The `feedback` option
// reads this. docs/formats/profile.md describes the fields.
#ifndef PROF_OVERHEAD_H
#define PROF_OVERHEAD_H

#include "model/units.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// All tokens of one name.
struct overhead_token {
  char *name;
  uint64_t entries, cost_ns;
};

// All zeros in a profile without it.
struct profile_overhead {
  uint64_t cpu_ns; // of the process, with the costs below; 0 if the run was too short to tell them
  uint64_t invocation_ns, sampler_ns;
  uint64_t other_ns;             // none of those, nor a token's: marking functions, and hooks
  struct overhead_token *tokens; // the costliest first
  size_t token_count;
  uint64_t *dropped; // hashes of the names that feedback left out of the build; ascending
  size_t dropped_count;
};

void overhead_free(struct profile_overhead *overhead);

// Joins tokens of one name, removes repeated hashes, and sorts both.
void overhead_tidy(struct profile_overhead *overhead);

// The sum, as far as 63 bits hold it.
uint64_t overhead_sum(uint64_t a, uint64_t b);

// The cost of the listed tokens; and that with all other costs.
uint64_t overhead_token_ns(const struct profile_overhead *overhead);
uint64_t overhead_total_ns(const struct profile_overhead *overhead);

// A cost, relative to the CPU time that the run would have taken unprofiled.
double overhead_share(const struct profile_overhead *overhead, uint64_t cost_ns);

// "under 0.1%", "about 2.4%", "at least 20%"
struct figure overhead_figure(double share);

// False unless the overhead is high. The text includes the remedy.
enum { OVERHEAD_WARNING_BYTES = 512 };
bool overhead_warn(const struct profile_overhead *overhead, char text[OVERHEAD_WARNING_BYTES]);

#endif

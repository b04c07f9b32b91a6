// What counted work would cost on a machine, in time and energy.
//
// Arithmetic and data movement overlap, so the time is the longer of the two. Energy does not
// overlap: each operation and byte has its cost, and static power is paid for all the time.
#ifndef PROF_COST_H
#define PROF_COST_H

#include "machine/machine.h"

enum contributor { COST_SINGLE, COST_DOUBLE, COST_LOADS, COST_STORES, COST_STATIC, CONTRIBUTORS };

extern const char *const cost_contributor_names[CONTRIBUTORS];

// For each contributor, how long it is busy and what it uses. The static one is always busy. Energy
// is NaN where the machine file lacks a cost.
struct cost {
  double ns[CONTRIBUTORS], joules[CONTRIBUTORS];
  double cached_ns; // the time if all data were in the fastest cache
  double scaled_ns; // the time if it fell as far short of the peaks as where it was measured
};

struct conditions {
  double threads;
  enum level level; // that the bytes come from
};

// `other_ns` is time that the counts do not cover, which is taken as it is.
struct cost cost_of(const struct machine *machine, const struct profile_counters *counters,
                    double other_ns, struct conditions conditions);

void cost_add(struct cost *sum, const struct cost *more, double times);
double cost_ns(const struct cost *cost);
double cost_joules(const struct cost *cost);
bool cost_is_compute_bound(const struct cost *cost);

// The first key that energy needs and the machine file lacks, or null.
const char *cost_missing_key(const struct machine *machine);

// The smallest cache that holds so much for each thread, or memory.
enum level cost_level(const struct machine *machine, double bytes, double threads);
enum level cost_fastest_level(const struct machine *machine);

#endif

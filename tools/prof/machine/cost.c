#include "machine/cost.h"

#include "machine/work.h"

#include <math.h>

const char *const cost_contributor_names[CONTRIBUTORS] = {"single arithmetic", "double arithmetic",
                                                          "loads", "stores", "static power"};

const char *cost_missing_key(const struct machine *machine) {
  if (isnan(machine->static_watts))
    return "static power";
  if (isnan(machine->flop_joules[SINGLE]))
    return "single energy";
  if (isnan(machine->flop_joules[DOUBLE]))
    return "double energy";
  return isnan(machine->byte_joules[LEVEL_MEMORY]) ? "memory energy" : NULL;
}

// A level without a cost has that of the next one out.
static double byte_joules(const struct machine *machine, enum level level) {
  while (level < LEVEL_MEMORY && isnan(machine->byte_joules[level]))
    level++;
  return machine->byte_joules[level];
}

// Narrow accesses run out of issue slots before they run out of bandwidth.
static double moving_ns(const struct machine *machine, const struct profile_counters *counters,
                        struct conditions conditions) {
  const uint64_t *of = counters->of;
  double accesses = (double)of[COUNTER_SCALAR_ACCESSES] + (double)of[COUNTER_VECTOR_ACCESSES] +
                    (double)of[COUNTER_GATHER_ACCESSES];
  double access_rate = machine_supply(machine->accesses, conditions.threads);
  double bandwidth = machine_supply(machine->bandwidth[conditions.level], conditions.threads);
  return 1e9 * fmax(work_bytes(counters) / bandwidth, access_rate > 0 ? accesses / access_rate : 0);
}

enum level cost_fastest_level(const struct machine *machine) {
  return cost_level(machine, 0, 1);
}

struct cost cost_of(const struct machine *machine, const struct profile_counters *counters,
                    double other_ns, struct conditions conditions) {
  struct cost cost;
  for (enum precision each = SINGLE; each < PRECISIONS; each++) {
    cost.ns[COST_SINGLE + each] =
        1e9 * machine_flop_seconds(machine, counters, each, conditions.threads);
    cost.joules[COST_SINGLE + each] = work_flops(counters, each) * machine->flop_joules[each];
  }
  double move_ns = moving_ns(machine, counters, conditions);
  for (int i = 0; i < 2; i++) {
    double bytes = (double)counters->of[i ? COUNTER_STORED_BYTES : COUNTER_LOADED_BYTES];
    cost.ns[COST_LOADS + i] = bytes > 0 ? move_ns * bytes / work_bytes(counters) : 0;
    cost.joules[COST_LOADS + i] = bytes * byte_joules(machine, conditions.level);
  }
  double arithmetic_ns = cost.ns[COST_SINGLE] + cost.ns[COST_DOUBLE];
  cost.scaled_ns = cost.ns[COST_STATIC] = fmax(arithmetic_ns, move_ns) + other_ns;
  conditions.level = cost_fastest_level(machine);
  cost.cached_ns =
      fmax(arithmetic_ns, fmin(move_ns, moving_ns(machine, counters, conditions))) + other_ns;
  cost.joules[COST_STATIC] = cost.ns[COST_STATIC] * 1e-9 * machine->static_watts;
  return cost;
}

void cost_add(struct cost *sum, const struct cost *more, double times) {
  for (int i = 0; i < CONTRIBUTORS; i++) {
    sum->ns[i] += times * more->ns[i];
    sum->joules[i] += times * more->joules[i];
  }
  sum->cached_ns += times * more->cached_ns;
  sum->scaled_ns += times * more->scaled_ns;
}

double cost_ns(const struct cost *cost) {
  return cost->ns[COST_STATIC];
}

double cost_joules(const struct cost *cost) {
  double joules = 0;
  for (int i = 0; i < CONTRIBUTORS; i++)
    joules += cost->joules[i];
  return joules;
}

bool cost_is_compute_bound(const struct cost *cost) {
  return cost->ns[COST_SINGLE] + cost->ns[COST_DOUBLE] >
         cost->ns[COST_LOADS] + cost->ns[COST_STORES];
}

enum level cost_level(const struct machine *machine, double bytes, double threads) {
  enum level level = LEVEL_L1;
  while (level < LEVEL_MEMORY && (machine->bandwidth[level].all == 0 ||
                                  bytes * threads > machine_supply(machine->size[level], threads)))
    level++;
  return level;
}

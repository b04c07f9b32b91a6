// What follows from a machine's figures. machine_file.c reads them.
#include "machine/machine.h"

#include "machine/work.h"
#include "support/failure.h"

#include <math.h>
#include <stdlib.h>

const char *const machine_level_names[LEVELS] = {"L1", "L2", "L3", "L4", "memory"};

struct machine machine_empty(void) {
  struct machine machine = {.flop_joules = {NAN, NAN}, .static_watts = NAN};
  for (int level = 0; level < LEVELS; level++)
    machine.byte_joules[level] = NAN;
  return machine;
}

void machine_free(struct machine *machine) {
  free(machine->name);
  free(machine->source);
  free(machine->vectors);
}

double machine_supply(struct supply supply, double threads) {
  return fmin(supply.one * threads, supply.all);
}

// The counts do not say which of the doubles were in vectors, so both precisions get the same
// share.
double machine_flop_seconds(const struct machine *machine, const struct profile_counters *counters,
                            enum precision precision, double threads) {
  double vector_rate = machine_supply(machine->vector_flops[precision], threads);
  double scalar_rate = machine_supply(machine->scalar_flops[precision], threads);
  double share = scalar_rate > 0 ? work_vector_share(counters) : 1;
  double flops = work_flops(counters, precision);
  return (flops * share / vector_rate) + (share < 1 ? flops * (1 - share) / scalar_rate : 0);
}

void machine_check_level(const struct machine *machine, int level) {
  if (level >= 0 && machine->bandwidth[level].all == 0)
    fail("the machine file has no \"%s bandwidth\"", machine_level_names[level]);
}

struct figure machine_name_bound(bool is_compute, enum level level) {
  struct figure name = {"compute"};
  if (!is_compute)
    snprintf(name.text, sizeof name.text, level == LEVEL_MEMORY ? "%s" : "memory (%s)",
             machine_level_names[level]);
  return name;
}

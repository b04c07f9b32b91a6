// A machine, as its file describes it. docs/formats/machine-file.md has the format.
#ifndef PROF_MACHINE_H
#define PROF_MACHINE_H

#include "model/profile.h"

#include <jansson.h>

#define MACHINE_FLAG {"machine", 'm', "FILE", "a machine file, as from prof calibrate"}
#define LEVEL_CHOICES "L1|L2|L3|L4|memory"

enum { MACHINE_VERSION = 1, MACHINE_MOST_THREADS = 1 << 20 };
enum precision { SINGLE, DOUBLE, PRECISIONS };
enum level { LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_L4, LEVEL_MEMORY, LEVELS };

extern const char *const machine_level_names[LEVELS];

// What one thread has, and what all have together. Zeros if the file does not say.
struct supply {
  double one, all;
};

// Rates are for a second. An energy or power that the file lacks is NaN.
struct machine {
  char *name, *source, *vectors; // the last two may be null
  double threads;
  struct supply vector_flops[PRECISIONS], scalar_flops[PRECISIONS];
  struct supply accesses;
  struct supply size[LEVELS], bandwidth[LEVELS];
  double flop_joules[PRECISIONS], byte_joules[LEVELS], static_watts;
};

struct machine machine_empty(void);

// Fails the command if `path` is null, or names no machine file.
struct machine machine_load(const char *path);
void machine_write(const struct machine *machine, FILE *stream);
void machine_free(struct machine *machine);

// Each thread brings its own until they reach what all have.
double machine_supply(struct supply supply, double threads);

// Seconds for the operations of one precision, scalar and vector each at their own peak.
double machine_flop_seconds(const struct machine *machine, const struct profile_counters *counters,
                            enum precision precision, double threads);

// `level` is a choice among LEVEL_CHOICES, or -1. Fails the command if the machine lacks it.
void machine_check_level(const struct machine *machine, int level);

// "compute", "memory" or "memory (L2)"
struct figure machine_name_bound(bool is_compute, enum level level);

json_t *machine_describe(const struct machine *machine);

// Prints a title, and the peaks and costs as lines of the configuration.
struct table;
void machine_put_table(const struct table *table, const struct machine *machine);

#endif

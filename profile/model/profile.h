// A profile as plain data. The runtime builds one; the command reads one from JSON; both print it
// with json/ and table/. A profile owns all its arrays and strings, each from malloc. schema.h
// declares its figures.
#ifndef PROF_PROFILE_H
#define PROF_PROFILE_H

#include "model/metrics.h"
#include "model/overhead.h"
#include "model/schema.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { PROFILE_FORMAT_VERSION = 1 };

enum row_kind {
  ROW_FUNCTION,
  ROW_PIPELINE,
  ROW_REGION,
  ROW_PARALLEL,
  ROW_WAIT,
  ROW_POOL_BUSY,
  ROW_OFFLOAD,
  ROW_LIBRARY,
  ROW_SUSPENDED,
  ROW_PROFILER, // libprof's own hooks; a leaf
  ROW_UNSAMPLED,
  ROW_THREAD, // its descendants are another thread's. Under a wait, they explain that wait
  ROW_KINDS
};

// How a time varied among the profiles that were merged. All zeros in a profile of one process.
struct profile_spread {
  uint64_t min_ns, mean_ns, max_ns;
  uint64_t deviation_ns; // the sample standard deviation
  uint32_t slowest;      // indexes the profile's sources
};

// All zeros without the `memory` option.
struct profile_heap {
  HEAP_FIELDS(AS_MEMBER)
};

enum counter { COUNTER_FIELDS(AS_ENUMERATOR) COUNTERS };

// All zeros without the `counters` option.
struct profile_counters {
  uint64_t of[COUNTERS];
};

// All zeros where it is unknown.
struct profile_usage {
  USAGE_FIELDS(AS_MEMBER)
};

enum offload_operation {
  OFFLOAD_ALLOC,
  OFFLOAD_FREE,
  OFFLOAD_WRITE,
  OFFLOAD_READ,
  OFFLOAD_COPY,
  OFFLOAD_LAUNCH,
  OFFLOAD_WAIT,
  OFFLOAD_OPERATIONS
};

struct profile_operation {
  uint64_t calls, ns, bytes; // the time is the host's
};

struct profile_kernel {
  char *name, *device;
  uint64_t calls, device_ns;
};

// How a row reads. All zeros until labels_fill, and wherever its name will do.
struct profile_label {
  char *text;
  // Cut to less than its last `telling_bytes`, it reads like another, and needs its number.
  uint32_t telling_bytes, number;
};

struct profile_row {
  char *name;
  char *symbol;    // never null
  char *signature; // of a C++ function: "Tile<float>::blur(int) const". Otherwise null
  char *file;      // null when unknown
  uint32_t line;   // 0 when unknown
  enum row_kind kind;
  int32_t parent; // -1 for rows[0], the only root; otherwise an earlier row
  ROW_FLAGS(AS_FLAG)
  struct profile_label label;
  ROW_FIELDS(AS_MEMBER)
  struct profile_spread spread; // of total_ns
  struct profile_heap heap;     // allocated in this row itself
  struct profile_counters counters;
};

// The time that a row is judged by: its total, or its self time where the total may be short.
static inline uint64_t row_known_ns(const struct profile_row *row) {
  return row->is_partial ? row->self_ns : row->total_ns;
}

// Something to try. advice/advice.h derives it.
struct profile_advice {
  const char *code, *remedy; // constants. The code is stable, for scripts
  char *row, *label;         // of the row that it is about
  uint64_t stake_ns;         // the wall time that it is about
  char evidence[512];
};

// The runs whose duration fell in one bucket of histogram.h.
struct profile_bucket {
  uint32_t index;
  uint64_t runs;
};

// The values that one prof_param took. A text parameter has an entry for each of its texts.
struct profile_parameter {
  char *name;
  char *text; // null for a number
  uint64_t runs;
  double minimum, maximum, mean; // of a number
};

struct profile_pipeline {
  char *name;
  char *label; // null until labels_fill, and wherever its name will do
  bool process;
  PIPELINE_FIELDS(AS_MEMBER)
  struct profile_bucket *buckets; // ascending, none empty
  size_t bucket_count;
  struct profile_parameter *parameters;
  size_t parameter_count;
  struct profile_row *rows; // at least the root; self times add up to wall_ns
  size_t row_count;
  struct profile_spread spread; // of wall_ns
  // From one merged profile to the next, the mean time of a run has this standard deviation.
  uint64_t run_deviation_ns;
  uint32_t source_count; // merged profiles in which it ran
  struct profile_heap heap;
  struct profile_operation offload[OFFLOAD_OPERATIONS];
  struct profile_operation round_trips; // writes of a buffer that the run had read; no time
  struct profile_kernel *kernels;       // the longest first
  size_t kernel_count;
  struct profile_metrics metrics;
  struct profile_advice *advice; // the most at stake first
  size_t advice_count;
  struct profile_slices *slices; // see slices.h; may be null
};

struct profile_setting {
  char *key, *text;
};

// Something that went wrong or hit a limit while the program ran. The text includes the remedy.
struct profile_warning {
  char *code; // stable, for scripts: "late_ticks"
  char *text;
};

// One of the processes in a merged profile.
struct profile_source {
  char *host;
  int64_t pid, rank;
  uint64_t wall_ns;
  int64_t start_unix_ms; // 0 when unknown
};

struct profile {
  char *program, *host, *cpu;
  char *compiler;     // "clang 19.1.7"; several are joined by ", "; "" when nothing is instrumented
  char *optimization; // "-O2", likewise
  int64_t pid;
  int64_t rank;           // -1 outside MPI
  int64_t start_unix_ms;  // when the process began to be profiled
  uint32_t threads, cpus; // most threads seen at once; processors that the process may use
  double rate_hz, reached_hz;
  bool is_labelled;  // by labels_fill
  char *wait_policy; // OMP_WAIT_POLICY; null if it was not set
  struct profile_usage usage;
  struct profile_overhead overhead;
  struct profile_setting *settings; // from prof_config
  size_t setting_count;
  struct profile_warning *warnings;
  size_t warning_count;
  struct profile_pipeline *pipelines; // the process is first
  size_t pipeline_count;
  struct profile_pipeline *thread_tables; // threads but the main one, by start function
  size_t thread_table_count;
  struct addresses *addresses;    // see addresses.h; null without PROF_LINES
  struct profile_source *sources; // none unless it was merged
  size_t source_count;
};

enum { PROFILE_NAME_BYTES = 24 };

// The name of each kind in JSON.
extern const char profile_kind_names[ROW_KINDS][PROFILE_NAME_BYTES];
extern const char profile_operation_names[OFFLOAD_OPERATIONS][PROFILE_NAME_BYTES];
extern const char profile_counter_names[COUNTERS][PROFILE_NAME_BYTES];

// In JSON a setting stands beside the configuration's own fields. Where its key is one of theirs,
// after any number of these prefixes, it is written with one prefix more.
#define PROFILE_SETTING_PREFIX "user."
bool profile_key_is_reserved(const char *key);

// Frees what the profile owns and zeroes it. Safe on one that is partly built from zeros.
void profile_free(struct profile *profile);
void profile_free_pipeline(struct profile_pipeline *pipeline);
void profile_free_row(struct profile_row *row);
void profile_free_advice(struct profile_pipeline *pipeline);

// Each pipeline in turn, then each thread table, and then null.
struct profile_pipeline *profile_table_at(const struct profile *profile, size_t index);

// Derives each row's total_ns from the self times, and p50_ns and p99_ns from the buckets.
void profile_derive(struct profile_pipeline *pipeline);

// Counts add up, as far as 63 bits hold them. The peak is the larger.
void profile_add_heap(struct profile_heap *sum, struct profile_heap more);
void profile_add_counters(struct profile_counters *sum, const struct profile_counters *more);

bool profile_has_counters(const struct profile_counters *counters);

bool profile_offloads(const struct profile_pipeline *pipeline);

// The wall time outside device operations; 0 where several threads' operations exceed it.
uint64_t profile_host_ns(const struct profile_pipeline *pipeline);

void profile_sort_kernels(struct profile_pipeline *pipeline);

#endif

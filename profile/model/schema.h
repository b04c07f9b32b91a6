// The figures of a row, of a pipeline and of a process, each declared once. The structs of
// profile.h, the JSON writer and reader, merges and filters all follow from these lists, so a new
// figure takes one line here and the code that measures it. Every figure is a uint64_t, and
// every flag a bool.
#ifndef PROF_SCHEMA_H
#define PROF_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The fields of one part stand together, and are written if any of them is not 0.
enum field_part {
  PART_ALWAYS,
  PART_ALONE, // each is a part of its own
  PART_FLAG,  // likewise, and it is a bool, written as `true`
  PART_LOOPS,
  PART_COUNTERS,
  PART_CPU, // from here on, a part is a JSON object: see schema_object_of
  PART_HEAP,
  PART_ROUND_TRIPS,
  PART_USAGE
};

// A field with none of the first three is worked out by whoever merges.
enum field_rule {
  RULE_SUM = 1,       // a sum past 63 bits is an error
  RULE_COUNT = 2,     // a sum that stops at 63 bits
  RULE_MAX = 4,       //
  RULE_STAYS = 8,     // it describes its row, so it is dropped when that is billed to its caller
  RULE_REQUIRED = 16, // in JSON
  RULE_UNREAD = 32,   // the reader derives it again
  RULE_SAMPLED = 64   // a window has its difference, where exact counts are left out
};

// X(member, JSON name, part, rules)
// clang-format off
#define ROW_FIELDS(X)                                                                              \
  /* In this row itself, one for each thread. */                                                   \
  X(samples, "samples", PART_ALWAYS, RULE_SUM | RULE_SAMPLED)                                      \
  /* Wall time, split among a team; and that with its descendants. */                              \
  X(self_ns, "self_ns", PART_ALWAYS, RULE_SUM | RULE_REQUIRED | RULE_SAMPLED)                      \
  X(total_ns, "total_ns", PART_ALWAYS, RULE_UNREAD)                                                \
  /* Self time, not split. With no self_ns, it ran beside the owner. */                            \
  X(thread_ns, "thread_ns", PART_ALWAYS, RULE_SUM | RULE_SAMPLED)                                  \
  CPU_FIELDS(X)                                                                                    \
  /* Of a parallel row: how often it ran, and the sum of its teams' sizes. */                      \
  X(loops, "loops", PART_LOOPS, RULE_SUM | RULE_STAYS)                                             \
  X(team_threads, "team_threads", PART_LOOPS, RULE_SUM | RULE_STAYS)                               \
  /* Of a parallel row, or of a row of tasks outside any. */                                       \
  X(tasks, "tasks", PART_ALONE, RULE_SUM | RULE_STAYS)                                             \
  /* The function's frame, with `memory`. */                                                       \
  X(stack_bytes, "stack_bytes", PART_ALONE, RULE_MAX | RULE_STAYS)

#define ROW_FLAGS(X)                                                                               \
  /* Some of its callees' time may stand beside it, under an ancestor, so total_ns may be */       \
  /* short. A caller that is not partial has all that time under it, so the flag never rises. */   \
  X(is_partial, "partial", PART_FLAG, RULE_MAX | RULE_STAYS)

#define PIPELINE_FIELDS(X)                                                                         \
  /* Of a thread table: the threads that share it. Otherwise 0. */                                 \
  X(thread_count, "count", PART_ALONE, RULE_SUM)                                                   \
  X(runs, "runs", PART_ALWAYS, RULE_SUM | RULE_REQUIRED)                                           \
  X(queries, "queries", PART_ALWAYS, RULE_SUM)                                                     \
  /* Ticks that fell in its runs; and the equally weighted samples that would tell as much. */     \
  X(samples, "samples", PART_ALWAYS, RULE_SUM | RULE_REQUIRED)                                     \
  X(effective_samples, "effective_samples", PART_ALWAYS, 0)                                        \
  X(wall_ns, "wall_ns", PART_ALWAYS, RULE_SUM | RULE_REQUIRED)                                     \
  X(min_ns, "min_ns", PART_ALWAYS, 0)                                                              \
  X(max_ns, "max_ns", PART_ALWAYS, 0)                                                              \
  X(p50_ns, "p50_ns", PART_ALWAYS, 0)                                                              \
  X(p99_ns, "p99_ns", PART_ALWAYS, 0)                                                              \
  CPU_FIELDS(X)

// Own thread time that was checked against the kernel's CPU clock, and the part of it on a CPU.
#define CPU_FIELDS(X)                                                                              \
  X(watched_ns, "watched_ns", PART_CPU, RULE_SUM | RULE_SAMPLED)                                   \
  X(running_ns, "running_ns", PART_CPU, RULE_SUM | RULE_SAMPLED)

// Blocks that instrumented code allocated, and the most that one invocation held at once.
#define HEAP_FIELDS(X)                                                                             \
  X(allocations, "allocations", PART_HEAP, RULE_COUNT)                                             \
  X(bytes, "bytes", PART_HEAP, RULE_COUNT)                                                         \
  X(peak_bytes, "peak_bytes", PART_HEAP, RULE_MAX)

// What a row's own code executed. These name the elements of an array.
#define COUNTER_FIELDS(X)                                                                          \
  X(COUNTER_CALLS, "calls", PART_COUNTERS, RULE_COUNT | RULE_STAYS)                                \
  /* A fused multiply-add is two, and each vector lane counts. */                                  \
  X(COUNTER_FLOPS, "flops", PART_COUNTERS, RULE_COUNT)                                             \
  /* Those of them that vector instructions did, and those on 64 bits or more. */                  \
  X(COUNTER_VECTOR_FLOPS, "vector_flops", PART_COUNTERS, RULE_COUNT)                               \
  X(COUNTER_DOUBLE_FLOPS, "double_flops", PART_COUNTERS, RULE_COUNT)                               \
  /* As issued, whatever the caches made of them. */                                               \
  X(COUNTER_LOADED_BYTES, "loaded_bytes", PART_COUNTERS, RULE_COUNT)                               \
  X(COUNTER_STORED_BYTES, "stored_bytes", PART_COUNTERS, RULE_COUNT)                               \
  X(COUNTER_SCALAR_ACCESSES, "scalar_accesses", PART_COUNTERS, RULE_COUNT)                         \
  X(COUNTER_VECTOR_ACCESSES, "vector_accesses", PART_COUNTERS, RULE_COUNT)                         \
  /* And scatters. */                                                                              \
  X(COUNTER_GATHER_ACCESSES, "gather_accesses", PART_COUNTERS, RULE_COUNT)

// What the kernel counted over the process's whole life.
#define USAGE_FIELDS(X)                                                                            \
  X(user_ns, "user_ns", PART_USAGE, RULE_COUNT)                                                    \
  X(system_ns, "system_ns", PART_USAGE, RULE_COUNT)                                                \
  X(minor_faults, "minor_faults", PART_USAGE, RULE_COUNT)                                          \
  X(peak_pages, "peak_pages", PART_USAGE, RULE_COUNT)                                              \
  /* Of the threads still alive: time that they could run, and the part spent without a CPU. */    \
  X(runnable_ns, "runnable_ns", PART_USAGE, RULE_COUNT)                                            \
  X(queued_ns, "queued_ns", PART_USAGE, RULE_COUNT)
// clang-format on

#define AS_MEMBER(member, key, part, rules) uint64_t member;
#define AS_FLAG(member, key, part, rules) bool member;
#define AS_ENUMERATOR(member, key, part, rules) member,

struct field {
  const char *key;
  size_t offset;
  enum field_part part;
  unsigned rules;
};

// For struct profile_row, profile_pipeline and profile_usage. Each ends with a null key.
extern const struct field row_schema[], pipeline_schema[], usage_schema[];

// The JSON object that holds the field; null if it stands in its record's own.
const char *schema_object_of(const struct field *field);

static inline uint64_t schema_get(const void *record, const struct field *field) {
  const char *at = (const char *)record + field->offset;
  return field->part == PART_FLAG ? *(const bool *)at : *(const uint64_t *)at;
}

static inline void schema_set(void *record, const struct field *field, uint64_t value) {
  char *at = (char *)record + field->offset;
  if (field->part == PART_FLAG)
    *(bool *)at = value;
  else
    *(uint64_t *)at = value;
}

// Adds each field by its rule, unless it has one of the rules in `skipped`. Returns false if a
// RULE_SUM had to stop at 63 bits.
bool schema_add(const struct field *schema, void *sum, const void *more, unsigned skipped);

// Zeroes the fields that schema_add adds.
void schema_clear(const struct field *schema, void *record, unsigned skipped);

#endif

// How an optional feature joins the runtime. No lower layer names one: process/features.c lists
// them, and the rest of the runtime calls the hooks here. Any hook may be null.
#ifndef PROF_FEATURE_H
#define PROF_FEATURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/observer.h"

struct durations;
struct folded_run;
struct row_times;
struct profile;
struct profile_pipeline;
struct profile_row;
struct pipeline;

// A function that the runtime offers in place of a library's; see calls/divert.h.
struct stand_in {
  const char *symbol;
  void *function;
  const void *detail; // for a stand-in that serves several symbols
};

// An environment variable. If `parse` refuses a value, the warning ends with `help`.
struct variable {
  const char *name;
  bool (*parse)(const char *text);
  const char *help;
};

// These records each have room for what features keep in them, which starts as zeros.
enum record_kind { IN_THREAD, IN_JOB, IN_STATS, IN_PIPELINE, RECORD_KINDS };
enum { THREAD_ROOM = 512, JOB_ROOM = 48, STATS_ROOM = 32, PIPELINE_ROOM = 32 };

struct feature {
  uint32_t bytes[RECORD_KINDS]; // that it needs there, aligned as a pointer is
  uint32_t offsets[RECORD_KINDS];
  const struct observer *observer; // from the start. It may call observer_add later, for others
  struct variable variable;
  struct stand_in (*stand_in)(uint64_t symbol); // all null if it has none; signal-safe

  // Its life in the process. The first thread has registered, and there is no sampler yet.
  void (*start)(void);
  void (*fork)(void);                          // in the child, before its reset
  void (*thread_begin)(struct thread *thread); // these two are on that thread, and signal-safe
  void (*thread_end)(struct thread *thread);
  uint64_t (*serve)(uint64_t system_ns); // on the sampler; returns when it must next be called
  void (*exit)(void);                    // on the thread that exits
  void (*conclude)(void);                // before each report at exit or on a signal

  // With the collector's lock.
  void (*reset)(uint64_t now_ns);                     // just before the epoch changes
  void (*set_clock)(bool will_run);                   // before profiling may start or stop
  void (*catch_up)(uint64_t now_ns);                  // before the ticks up to then are billed
  void (*sample)(uint64_t system_ns);                 // after them, on the sampler
  struct row_times *(*process_slice)(uint64_t at_ns); // is billed whatever the process is, or null
  void (*fold)(const struct job *job);                // a job that a tick has touched has ended
  void (*fold_run)(const struct folded_run *run);     // and was a run

  // A snapshot, with that lock too. Each is false without memory. An outline has no rows or slices.
  void (*flush)(void); // first
  void (*put_row)(const struct label *label, struct profile_row *out);
  bool (*put_pipeline)(const struct pipeline *pipeline, struct durations *scratch,
                       struct profile_pipeline *out);
  bool (*put_profile)(struct profile *out); // last, and not for an outline
};

// Ends with null.
extern struct feature *const features[] __attribute__((visibility("hidden")));

#define EACH_FEATURE(each, hook)                                                                   \
  for (struct feature *const *listed = features, *(each); ((each) = *listed); listed++)            \
    if ((each)->hook)

#define CALL_FEATURES(hook, ...)                                                                   \
  EACH_FEATURE (each, hook)                                                                        \
  each->hook(__VA_ARGS__)

// What a feature keeps in a record.
#define FEATURE_STATE(feature, kind, record)                                                       \
  ((void *)((char *)(record)->feature_room + (feature).offsets[kind]))

// Before any record is made: shares out their room. False if there is too little.
bool features_prepare(void);

#endif

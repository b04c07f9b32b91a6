// An event log as the command sees it: a stream of whole runs, whichever format they came in.
#ifndef PROF_LOG_H
#define PROF_LOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A parameter of a run, or an argument of an event.
struct log_value {
  const char *name;
  const char *text; // null for a number
  double number;
};

enum log_kind {
  LOG_CALL,      // from a text log, which does not say more
  LOG_ITERATION, // marks the start of a kernel iteration; its arguments are that line's parameters
  LOG_REGION,
  LOG_PARALLEL,
  LOG_OFFLOAD,
  LOG_PIPELINE, // a nested one, whose own events are in its own run
  LOG_KERNEL,   // on a device, beside the host's events and not between them
  LOG_KINDS
};

extern const char *const log_kind_names[LOG_KINDS];

struct log_event {
  enum log_kind kind;
  const char *name;
  const char *site; // "app.c:40", or another text that is the same in every run; may be ""
  int32_t parent;   // the event of this run that encloses it, or -1
  uint32_t thread;  // in order of first appearance in the run: 0 is the one that began it
  int64_t thread_id;
  const char *device;            // of a kernel; otherwise null
  uint64_t start_ns, latency_ns; // the start counts from the run's
  const struct log_value *arguments;
  size_t argument_count;
};

struct log_run {
  const char *pipeline;
  int64_t pid, thread_id;
  uint64_t start_ns, wall_ns; // the start counts from the log's
  bool is_timed; // false for a plain text log: events stand end to end, and wall_ns is their sum
  const struct log_value *parameters;
  size_t parameter_count;
  const struct log_event *events; // by start time, so an event comes before those that it encloses
  size_t event_count;
  uint64_t dropped_events;
  const char *place;   // "run.log:120", for messages
  bool is_process;     // the pipeline is "(process)"
  bool is_unfinished;  // a process that was killed, which ends with its last event
  bool is_detached;    // from prof_pipeline_open, so it may overlap others on its thread
  bool is_piece;       // only some events of the process: see log_read_pieces
  const char *program; // null for a text log
  int64_t rank;        // -1 outside MPI
};

// What it is given lasts until it returns.
typedef void log_visitor(const struct log_run *run, void *context);

// Visits each whole run of a file, in memory that does not grow with their number. It warns of
// dropped events and of a log that was cut short, and exits with a message if the file is bad.
void log_read(const char *path, log_visitor *visit, void *context);

// The same, but the process's events come as they were written, in pieces with no wall time, even
// if the log was cut short. The process itself then comes with no events.
void log_read_pieces(const char *path, log_visitor *visit, void *context);

#endif

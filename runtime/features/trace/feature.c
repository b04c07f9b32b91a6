// PROF_TRACE: the event log's life in a process.
#include <inttypes.h>

#include "base/host_state.h"
#include "base/output.h"
#include "base/settings.h"
#include "billing/collector.h"
#include "features/trace/trace.h"
#include "features/trace/trace_encoder.h"
#include "features/trace/trace_file.h"
#include "features/trace/trace_note.h"
#include "features/trace/trace_runs.h"
#include "sampler/apart.h"

enum { COLLECT_NS = 5000000, WRITE_NS = 20000000, SWEEP_NS = 1000000000 };
enum { WRITE_BYTES = 1 << 20, MOST_UNWRITTEN_BYTES = 16 << 20 };

static uint64_t write_ns, sweep_ns;
static bool is_forked;

static void start_log(void) {
  encoder_start();
  trace_runs_start();
  trace_file_start();
  write_ns = 0;
}

static void start(void) {
  if (!settings.trace_path)
    return;
  start_log();
  trace_setting.is_on = trace_queue_initialize();
  if (trace_setting.is_on)
    observer_add(&trace_observer);
  else
    output_warn("there is no memory for PROF_TRACE, so no events are logged.");
}

// A child gets a log of its own. Its epoch is about to begin.
static void start_in_child(void) {
  if (!trace_setting.is_on)
    return;
  is_forked = true;
  trace_setting.first_epoch = timeline.epoch + 1;
  trace_setting.start_ns = timeline_now_ns();
  trace_totals = (struct trace_totals){0};
  trace_queue_forget_all();
  start_log();
}

static void write_output(void) {
  trace_file_append(encoder_output->data, encoder_output->size);
  encoder_output->size = 0;
}

static void collect(uint64_t system_ns) {
  trace_runs_collect();
  if (system_ns >= sweep_ns) {
    trace_runs_sweep();
    sweep_ns = system_ns + SWEEP_NS;
  }
}

// The header goes out at once, in place of an earlier run's log. A child that is about to call
// exec has nothing to say, and leaves no file.
static uint64_t serve(uint64_t system_ns) {
  if (!trace_setting.is_on)
    return NEVER_NS;
  collector_lock();
  if (!is_forked)
    encoder_put_header();
  if (encoder_output->size < MOST_UNWRITTEN_BYTES)
    collect(system_ns);
  bool is_due = system_ns >= write_ns || encoder_output->size >= WRITE_BYTES;
  if (is_due)
    trace_runs_flush();
  collector_unlock();
  if (is_due && encoder_output->size) {
    sampler_run_apart(write_output, APART_STANDARD);
    write_ns = system_ns + WRITE_NS;
  }
  return system_ns + COLLECT_NS;
}

// Makes the log whole as things stand. It may still go on.
static void conclude(void) {
  if (!trace_setting.is_on || !collector_lock())
    return;
  struct host_state host_state;
  host_state_save(&host_state);
  uint64_t dropped_events = trace_runs_conclude();
  uint64_t lost_runs = LOAD(trace_totals.lost_runs);
  collector_unlock();
  write_output();
  if (dropped_events || lost_runs)
    output_warn("the event log lacks %" PRIu64 " events and %" PRIu64 " whole runs: they passed "
                "its limits, or were kernels that nothing waited for. Trace fewer, longer regions.",
                dropped_events, lost_runs);
  host_state_restore(&host_state);
}

struct feature trace_feature = {.bytes = {sizeof(struct trace_thread), sizeof(struct trace_job)},
                                .start = start,
                                .fork = start_in_child,
                                .serve = serve,
                                .conclude = conclude};

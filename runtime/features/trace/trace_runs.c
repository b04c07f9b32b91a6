// A thread's note for a run is published before the run ends, but may be in a queue that the pass
// which sees the end has already left. So a run that several threads made notes for is whole only
// after one more pass.
#include "features/trace/trace_runs.h"

#include <unistd.h>

#include "base/warning.h"
#include "features/trace/trace_encoder.h"
#include "features/trace/trace_memory.h"
#include "features/trace/trace_note.h"

enum { BUCKET_BITS = 14, MOST_SPARES = 1 << 12, MOST_IN_ORDER = 256, PROCESS_PART_BYTES = 1 << 16 };
enum { NOTES_AHEAD = 16, ORPHAN_SWEEPS = 3, KERNEL_SWEEPS = 60 };

struct run {
  struct run *next_in_bucket, *next; // the second among those that have ended, or the spares
  job_handle handle;
  struct note end;           // its site is null until it has ended
  uint64_t end_pass;         // in which that was seen
  uint64_t suspect_until_ns; // if it began by then, earlier notes of it may have been refused
  int64_t awaited_kernels;
  uint32_t sweeps; // since it ended
  bool is_spoilt;  // it lacks a parameter
  struct run_draft draft;
};

static struct state {
  _Alignas(64) struct run **buckets, *spares, *latest;
  struct run *ended, *last_ended;
  size_t spare_count, ended_count;
  struct run process;
  struct parameter process_parameters[JOB_MOST_PARAMETERS];
  bool has_process_events, is_process_described;
  uint64_t pass, dropped_events, written_lost_runs;
  uint64_t refused_until_ns; // when a note last found no memory for its run
} state;

void trace_runs_start(void) {
  state = (struct state){0};
}

// A thread's runs are generations of one job, which get neighbouring buckets.
static struct run **bucket_of(job_handle handle) {
  return &state.buckets[(((uint32_t)handle * 0x9e3779b9U) + (handle >> 32)) % (1 << BUCKET_BITS)];
}

static struct run *add_run(job_handle handle) {
  struct run *run = state.spares;
  if (run) {
    state.spares = run->next;
    state.spare_count--;
  } else if (encoder_hold(sizeof *run) && !(run = trace_allocate(sizeof *run))) {
    encoder_release(sizeof *run);
  }
  if (!run) {
    state.refused_until_ns = timeline_now_ns();
    return NULL;
  }
  run->handle = handle;
  run->suspect_until_ns = state.refused_until_ns;
  run->next_in_bucket = *bucket_of(handle);
  return *bucket_of(handle) = run;
}

// Null at the limit of memory.
static struct run *run_of(job_handle handle) {
  if (!handle)
    return &state.process;
  if (state.latest && state.latest->handle == handle)
    return state.latest;
  if (!state.buckets && !(state.buckets = trace_allocate(sizeof *state.buckets << BUCKET_BITS)))
    return NULL;
  struct run *run = *bucket_of(handle);
  while (run && run->handle != handle)
    run = run->next_in_bucket;
  return state.latest = run ? run : add_run(handle);
}

static void remove_run(struct run *run) {
  struct run **link = bucket_of(run->handle);
  while (*link != run)
    link = &(*link)->next_in_bucket;
  *link = run->next_in_bucket;
  state.latest = NULL;
  encoder_clear(&run->draft, state.spare_count < MOST_SPARES);
  if (state.spare_count == MOST_SPARES) {
    encoder_release(sizeof *run);
    trace_free(run, sizeof *run);
    return;
  }
  state.spare_count++;
  run->end.site = NULL;
  run->awaited_kernels = run->sweeps = 0;
  run->is_spoilt = false;
  run->next = state.spares;
  state.spares = run;
}

static void add_event(struct run *run, const struct note *event) {
  state.has_process_events |= run == &state.process;
  if (run == &state.process && run->draft.events.size >= PROCESS_PART_BYTES)
    encoder_put_process_events(&run->draft);
  if (!encoder_add_event(&run->draft, event))
    run->draft.dropped_events++;
}

static void set_process_parameter(const struct parameter *parameter) {
  for (int i = 0; i < JOB_MOST_PARAMETERS; i++) {
    struct parameter *slot = &state.process_parameters[i];
    if (!slot->name || slot->name == parameter->name) {
      *slot = *parameter;
      state.is_process_described = false;
      return;
    }
  }
  warning_raise(WARNING_PARAMETER_LIMIT, parameter->name->name);
}

static void add_to_outer_run(const struct note *end) {
  struct note event = *end;
  event.flags = 0;
  struct run *outer = run_of(end->outer_run);
  if (outer)
    add_event(outer, &event);
}

static void put_run(struct run *run) {
  run->draft.dropped_events += run->awaited_kernels > 0 ? run->awaited_kernels : 0;
  bool is_spoilt = run->is_spoilt || run->end.start_ns < run->suspect_until_ns;
  if (!is_spoilt && encoder_put_run(&run->draft, &run->end))
    state.dropped_events += run->draft.dropped_events + run->end.dropped_events;
  else
    FETCH_ADD(trace_totals.lost_runs, 1);
}

static void finish_run(struct run *run) {
  if (run->end.type == NOTE_RUN)
    put_run(run);
  remove_run(run);
}

// One that is whole still waits behind those that ended before it, unless they are many.
static void end_run(struct run *run, const struct note *end) {
  run->end = *end;
  bool is_whole = !(end->flags & NOTE_IS_SHARED) && !run->awaited_kernels;
  if (is_whole && (!state.ended || state.ended_count >= MOST_IN_ORDER)) {
    finish_run(run);
    return;
  }
  state.ended_count++;
  run->end_pass = state.pass;
  run->sweeps = 0;
  run->next = NULL;
  *(state.ended ? &state.last_ended->next : &state.ended) = run;
  state.last_ended = run;
}

static void take_note(const struct note *note) {
  if (note->type == NOTE_RUN && (note->flags & NOTE_IS_NESTED))
    add_to_outer_run(note);
  struct run *run = run_of(note->run);
  if (!run) {
    FETCH_ADD(trace_totals.lost_runs, note->type == NOTE_RUN);
  } else if (note->type == NOTE_EVENT) {
    add_event(run, note);
  } else if (note->type == NOTE_LAUNCH) {
    run->awaited_kernels++;
  } else if (note->type == NOTE_KERNEL) {
    run->awaited_kernels--;
    add_event(run, note);
  } else if (note->type != NOTE_PARAMETER) {
    end_run(run, note);
  } else if (run == &state.process) {
    set_process_parameter(&note->parameter);
  } else if (!encoder_add_parameter(&run->draft, &note->parameter)) {
    run->is_spoilt = true;
  }
}

static void take_notes(const struct note *notes, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    __builtin_prefetch(&notes[i + NOTES_AHEAD < count ? i + NOTES_AHEAD : i]);
    take_note(&notes[i]);
  }
}

static void put_whole_runs(bool is_patient) {
  state.last_ended = NULL;
  for (struct run **link = &state.ended, *run; (run = *link);) {
    bool is_waiting = is_patient && run->awaited_kernels && run->sweeps < KERNEL_SWEEPS;
    if (run->end_pass == state.pass || is_waiting) {
      state.last_ended = run;
      link = &run->next;
      continue;
    }
    *link = run->next;
    state.ended_count--;
    finish_run(run);
  }
}

static void collect(bool is_patient) {
  state.pass++;
  trace_queue_drain(take_notes);
  put_whole_runs(is_patient);
}

void trace_runs_collect(void) {
  collect(true);
}

static bool is_live(job_handle handle) {
  const struct job *job = job_find(handle);
  return job && (LOAD(job->state) & JOB_LIVE);
}

// An orphan's end was lost, or its notes came after it was written.
void trace_runs_sweep(void) {
  for (size_t i = 0; state.buckets && i < 1 << BUCKET_BITS; i++) {
    for (struct run *run = state.buckets[i], *next; run; run = next) {
      next = run->next_in_bucket;
      if (!is_live(run->handle) && ++run->sweeps >= ORPHAN_SWEEPS && !run->end.site)
        remove_run(run);
    }
  }
}

// Puts its parameters in its draft, and returns its end as of now.
static struct note describe_process(void) {
  struct run *process = &state.process;
  process->draft.parameters.size = process->draft.parameter_count = 0;
  for (int i = 0; i < JOB_MOST_PARAMETERS && state.process_parameters[i].name; i++)
    encoder_add_parameter(&process->draft, &state.process_parameters[i]);
  state.is_process_described = true;
  return (struct note){.thread_id = (uint32_t)getpid(),
                       .site = trace_site_of(LOG_SITE_PIPELINE, &label_process),
                       .start_ns = trace_setting.start_ns,
                       .latency_ns = timeline_now_ns() - trace_setting.start_ns,
                       .dropped_events = LOAD(trace_totals.process_dropped_events)};
}

// A process that is killed writes no end, and its events would belong to no run.
void trace_runs_flush(void) {
  if (state.has_process_events && !state.is_process_described) {
    struct note so_far = describe_process();
    encoder_put_unfinished(&state.process.draft, &so_far);
  }
  encoder_put_process_events(&state.process.draft);
  uint64_t lost_runs = LOAD(trace_totals.lost_runs);
  if (lost_runs != state.written_lost_runs && encoder_put_lost_runs(lost_runs))
    state.written_lost_runs = lost_runs;
}

uint64_t trace_runs_conclude(void) {
  collect(true);
  collect(false);
  struct run *process = &state.process;
  struct note end = describe_process();
  trace_runs_flush();
  end.dropped_events += process->awaited_kernels > 0 ? process->awaited_kernels : 0;
  encoder_put_end(&process->draft, &end);
  return state.dropped_events + process->draft.dropped_events + end.dropped_events;
}

#include "features/trace/trace.h"

#include "core/invocation.h"
#include "core/library_task.h"
#include "core/shared_loop.h"
#include "features/trace/trace_note.h"

struct trace_setting trace_setting;
struct trace_totals trace_totals;

job_handle trace_run_of(const struct thread *thread, job_handle handle) {
  struct job *job = handle ? job_find(handle) : NULL;
  while (job && !LOAD(job->pipeline))
    job = job_find(handle = LOAD(job->parent));
  if (!job || !(LOAD(job->state) & JOB_LIVE) || LOAD(job->epoch) < trace_setting.first_epoch)
    return 0;
  if (LOAD(trace_of_job(job)->thread_id) != trace_thread_id(thread) &&
      !LOAD(trace_of_job(job)->is_shared))
    STORE(trace_of_job(job)->is_shared, true);
  return handle;
}

static void count_dropped(job_handle run) {
  struct job *job = job_find(run);
  if (job)
    FETCH_ADD(trace_of_job(job)->dropped_events, 1);
  else
    FETCH_ADD(trace_totals.process_dropped_events, 1);
}

bool trace_put(struct thread *thread, const struct note *note) {
  struct note *room = trace_queue_reserve(trace_of(thread), 1);
  if (!room) {
    count_dropped(note->run);
    return false;
  }
  *room = *note;
  trace_queue_publish(trace_of(thread), 1);
  return true;
}

void trace_put_event(struct thread *thread, const struct span *span, job_handle job,
                     uint64_t now_ns, uint16_t flags, uint64_t amount) {
  if (span->start_ns < trace_setting.start_ns) // it began before a fork
    return;
  job_handle run = trace_run_of(thread, job);
  struct note *note = trace_queue_reserve(trace_of(thread), 1);
  if (!note) {
    count_dropped(run);
    return;
  }
  now_ns = trace_time(thread, now_ns);
  note->type = NOTE_EVENT;
  note->flags = flags | (span->items ? LOG_HAS_ITEMS : 0);
  note->thread_id = trace_thread_id(thread);
  note->run = run;
  note->site = span->site;
  note->start_ns = span->start_ns;
  note->latency_ns = now_ns > span->start_ns ? now_ns - span->start_ns : 0; // a fiber may move
  note->amount = amount;
  note->items = span->items;
  trace_queue_publish(trace_of(thread), 1);
}

static inline uint64_t read_clock(struct thread *thread) {
  return timeline_at_ns(quick_clock_ns(&thread->clock));
}

static inline void begin(struct thread *thread, struct span *span, struct trace_site *site,
                         const struct job *team, uint64_t items) {
  if (timeline_is_stopped())
    return;
  span->site = site;
  span->team = team;
  span->items = items;
  span->start_ns = trace_time(thread, read_clock(thread));
}

static void trace_region(struct thread *thread, struct frame *frame, const char *where) {
  begin(thread, &frame->span, trace_site_at(LOG_SITE_REGION, frame->region, where), NULL, 0);
}

static void trace_team(struct thread *thread, job_handle team, const struct prof_site *site) {
  const struct label *label = team ? label_of_site(site) : NULL;
  struct frame *frame = label ? &thread->frames[thread->depth - 1] : NULL;
  if (frame)
    begin(thread, &frame->span, trace_site_of(LOG_SITE_PARALLEL, label), frame->job, 0);
}

// Two addresses in one module are the same distance apart wherever it is loaded. The stand-in's
// site is copied with its call, as by unrolling, but the linker keeps one copy of its name.
static uint32_t distance_in_module(const struct prof_site *site, const void *code) {
  return (uint32_t)((uintptr_t)code - ((uintptr_t)&site->name + site->name)) % 1000000;
}

// The thread idles in the loop's row.
static void trace_shared_loop(uint64_t mark, const void *code, uint64_t items) {
  struct thread *thread = mark ? thread_lock() : NULL;
  if (!thread)
    return;
  struct frame *frame = &thread->frames[thread->depth - 1];
  uint32_t number = distance_in_module(thread->diversion.site, code);
  struct trace_site *site = trace_site_of_loop(tree_outside_wait(this_thread.token)->label, number);
  if (frame->mark == mark)
    begin(thread, &frame->span, site, job_find(library_task_job(thread->job)), items);
  thread_unlock(thread);
}

// A shared pool's threads are known once they have run a task, which may be in this very loop.
static uint64_t threads_of(const struct span *loop) {
  enum label_role pool = shared_loop_pool(loop->team);
  if (pool == ROLE_OWN)
    return LOAD(loop->team->team_size);
  uint64_t size = 1 + LOAD(thread_pool_sizes[pool]);
  return loop->items && loop->items < size ? loop->items : size;
}

static void trace_frame_end(struct thread *thread, const struct frame *frame, uint64_t now_ns) {
  const struct span *span = &frame->span;
  trace_put_event(thread, span, frame->outer.job, now_ns ? now_ns : read_clock(thread),
                  span->team ? LOG_HAS_AMOUNT : 0, span->team ? threads_of(span) : 0);
}

void trace_pipeline_begin_at(const char *name, const char *where) {
  struct thread *thread = UNLIKELY(trace_setting.is_on) ? thread_lock() : NULL;
  if (thread) {
    trace_of(thread)->where = where;
    thread_unlock(thread);
  }
  invocation_begin(name);
  if (thread)
    trace_of(thread)->where = NULL;
}

static void trace_run_begin(struct job *job, job_handle handle) {
  (void)handle;
  struct thread *thread = this_thread.record;
  const struct label *label = LOAD(job->pipeline)->label;
  const char *where = trace_of(thread)->where;
  trace_of_job(job)->site = !where && label->file ? trace_site_of(LOG_SITE_PIPELINE, label)
                                                  : trace_site_at(LOG_SITE_PIPELINE, label, where);
  STORE(trace_of_job(job)->thread_id, trace_thread_id(thread));
  STORE(trace_of_job(job)->is_shared, false);
  STORE(trace_of_job(job)->dropped_events, 0);
}

static uint32_t copy_parameters(struct job *job, job_handle handle, struct note *notes) {
  uint32_t count = 0;
  for (; count < JOB_MOST_PARAMETERS && LOAD(job->parameters[count].name); count++) {
    const struct parameter *slot = &job->parameters[count];
    notes[count].type = NOTE_PARAMETER;
    notes[count].run = handle;
    notes[count].parameter = (struct parameter){
        .name = LOAD(slot->name), .text = LOAD(slot->text), .number_bits = LOAD(slot->number_bits)};
  }
  return count;
}

// A run goes with all its parameters or not at all.
static void trace_run_end(struct thread *thread, const struct ended_run *run) {
  struct job *job = run->job;
  job_handle handle = run->handle;
  uint32_t flags = run->flags;
  uint64_t now_ns = run->end_ns;
  if (LOAD(job->epoch) < trace_setting.first_epoch)
    return;
  bool is_run = !(flags & JOB_QUERY);
  job_handle outer_run = trace_run_of(thread, LOAD(job->parent));
  struct note *notes = trace_of_job(job)->site
                           ? trace_queue_reserve(trace_of(thread), JOB_MOST_PARAMETERS + 1)
                           : NULL;
  if (!notes) {
    FETCH_ADD(trace_totals.lost_runs, is_run);
    if (is_run && !(flags & JOB_OPENED))
      count_dropped(outer_run);
    return;
  }
  uint32_t count = is_run ? copy_parameters(job, handle, notes) : 0;
  notes[count] = (struct note){.type = is_run ? NOTE_RUN : NOTE_QUERY,
                               .flags = flags & JOB_OPENED ? LOG_RUN_DETACHED : NOTE_IS_NESTED,
                               .thread_id = LOAD(trace_of_job(job)->thread_id),
                               .run = handle,
                               .site = trace_of_job(job)->site,
                               .start_ns = LOAD(job->start_ns),
                               .latency_ns = now_ns - LOAD(job->start_ns),
                               .outer_run = outer_run,
                               .dropped_events = LOAD(trace_of_job(job)->dropped_events)};
  if (LOAD(trace_of_job(job)->is_shared) || notes[count].thread_id != trace_thread_id(thread))
    notes[count].flags |= NOTE_IS_SHARED;
  trace_queue_publish(trace_of(thread), count + 1);
  trace_time(thread, now_ns);
}

// A pipeline that began while profiling was stopped has no job, but its parameters are its own.
static bool is_in_passive_run(const struct thread *thread) {
  for (uint32_t i = 0; i < thread->depth; i++)
    if (thread->frames[i].kind == FRAME_PASSIVE)
      return true;
  return false;
}

static void trace_parameter(struct thread *thread, const struct parameter *parameter) {
  if (!job_invocation(thread->job) && !is_in_passive_run(thread))
    trace_put(thread, &(struct note){.type = NOTE_PARAMETER, .parameter = *parameter});
}

const struct observer trace_observer = {.run_begin = trace_run_begin,
                                        .run_end = trace_run_end,
                                        .parameter = trace_parameter,
                                        .region_begin = trace_region,
                                        .team_begin = trace_team,
                                        .shared_loop_begin = trace_shared_loop,
                                        .span_end = trace_frame_end};

#include "core/invocation.h"

#include "base/warning.h"
#include "core/count.h"
#include "core/frame.h"
#include "core/parameter.h"
#include "core/suspension.h"
#include "core/task.h"

// The usual start and end are each one function, with all that is rare kept out of line.
#define USUAL static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline))

USUAL job_handle start(struct job *job, struct run_stats *stats, struct place from, uint64_t now_ns,
                       uint32_t flags) {
  STORE(job->pipeline, stats->pipeline);
  STORE(job->parent, from.job);
  STORE(job->anchor, from.token);
  STORE(job->context, from.context);
  STORE(job->start_ns, now_ns);
  STORE(job->epoch, LOAD(timeline.epoch));
  job_handle handle = job_start(job, flags);
  NOTIFY(run_begin, job, handle);
  return handle;
}

RARE bool is_running(job_handle handle, const struct pipeline *pipeline) {
  for (const struct job *job; handle && (job = job_find(handle)); handle = LOAD(job->parent))
    if (LOAD(job->pipeline) == pipeline)
      return LOAD(job->state) & JOB_LIVE;
  return false;
}

// A longjmp to code without the plugin goes unseen. It shows when the marked function is entered
// again from no deeper in the stack than the call that seems to be running.
RARE bool end_abandoned(struct thread *thread, const struct run_stats *stats, const void *stack) {
  for (uint32_t i = thread->fibers.base ? thread->fibers.host_depth : 0; stack && i < thread->depth;
       i++) {
    struct frame *frame = &thread->frames[i];
    if (frame->kind == FRAME_INVOCATION && frame->stats == stats) {
      if (!frame->is_scoped || (uintptr_t)stack < (uintptr_t)frame->stack)
        return false;
      frame_end(thread, frame);
      return true;
    }
  }
  return false;
}

// Recursion needs one frame however deep it goes. `reentered` is null if nothing is being counted.
RARE uint64_t begin_passive(struct thread *thread, struct run_stats *reentered, bool is_scoped) {
  struct frame *frame = frame_under_regions(thread);
  if (frame && frame->kind == FRAME_PASSIVE && frame->stats == reentered &&
      frame->is_scoped == is_scoped) {
    frame->repeats++;
    return is_scoped ? FRAME_REPEAT_MARK : 0;
  }
  frame = frame_push(thread, FRAME_PASSIVE, is_scoped);
  if (!frame) {
    if (!is_scoped)
      frame_ignore_begin(thread, FRAME_INVOCATION);
    return 0;
  }
  frame->stats = reentered;
  return frame->mark;
}

// `stack` is null for an explicit begin.
USUAL uint64_t begin(struct thread *thread, struct run_stats *stats, void *stack) {
  bool is_scoped = stack != NULL;
  if (!stats || timeline_is_stopped())
    return begin_passive(thread, NULL, is_scoped);
  if (thread->job && is_running(thread->job, stats->pipeline) &&
      !end_abandoned(thread, stats, stack))
    return begin_passive(thread, stats, is_scoped);
  if (thread->depth == THREAD_MOST_FRAMES) {
    warning_raise(WARNING_NESTING_LIMIT, NULL);
    return begin_passive(thread, NULL, is_scoped);
  }
  struct frame *frame = frame_push(thread, FRAME_INVOCATION, is_scoped);
  struct job *job = job_allocate(&thread->spares);
  if (!job) {
    thread->depth--;
    return begin_passive(thread, NULL, is_scoped);
  }
  __atomic_signal_fence(__ATOMIC_SEQ_CST); // the frame names it only once it has left the spares
  frame->job = job;
  frame->stats = stats;
  frame->stack = stack;
  STORE(job->owner, thread);
  frame->handle = start(job, stats, frame->outer, thread_settle(thread), 0);
  thread_move(thread, (struct place){frame->outer.token, frame->handle, NULL});
  NOTIFY(run_entered, thread);
  return frame->mark;
}

uint64_t invocation_enter(const struct prof_site *site, void *stack) {
  struct thread *thread = thread_lock();
  if (!thread)
    return 0;
  struct run_stats *stats = run_stats_find(thread, site_identity(site));
  const struct label *label = stats ? NULL : label_of_site(site);
  uint64_t mark = begin(thread, label ? run_stats_of(thread, label) : stats, stack);
  thread_unlock(thread);
  return mark;
}

static struct run_stats *named_stats(struct thread *thread, const char *name) {
  struct run_stats *stats =
      name ? run_stats_find(thread, prof_identity(PROF_SITE_PIPELINE, name)) : NULL;
  return stats ? stats : run_stats_of(thread, label_of_name(PROF_SITE_PIPELINE, name));
}

void invocation_begin(const char *name) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  begin(thread, named_stats(thread, name), NULL);
  thread_unlock(thread);
}

static void end_explicit(struct thread *thread) {
  for (uint32_t i = thread->depth; i-- > 0;) {
    struct frame *frame = &thread->frames[i];
    if (frame->is_scoped || (frame->kind != FRAME_INVOCATION && frame->kind != FRAME_PASSIVE))
      continue;
    if (frame->repeats)
      frame->repeats--;
    else
      frame_end(thread, frame);
    return;
  }
  warning_raise(WARNING_PIPELINE_MISMATCH, NULL);
}

void invocation_end(void) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  if (!frame_ignore_end(thread, FRAME_INVOCATION))
    end_explicit(thread);
  thread_unlock(thread);
}

// Closes whatever the invocation gathered besides its time, and returns its flags.
RARE uint32_t close_extras(struct thread *thread, struct ended_run run, bool is_deferred) {
  NOTIFY(run_end, thread, &run);
  NOTIFY(run_measured, &run);
  bool may_join = is_deferred && run.stats && !(run.flags & JOB_KEPT);
  uint64_t suspended_ns = may_join ? suspension_ns(&run) : 0;
  if (LOAD(run.job->has_parameters))
    parameter_take_all(&run, suspended_ns);
  if (LOAD(run.job->counts))
    count_close(run.job, run.stats != NULL);
  return may_join && !suspension_join(&run, suspended_ns) ? run.flags | JOB_KEPT : run.flags;
}

USUAL void finish(struct thread *thread, struct job *job, job_handle handle,
                  struct run_stats *stats, uint64_t now_ns) {
  uint64_t start_ns = LOAD(job->start_ns);
  if (now_ns < start_ns) // profiling was stopped as it began
    now_ns = start_ns;
  bool is_deferred = UNLIKELY(LOAD(job->state) & JOB_DETACHED) &&
                     suspension_keep_or_defer(handle, start_ns, now_ns);
  uint32_t flags = job_end(job, handle);
  if (!flags)
    return;
  bool counts = stats && LOAD(job->epoch) == LOAD(timeline.epoch);
  bool is_run = counts && !(flags & JOB_QUERY);
  if (is_run)
    flags |= run_stats_add_run(stats, now_ns - start_ns);
  else if (counts)
    run_stats_add_query(stats);
  if (IS_OBSERVED(run_end) || IS_OBSERVED(run_measured) || LOAD(job->has_parameters) ||
      LOAD(job->counts) || is_deferred)
    flags = close_extras(
        thread,
        (struct ended_run){job, handle, flags, is_run ? stats : NULL, now_ns, now_ns - start_ns, 0},
        is_deferred);
  job_retire(job, flags, now_ns, &thread->spares);
}

void invocation_pop(struct thread *thread, struct frame *top) {
  thread->depth--;
  __atomic_signal_fence(__ATOMIC_SEQ_CST); // for interruption.c
  uint64_t now_ns = thread_settle(thread);
  if (UNLIKELY(top->span.site))
    NOTIFY(span_end, thread, top, now_ns);
  thread_move(thread, (struct place){this_thread.token, top->outer.job, top->outer.context});
  finish(thread, top->job, top->handle, top->stats, now_ns);
}

prof_task invocation_open(const char *name) {
  struct place place = {0};
  struct thread *thread = thread_lock();
  if (!thread)
    return task_from_place(place);
  struct run_stats *stats = timeline_is_stopped() ? NULL : named_stats(thread, name);
  struct job *job = stats ? job_allocate(&thread->spares) : NULL;
  if (job) {
    place.token = &tree_root;
    STORE(job->owner, NULL);
    place.job = start(job, stats, place, timeline_now_ns(), JOB_OPENED | JOB_DETACHED);
  }
  thread_unlock(thread);
  return task_from_place(place);
}

// Only what prof_pipeline_open made can be closed: other invocations belong to a thread's frame.
void invocation_close(prof_task task) {
  job_handle handle = task_to_place(task).job;
  struct job *job = job_find(handle);
  struct pipeline *pipeline = job ? LOAD(job->pipeline) : NULL;
  struct thread *thread = pipeline && (LOAD(job->state) & JOB_OPENED) ? thread_lock() : NULL;
  if (!thread)
    return;
  finish(thread, job, handle, run_stats_of(thread, pipeline->label), thread_settle(thread));
  thread_unlock(thread);
}

// A pipeline that asks itself for a size is still one run, and that inner call is the query.
void invocation_query(void) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  const struct frame *frame = frame_under_regions(thread);
  if (frame && frame->kind == FRAME_PASSIVE) {
    if (frame->stats)
      run_stats_add_query(frame->stats);
  } else if (!job_mark(job_invocation(thread->job), JOB_QUERY) && !frame) {
    warning_raise(WARNING_STRAY_QUERY, NULL);
  }
  thread_unlock(thread);
}

void invocation_query_if(uint64_t holds) {
  if (holds)
    invocation_query();
}

// The thread notes the depth of its frames as it takes its lock. A frame's `outer` is written
// before the depth rises, and the depth falls before anything else is undone. So any difference
// names the frame that was being changed, and that frame says where the thread belongs.
#include "core/interruption.h"

#include "core/invocation.h"

static bool recount_spares(struct spare_jobs *spares, const struct job *sought) {
  bool has_it = false;
  spares->count = 0;
  for (const struct job *job = spares->first; job; job = job->next) {
    spares->count++;
    has_it |= job == sought;
  }
  return has_it;
}

// The job is the thread's, whether or not it had been started.
static void undo_begin(struct thread *thread, struct job *job) {
  job_handle handle = job_handle_of(job);
  job_retire(job, job_end(job, handle), timeline_now_ns(), &thread->spares);
}

// A job that has ended is still the thread's until it is among the spares or has been handed over,
// which sets its end or happens because the spares are full.
static void complete_end(struct thread *thread, struct frame *frame) {
  struct job *job = frame->job;
  uint64_t state = ACQUIRE(job->state);
  bool is_spare = recount_spares(&thread->spares, job);
  if (job_state_has(state, frame->handle, JOB_LIVE)) {
    thread->depth++;
    invocation_pop(thread, frame);
  } else if (state >> 32 == frame->handle >> 32 && !LOAD(job->end_ns) && !is_spare &&
             thread->spares.count < JOB_MOST_SPARES) {
    job_retire(job, (uint32_t)state, timeline_now_ns(), &thread->spares);
  }
}

void interruption_mend(struct thread *thread) {
  uint32_t depth_before = thread->locked_depth;
  if (thread->version % 2)
    STORE(thread->version, thread->version + 1);
  thread->clock.valid_cycles = 0;
  recount_spares(&thread->spares, NULL);
  if (thread->depth == depth_before)
    return;
  bool was_beginning = thread->depth > depth_before;
  if (was_beginning)
    thread->depth = depth_before;
  struct frame *frame = &thread->frames[thread->depth];
  thread_move(thread, (struct place){this_thread.token, frame->outer.job, frame->outer.context});
  if (frame->kind == FRAME_INVOCATION && frame->job) {
    if (was_beginning)
      undo_begin(thread, frame->job);
    else
      complete_end(thread, frame);
  }
}

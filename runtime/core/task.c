#include "core/task.h"

#include "base/warning.h"
#include "core/frame.h"

// It names the invocation and not a team within it, which the task may well outlive.
prof_task task_capture(void) {
  struct place place = {0};
  struct thread *thread = thread_lock();
  if (thread) {
    place = thread_place(thread);
    place.job = job_invocation(place.job);
    thread_unlock(thread);
  }
  return task_from_place(place);
}

static void enter(struct thread *thread, struct place origin) {
  if (!frame_push(thread, FRAME_TASK, false)) {
    frame_ignore_begin(thread, FRAME_TASK);
    return;
  }
  thread_settle(thread);
  for (const struct job *left = job_mark(thread->job, JOB_DETACHED); left;)
    left = job_mark(LOAD(left->parent), JOB_DETACHED);
  struct place place = {this_thread.token, origin.job, NULL};
  const struct job *job = job_find(origin.job);
  const struct thread *owner = job ? LOAD(job->owner) : NULL;
  if (origin.token)
    place.context = context_of_task(origin.context, place.token, origin.token,
                                    owner && owner != thread ? TASK_BESIDE : TASK_OF_OWNER);
  thread_move(thread, place);
}

void task_enter(prof_task task) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  enter(thread, task_to_place(task));
  thread_unlock(thread);
}

static void leave(struct thread *thread) {
  for (uint32_t i = thread->depth; i-- > 0;) {
    if (thread->frames[i].kind == FRAME_TASK) {
      frame_end(thread, &thread->frames[i]);
      return;
    }
  }
  warning_raise(WARNING_TASK_MISMATCH, NULL);
}

void task_leave(void) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  if (!frame_ignore_end(thread, FRAME_TASK))
    leave(thread);
  thread_unlock(thread);
}

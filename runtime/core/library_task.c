#include "core/library_task.h"

#include "core/frame.h"
#include "core/loop_count.h"

job_handle library_task_job(job_handle handle) {
  const struct job *job = job_find(handle);
  return job && !LOAD(job->pipeline) && LOAD(job->lender) ? LOAD(job->parent) : handle;
}

// libgomp creates a taskloop's tasks in the call that waits for them.
struct place library_task_capture(void) {
  struct thread *thread = thread_lock();
  if (!thread)
    return (struct place){0};
  struct place place = thread_place(thread);
  place.token = tree_child_in_role(tree_outside_wait(place.token), ROLE_TASK);
  place.job = library_task_job(place.job);
  thread_unlock(thread);
  return place;
}

void library_task_count(struct place place) {
  const struct job *job = job_find(place.job);
  if (job && !LOAD(job->pipeline))
    place = (struct place){LOAD(job->anchor), place.job, LOAD(job->context)};
  if (place.token)
    loop_count_add(loop_count_at(place), (struct loop_count){.tasks = 1});
}

static bool is_within(job_handle inner, job_handle outer) {
  for (const struct job *job; inner != outer && (job = job_find(inner));)
    inner = LOAD(job->parent);
  return inner == outer;
}

// A thread that waits for its own invocation's tasks may be given another's.
static bool leaves_invocation(const struct thread *thread, job_handle to) {
  job_handle own = thread->job == to ? 0 : job_invocation(thread->job);
  return own && !is_within(to, own);
}

// A loan is a team of one within the task's job, whose record says where the thread is missed.
// Settling a tick keeps only the jobs that the thread is in, so those that it leaves are kept here.
static struct frame *lend(struct thread *thread, job_handle to) {
  struct job *loan = thread->depth < THREAD_MOST_FRAMES ? job_allocate(&thread->spares) : NULL;
  if (!loan)
    return NULL;
  for (const struct job *left = job_mark(thread->job, JOB_KEPT); left;)
    left = job_mark(LOAD(left->parent), JOB_KEPT);
  struct frame *frame = frame_push(thread, FRAME_TEAM, true);
  STORE(loan->pipeline, NULL);
  STORE(loan->parent, to);
  STORE(loan->lender, thread->job);
  STORE(loan->owner, thread);
  STORE(loan->anchor, tree_outside_wait(this_thread.token));
  STORE(loan->context, thread->context);
  STORE(loan->team_size, 1);
  frame->job = loan;
  frame->handle = job_start(loan, 0);
  return frame;
}

uint64_t library_task_enter(struct place place) {
  struct thread *thread = place.token ? thread_lock() : NULL;
  if (!thread)
    return 0;
  struct frame *frame = leaves_invocation(thread, place.job) ? lend(thread, place.job) : NULL;
  if (frame)
    place.job = frame->handle;
  else
    frame = frame_push(thread, FRAME_MEMBER, true);
  uint64_t mark = 0;
  if (frame) {
    thread_settle(thread);
    thread_move(thread, place);
    mark = frame->mark;
  }
  thread_unlock(thread);
  return mark;
}

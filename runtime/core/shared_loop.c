#include "core/shared_loop.h"

#include "core/frame.h"
#include "core/library_task.h"
#include "core/loop_count.h"
#include "core/team.h"

enum label_role shared_loop_pool(const struct job *job) {
  bool is_team = job && !LOAD(job->pipeline) && !LOAD(job->lender);
  return is_team ? LOAD(job->anchor)->label->role : ROLE_OWN;
}

static uint32_t team_size(enum label_role pool, uint64_t most_threads) {
  uint32_t size = 1 + LOAD(thread_pool_sizes[pool]);
  return most_threads < size ? (uint32_t)most_threads : size;
}

// A loop inside another of the same invocation has the same threads, so it is a row and no team.
static struct frame *begin(struct thread *thread, struct place *place, enum label_role pool,
                           uint32_t size) {
  if (shared_loop_pool(job_find(place->job)) == pool) {
    struct frame *frame = frame_push(thread, FRAME_MEMBER, true);
    struct place idle = {tree_child(place->token, &label_idle), thread->job, thread->context};
    if (frame) {
      thread_settle(thread);
      thread_move(thread, idle);
    }
    return frame;
  }
  struct frame *frame = team_open(thread, place->token, size);
  if (frame)
    place->job = frame->handle;
  return frame;
}

struct shared_loop shared_loop_begin(enum label_role pool, uint64_t most_threads) {
  struct shared_loop loop = {0};
  struct thread *thread = thread_lock();
  if (!thread)
    return loop;
  struct place place = {tree_child_in_role(this_thread.token, pool), library_task_job(thread->job),
                        thread->context};
  uint32_t size = team_size(pool, most_threads);
  const struct frame *frame = begin(thread, &place, pool, size);
  if (frame) {
    loop = (struct shared_loop){place, frame->mark, size, most_threads};
    loop_count_add(loop_count_at(place), (struct loop_count){.loops = 1, .threads = size});
  }
  thread_unlock(thread);
  return loop;
}

// Threads whose first task was in this loop were in its team all along.
void shared_loop_end(const struct shared_loop *loop) {
  uint32_t size = loop->mark ? team_size(loop->place.token->label->role, loop->most_threads) : 0;
  if (size > loop->threads)
    loop_count_add(loop_count_at(loop->place),
                   (struct loop_count){.threads = size - loop->threads});
  frame_leave(loop->mark);
}

void shared_loop_count_tasks(struct place place, uint64_t tasks) {
  if (place.token)
    loop_count_add(loop_count_at(place), (struct loop_count){.tasks = tasks});
}

// Only the pool's own threads come to a task from outside all instrumented code.
uint64_t shared_loop_enter(enum label_role pool, struct place place) {
  struct thread *thread = thread_lock();
  if (!thread)
    return 0;
  if (thread->pool == ROLE_OWN && this_thread.token == &tree_root && !thread->depth) {
    thread->pool = pool;
    FETCH_ADD(thread_pool_sizes[pool], 1);
    thread_play(thread, TEAM_MEMBER);
  }
  thread_unlock(thread);
  return library_task_enter(place);
}

void shared_loop_abandon(void) {
  struct thread *thread = thread_lock();
  if (!thread)
    return;
  for (uint32_t i = thread->depth; i-- > 0;) {
    if (thread->frames[i].kind == FRAME_TEAM || thread->frames[i].kind == FRAME_MEMBER) {
      frame_end(thread, &thread->frames[i]);
      break;
    }
  }
  thread_unlock(thread);
}

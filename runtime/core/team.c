#include "core/team.h"

#include "core/frame.h"
#include "core/standing_team.h"

struct frame *team_open(struct thread *thread, struct node *parallel, uint32_t size) {
  struct job *job = thread->depth < THREAD_MOST_FRAMES ? job_allocate(&thread->spares) : NULL;
  if (!job)
    return NULL;
  struct frame *frame = frame_push(thread, FRAME_TEAM, true);
  STORE(job->pipeline, NULL);
  STORE(job->parent, thread->job);
  STORE(job->lender, 0);
  STORE(job->owner, thread);
  STORE(job->anchor, parallel);
  STORE(job->context, thread->context);
  STORE(job->team_size, size);
  frame->job = job;
  frame->handle = job_start(job, 0);
  thread_play(thread, TEAM_LEADER);
  struct place idle = {tree_child(parallel, &label_idle), frame->handle, thread->context};
  thread_settle(thread);
  thread_move(thread, idle);
  return frame;
}

uint64_t team_begin(const struct prof_site *site) {
  struct thread *thread = thread_lock();
  if (!thread)
    return 0;
  struct node *parallel = tree_child_at(this_thread.token, site);
  const struct frame *frame = standing_team_resume(thread, parallel);
  if (!frame && (frame = team_open(thread, parallel, 1)))
    standing_team_keep(thread, frame);
  job_handle team = frame ? frame->handle : 0;
  NOTIFY(team_begin, thread, team, site);
  thread_unlock(thread);
  return team;
}

void team_end(uint64_t team) {
  struct thread *thread = team ? thread_lock() : NULL;
  if (!thread)
    return;
  for (uint32_t i = thread->depth; i-- > 0;) {
    if (thread->frames[i].kind == FRAME_TEAM && thread->frames[i].handle == team) {
      standing_team_rest(thread, &thread->frames[i]);
      frame_end(thread, &thread->frames[i]);
      break;
    }
  }
  thread_unlock(thread);
}

// Only the master stores the size, and only a new one, which keeps the record's cache line shared.
uint64_t team_member_enter(uint64_t team, uint64_t team_size) {
  struct job *job = team ? job_record(team) : NULL;
  struct thread *thread = job ? thread_lock() : NULL;
  if (!thread)
    return 0;
  struct frame *frame = frame_push(thread, FRAME_MEMBER, true);
  if (frame) {
    if (thread->job == team) {
      loop_count_add(standing_team_count(thread, job, team),
                     (struct loop_count){.loops = 1, .threads = team_size, .tasks = team_size});
      if (LOAD(job->team_size) != team_size)
        STORE(job->team_size, (uint32_t)team_size);
    }
    thread_play(thread, TEAM_MEMBER);
    thread_settle(thread);
    thread_move(thread, (struct place){LOAD(job->anchor), team, LOAD(job->context)});
  }
  uint64_t mark = frame ? frame->mark : 0;
  thread_unlock(thread);
  return mark;
}

// The others do not ask for the size, which libgomp keeps where the master has just written.
void team_member_run(struct prof_closure *closure) {
  bool is_master = this_thread.record && this_thread.record->job == closure->team;
  uint64_t mark = team_member_enter(closure->team, is_master ? (uint64_t)closure->team_size() : 0);
  closure->body(closure->data);
  frame_leave(mark);
}

struct prof_closure *team_closure(struct prof_closure *closure) {
  struct thread *thread = closure->team ? thread_lock() : NULL;
  if (!thread)
    return closure;
  closure = standing_team_closure(thread, closure);
  thread_unlock(thread);
  return closure;
}

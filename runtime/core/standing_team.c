#include "core/standing_team.h"

#include "base/arena.h"
#include "core/frame.h"

enum { STANDING_TEAMS = 16 };

struct standing_team {
  _Alignas(CACHE_LINE) struct prof_closure closure; // all that the members read here
  _Alignas(CACHE_LINE) struct job *job;
  job_handle handle;
  struct node *idle;
  struct kept_count count;
  job_handle invocation; // that the count is for
  bool is_resting;
};

static struct standing_team *room_for(const struct thread *thread, const struct node *parallel) {
  uint64_t hash = (uintptr_t)parallel * 0x9e3779b97f4a7c15U;
  return thread->teams ? &thread->teams[(hash >> 32) % STANDING_TEAMS] : NULL;
}

static struct standing_team *find(const struct thread *thread, const struct job *job,
                                  job_handle handle) {
  struct standing_team *team = job ? room_for(thread, LOAD(job->anchor)) : NULL;
  return team && team->handle == handle ? team : NULL;
}

// A team that a tick has touched is still to be billed to its old parent. No tick can touch one
// that is not live.
static bool adopt(struct standing_team *team, job_handle parent) {
  uint64_t generation = team->handle >> 32 << 32;
  uint64_t untouched = generation | JOB_LIVE;
  if (!COMPARE_SWAP(team->job->state, untouched, generation))
    return false;
  STORE(team->job->parent, parent);
  RELEASE(team->job->state, untouched);
  return true;
}

struct frame *standing_team_resume(struct thread *thread, struct node *parallel) {
  struct standing_team *team = room_for(thread, parallel);
  if (!team || !team->is_resting || LOAD(team->job->anchor) != parallel ||
      LOAD(team->job->context) != thread->context)
    return NULL;
  if (LOAD(team->job->parent) != thread->job && !adopt(team, thread->job))
    return NULL;
  struct frame *frame = frame_push(thread, FRAME_TEAM, true);
  if (!frame)
    return NULL;
  team->is_resting = false;
  frame->job = team->job;
  frame->handle = team->handle;
  thread_settle(thread);
  thread_move(thread, (struct place){team->idle, team->handle, thread->context});
  return frame;
}

// A team that an exception or a longjmp left has been ended with its frame.
static bool is_running(const struct standing_team *team) {
  const struct job *job = team->is_resting ? NULL : job_find(team->handle);
  return job && (LOAD(job->state) & JOB_LIVE);
}

void standing_team_keep(struct thread *thread, const struct frame *frame) {
  if (!thread->teams)
    thread->teams = arena_allocate(STANDING_TEAMS * sizeof *thread->teams);
  struct standing_team *team = room_for(thread, LOAD(frame->job->anchor));
  if (!team || is_running(team))
    return;
  if (team->is_resting) {
    team->is_resting = false;
    uint32_t flags = job_end(team->job, team->handle);
    job_retire(team->job, flags, flags & JOB_KEPT ? thread_settle(thread) : 0, &thread->spares);
  }
  team->job = frame->job;
  team->handle = frame->handle;
  team->idle = this_thread.token;
  team->count.count = NULL;
}

void standing_team_rest(struct thread *thread, struct frame *frame) {
  struct standing_team *team = find(thread, frame->job, frame->handle);
  if (team) {
    frame->kind = FRAME_MEMBER; // ends in the same way, but owns no job
    team->is_resting = true;
  }
}

struct count *standing_team_count(struct thread *thread, const struct job *job, job_handle team) {
  struct standing_team *standing = find(thread, job, team);
  job_handle invocation = job_invocation(team);
  if (standing && standing->invocation == invocation && count_is_current(&standing->count))
    return standing->count.count;
  struct count *count = loop_count_at((struct place){LOAD(job->anchor), team, LOAD(job->context)});
  if (standing) {
    standing->count = count_keep(count);
    standing->invocation = invocation;
  }
  return count;
}

struct prof_closure *standing_team_closure(struct thread *thread, struct prof_closure *closure) {
  struct standing_team *team = find(thread, job_find(closure->team), closure->team);
  if (!team)
    return closure;
  struct prof_closure *copy = &team->closure;
  if (copy->team != closure->team || copy->body != closure->body || copy->data != closure->data ||
      copy->team_size != closure->team_size || copy->first_word != closure->first_word)
    *copy = *closure;
  return copy;
}

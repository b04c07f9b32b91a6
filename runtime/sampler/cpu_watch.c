#include "sampler/cpu_watch.h"

#include "core/count.h"

enum { MOST_WATCHES = 4, MOST_VISITS = 16, LEAST_WINDOW_NS = 2000000 };

static struct watch {
  struct thread *thread;
  clockid_t clock;
  job_handle job;
  uint64_t at_ns, cpu_ns;
} watches[MOST_WATCHES];
static uint32_t watch_count;
static uint64_t began_ns, began_clock, began_epoch;
static struct thread *next_thread;

// False for a thread that has gone, is nobody's, or waits for other threads to do its work.
static bool read_thread(struct thread *thread, struct watch *watch) {
  struct place place = thread_read_place(thread);
  if (!place.token || (place.token == &tree_root && !place.job) ||
      place.token->label->kind == PROF_SITE_JOIN)
    return false;
  struct timespec cpu;
  clockid_t clock = LOAD(thread->cpu_clock);
  if (clock_gettime(clock, &cpu) != 0)
    return false;
  *watch = (struct watch){thread, clock, job_invocation(place.job), timeline_now_ns(),
                          ((uint64_t)cpu.tv_sec * NS_PER_SECOND) + (uint64_t)cpu.tv_nsec};
  return true;
}

static job_handle enclosing(job_handle invocation) {
  const struct job *job = job_find(invocation);
  return job ? job_invocation(LOAD(job->parent)) : 0;
}

// The innermost invocation around `now` that is around `before` too, as far as that is still known.
static job_handle lasting_invocation(job_handle before, job_handle now, uint64_t since_ns) {
  for (const struct job *job; now != before && (job = job_find(now)); now = enclosing(now))
    if (LOAD(job->start_ns) <= since_ns && !(LOAD(job->state) & JOB_DETACHED))
      break;
  return now;
}

static void end_window(const struct watch *before) {
  struct watch now;
  if (!read_thread(before->thread, &now) || now.clock != before->clock ||
      now.cpu_ns < before->cpu_ns)
    return;
  uint64_t watched_ns = now.at_ns - before->at_ns;
  uint64_t running_ns = now.cpu_ns - before->cpu_ns;
  job_handle job = lasting_invocation(before->job, now.job, before->at_ns);
  count_add(count_find(job, &(struct subject){.kind = SUBJECT_WATCHED}),
            (struct amounts){.ns = watched_ns});
  count_add(count_find(job, &(struct subject){.kind = SUBJECT_RUNNING}),
            (struct amounts){.ns = running_ns < watched_ns ? running_ns : watched_ns});
}

static void begin_windows(void) {
  watch_count = 0;
  const struct thread *first = NULL;
  for (int visits = 0; visits < MOST_VISITS && watch_count < MOST_WATCHES; visits++) {
    struct thread *thread = next_thread ? next_thread : thread_list();
    if (thread == first)
      return;
    first = first ? first : thread;
    next_thread = thread->next;
    watch_count += read_thread(thread, &watches[watch_count]);
  }
}

// A stop or a reset in between makes a window void.
void cpu_watch_look(void) {
  uint64_t now_ns = timeline_now_ns();
  if (timeline_is_stopped() || now_ns - began_ns < LEAST_WINDOW_NS)
    return;
  if (began_clock == timeline.clock && began_epoch == timeline.epoch)
    for (uint32_t i = 0; i < watch_count; i++)
      end_window(&watches[i]);
  began_ns = now_ns;
  began_clock = timeline.clock;
  began_epoch = timeline.epoch;
  begin_windows();
}

#include "core/job.h"

#include "base/arena.h"
#include "base/warning.h"

enum { BLOCK_JOBS = 64, MOST_JOBS = 1 << 20 };

static struct job *blocks[MOST_JOBS / BLOCK_JOBS];
static uint32_t last_index; // 0 is never used
static uint64_t free_list;  // count of changes << 32 | index; the count defeats ABA
static struct job *finished;
static uint32_t finished_count;

static inline struct job *record_at(uint32_t index) {
  struct job *block = index < MOST_JOBS ? ACQUIRE(blocks[index / BLOCK_JOBS]) : NULL;
  return block ? &block[index % BLOCK_JOBS] : NULL;
}

static uint64_t with_head(uint64_t list, uint32_t index) {
  return ((list >> 32) + 1) << 32 | index;
}

static struct job *take_free(void) {
  for (uint64_t list = ACQUIRE(free_list); (uint32_t)list;) {
    struct job *job = record_at((uint32_t)list);
    if (COMPARE_SWAP(free_list, list, with_head(list, LOAD(job->next_free))))
      return job;
  }
  return NULL;
}

static struct job *new_record(void) {
  uint32_t index = LOAD(last_index);
  do {
    if (index + 1 >= MOST_JOBS) {
      warning_raise(WARNING_INVOCATION_LIMIT, NULL);
      return NULL;
    }
    if (!record_at(index + 1)) {
      struct job *none = NULL;
      struct job *block = arena_allocate(BLOCK_JOBS * sizeof *block);
      if (!block)
        return NULL;
      COMPARE_SWAP(blocks[(index + 1) / BLOCK_JOBS], none, block);
    }
  } while (!COMPARE_SWAP(last_index, index, index + 1));
  struct job *job = record_at(index + 1);
  job->index = index + 1;
  return job;
}

struct job *job_allocate_shared(void) {
  struct job *job = take_free();
  return job ? job : new_record();
}

struct job *job_find(job_handle handle) {
  struct job *job = handle ? record_at((uint32_t)handle) : NULL;
  return job && job_state_has(ACQUIRE(job->state), handle, JOB_LIVE | JOB_KEPT) ? job : NULL;
}

struct job *job_record(job_handle handle) {
  return record_at((uint32_t)handle);
}

job_handle job_invocation(job_handle handle) {
  for (const struct job *job; (job = job_find(handle)); handle = LOAD(job->parent))
    if (LOAD(job->pipeline))
      return LOAD(job->state) & JOB_LIVE ? handle : 0;
  return 0;
}

struct job *job_mark(job_handle handle, uint32_t flags) {
  struct job *job = handle ? record_at((uint32_t)handle) : NULL;
  if (!job)
    return NULL;
  uint64_t state = ACQUIRE(job->state);
  while (job_state_has(state, handle, JOB_LIVE) && (state & flags) != flags &&
         !COMPARE_SWAP(job->state, state, state | flags)) {
  }
  return job_state_has(state, handle, JOB_LIVE | JOB_KEPT) ? job : NULL;
}

void job_hand_over(struct job *job, uint32_t flags, uint64_t end_ns) {
  if (flags & JOB_KEPT) {
    STORE(job->end_ns, end_ns);
    PUSH(finished, job);
    FETCH_ADD(finished_count, 1);
  } else {
    job_free(job);
  }
}

uint32_t job_backlog(void) {
  return LOAD(finished_count);
}

struct job *job_take_finished(void) {
  if (!LOAD(finished))
    return NULL;
  STORE(finished_count, 0);
  return EXCHANGE(finished, NULL);
}

void job_free(struct job *job) {
  STORE(job->state, LOAD(job->state) >> 32 << 32);
  uint64_t list = LOAD(free_list);
  do
    STORE(job->next_free, (uint32_t)list);
  while (!COMPARE_SWAP(free_list, list, with_head(list, job->index)));
}

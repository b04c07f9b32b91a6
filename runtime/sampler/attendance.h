// Who is there in one round of billing: each thread, and the members that each team is missing.
// Call with the collector's lock held.
#ifndef PROF_ATTENDANCE_H
#define PROF_ATTENDANCE_H

#include "billing/ledger.h"
#include "core/thread.h"

enum activity { WORKING, BLOCKED, IDLE, ACTIVITIES };

static inline enum activity activity_of(const struct node *token) {
  switch (token->label->kind) {
  case PROF_SITE_BLOCKED:
  case PROF_SITE_OFFLOAD:
    return BLOCKED;
  case PROF_SITE_JOIN:
  case PROF_SITE_IDLE:
  case LABEL_POOL_BUSY:
    return IDLE;
  default:
    return WORKING;
  }
}

// What the collector knows of a job, or of the process.
struct account {
  struct ledger samples;
  uint64_t round; // the fields below are for this round
  uint32_t members;
  uint32_t
      helpers[ROLES]; // threads of each pool in this job's loops, or in those of jobs within it
  uint32_t threads[ACTIVITIES];
  uint32_t waiting_members;
  bool is_counted;
};

// One thread, or all the missing members of a team.
struct presence {
  struct place place;
  uint32_t threads;
  const struct thread *thread; // if it stands where that thread is
};

extern struct attendance {
  struct presence *presences;
  size_t count; // set it to 0 to begin a reading
  struct account process;
} attendance;

// A round is these three in turn. Jobs that ended before `at_ns` are gone.
void attendance_add(const struct thread *thread, struct place place);
void attendance_open(uint64_t at_ns);
void attendance_add_missing(void);

// Keeps the job, so that it stays as it is for the round. Null if it is gone: its threads then
// work for the process.
struct job *attendance_keep(job_handle handle);

#endif

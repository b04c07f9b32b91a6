// Whose time a row holds, and who was busy.
//
// One moment of one thread may stand in several tables: in the thread's own, in a marked
// pipeline's, and under the wait of each thread that it held up. Whatever adds tables up must count
// it once.
#ifndef PROF_THREADS_H
#define PROF_THREADS_H

#include "model/profile.h"

static inline bool row_is_wait(const struct profile_row *row) {
  return row->kind == ROW_WAIT || row->kind == ROW_POOL_BUSY || row->kind == ROW_SUSPENDED;
}

// Work done for the invocation while its owner was not waiting for it.
static inline bool row_is_beside(const struct profile_row *row) {
  return row->thread_ns && !row->self_ns;
}

// Whether a row is the start function of the thread row above it, and so says nothing new.
bool threads_is_start(const struct profile_pipeline *table, const struct profile_row *row);

// For each row, whether it is another thread's: of kind ROW_THREAD or under one, the root apart.
// The caller frees it; null without memory.
bool *threads_find_foreign(const struct profile_pipeline *table);

static inline double threads_running_share(uint64_t watched_ns, uint64_t running_ns) {
  return running_ns < watched_ns ? (double)running_ns / (double)watched_ns : 1;
}

// Whether so much watched time rests on enough samples to give a share on a CPU.
bool threads_is_watched(const struct profile *profile, uint64_t watched_ns);

// The time that a table's own threads ran: by the kernel's clock if that was read, and otherwise
// their time outside waits. The second is the sum over the process and the thread tables.
double threads_busy_ns(const struct profile_pipeline *table);
double threads_all_busy_ns(const struct profile *profile);

// It ran for next to none of its life, and did next to none of the work.
bool threads_only_waited(const struct profile_pipeline *table, double all_busy_ns);

// Leaves a table the time of its own threads. An explained wait takes its time back from the rows
// that explain it, and work beside the owner goes. False without memory.
bool threads_keep_own_time(struct profile_pipeline *table);

// Leaves each thread's time in one row of the profile: the same for every table, and a marked
// pipeline's row is left to that pipeline's table. So rows no longer add up to their wall_ns.
bool threads_count_once(struct profile *profile);

#endif

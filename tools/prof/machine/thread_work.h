// A rate needs a row's counts and its time. For threads other than an invocation's owner, a profile
// keeps these in different rows, and this brings them together.
#ifndef PROF_THREAD_WORK_H
#define PROF_THREAD_WORK_H

#include "model/profile.h"

// Each table of threads that has counts becomes one more pipeline, and the process keeps only the
// main thread's counts. In a marked pipeline, what a thread counted is split by thread time between
// its rows beside the owner and those that explain the owner's waits.
void thread_work_gather(struct profile *profile);

// Whether a row is work done beside the owner, which takes none of the invocation's time.
bool thread_work_is_beside(const struct profile_pipeline *pipeline, const struct profile_row *row);

#endif

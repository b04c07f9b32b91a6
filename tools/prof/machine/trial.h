// Times a kernel on threads that are each tied to a processor.
#ifndef PROF_TRIAL_H
#define PROF_TRIAL_H

#include "machine/kernels.h"
#include "machine/topology.h"

struct trial {
  kernel *run;
  enum precision precision; // of the ones that its data starts with
  size_t threads, bytes;    // the second is for each thread
  double seconds;
};

struct trial_result {
  double rate;          // of all threads together, from the first start to the last end
  double running_share; // of that time, the part for which they had their processors
};

// The threads' data, which each is the first to touch, so that it lies in the nearest memory.
struct crew {
  struct member *members;
  size_t count;
};

struct crew crew_make(const struct topology *topology);
struct trial_result crew_run(struct crew *crew, const struct trial *trial);
void crew_free(struct crew *crew);

#endif

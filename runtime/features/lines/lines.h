// PROF_LINES: samples of each thread's program counter, billed to the invocations that it was in.
//
//   pc_source.c    a ring of one thread's samples, filled by the kernel or by a timer's signal
//   lines.c        which job each sample belongs to
//   pc_modules.c   which file an address lies in
//   loader_lock.c  listing those files without waiting
//   pc_counts.c     the counts, by job and by pipeline
//
// A sample does not say what its thread worked for. So before a thread changes job it looks at its
// ring, and if there are new samples it keeps the job and marks them as that job's. Samples after
// the last mark are the current job's. No clock is compared, and however short a run is, it gets
// exactly the samples that were taken in it.
#ifndef PROF_LINES_H
#define PROF_LINES_H

#include "core/feature.h"

extern struct feature lines_feature;

#endif

// Work that opens files while the program runs. A descriptor takes the lowest free number, which
// the program may be about to use or to close. So the sampler does such work on a passing thread
// with a descriptor table of its own.
#ifndef PROF_APART_H
#define PROF_APART_H

#include <stdbool.h>
#include <sys/types.h>

enum apart_descriptors {
  APART_STANDARD, // copies of 0 to 2; where the system allows no table of its own, the program's
  APART_NONE      // an empty table, or the work is not done
};

// For the sampler alone, which waits. False if the work was not done. It does not call the
// program's malloc.
bool sampler_run_apart(void (*work)(void), enum apart_descriptors descriptors);

// The same with APART_NONE, but the sampler goes on sampling, however long a disk takes. One at a
// time. The work must not take the collector's lock, change the locale or use this_thread, and the
// sampler must not end before it.
void apart_start_background(void (*work)(void));
bool apart_is_background_busy(void);
void apart_await_background(void);
void apart_note_fork(void);

// The id of the latest thread of either kind, which the kernel may list for a moment longer; or 0.
pid_t apart_last_thread(void);
pid_t apart_last_background_thread(void);

#endif

// The profile in a live file. Each function returns null, or a message from malloc that gives the
// cause; the profile is then empty.
#ifndef PROF_LIVE_PROFILE_H
#define PROF_LIVE_PROFILE_H

#include "model/profile.h"
#include "read/live_files.h"

// The figures up to an open file's save. If its process has ended, a warning says so.
char *live_profile_read(const struct live_file *file, struct profile *profile);

// Those between two saves of one process. `earlier` is null for a process that had not yet saved.
char *live_profile_between(const struct live_file *earlier, const struct live_file *later,
                           struct profile *window);

// "redis-server (pid 812) was cut short 3.00 s ago", from malloc.
char *live_profile_ending(const struct live_file *file);

#endif

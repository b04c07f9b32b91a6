// Figures that outlive the process. No code of ours runs when a program is killed, crashes, or
// calls _exit or exec, and a signal handler would change it. So twice a second the figures so far
// go to a file that others can read, and a normal exit removes it.
#ifndef PROF_LIVE_H
#define PROF_LIVE_H

#include <stdbool.h>
#include <stdint.h>

#include "model/profile.h"

// What the process gives this feature to work with.
struct live_services {
  bool (*take)(struct profile *profile);
  // Runs `work` on a thread with descriptors of its own, or not at all.
  void (*run_apart)(void (*work)(void));
  // The file that is to follow the live one, from malloc, or null; and how to replace it.
  char *(*output_path)(void);
  int (*write_output)(const char *path, const char *bytes, size_t size);
  // Told once if the folder cannot be used.
  void (*complain)(const char *cause);
};

// `folder` is null for no live file. `runner` is the value of LIVE_RUNNER_VARIABLE, or 0.
void live_start(const char *folder, uint64_t runner, const struct live_services *services);
void live_note_fork(void);

// For the sampler: saves if that is due, and returns when it next is, on CLOCK_MONOTONIC. It
// notices a reset by itself.
uint64_t live_tick(uint64_t system_ns);

// Removes the file, which the next tick makes again. For a process that has reported, or is about
// to lose the right to remove it. The sampler must not be ticking.
void live_withdraw(void);

// Whether there is a file or, under `prof run`, ought to be one.
bool live_has_begun(void);

// At the normal exit of a process that has begun. Its final figures stay behind, unless it has
// reported them.
void live_exit(bool has_reported);

#endif

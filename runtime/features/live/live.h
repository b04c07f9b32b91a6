// Figures that outlive the process. No code of ours runs when a program is killed, crashes, or
// calls _exit or exec, and a signal handler would change it. So twice a second the figures so far
// go to a file that others can read, and a normal exit removes it.
//
// The sampler takes the figures, and a passing thread writes them while the sampler goes on.
#ifndef PROF_LIVE_H
#define PROF_LIVE_H

#include <stdbool.h>
#include <stdint.h>

#include "model/profile.h"

// What the process gives this feature to work with.
struct live_services {
  // Takes a snapshot, or an outline with no rows. `while_locked` sees the same instant.
  bool (*take)(struct profile *profile, bool is_outline, void (*while_locked)(void));
  // Starts `work` on a thread with descriptors of its own, if it can; and says if that still runs.
  void (*start_writer)(void (*work)(void));
  bool (*is_writing)(void);
  // For the writer: adds what takes no lock, such as advice.
  void (*complete)(struct profile *profile);
  // The file that is to follow the live one, from malloc, or null; and how the writer replaces it.
  char *(*output_path)(void);
  int (*write_output)(const char *path, const char *bytes, size_t size);
  // Told once if the folder cannot be used.
  void (*complain)(const char *cause);
};

// `folder` is null for no live file. `runner` is the value of LIVE_RUNNER_VARIABLE, or 0.
void live_start(const char *folder, uint64_t runner, const struct live_services *services);
void live_note_fork(void);

// For the sampler: begins a save if one is due, and returns when to call again, on CLOCK_MONOTONIC.
// It notices a reset by itself.
uint64_t live_tick(uint64_t system_ns);

// For the rest, neither the sampler's loop nor the writer may be running.

// Removes the file, which a later tick makes again. For a process that is about to lose the right
// to.
void live_withdraw(void);

// Whether there is a file or, under `prof run`, ought to be one.
bool live_has_begun(void);

// After the last report, and no tick saves again. Unless that reported the final figures, this
// starts the writer to leave them behind.
void live_exit(bool has_reported);

#endif

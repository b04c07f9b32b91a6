// Waits while running processes fill a window of time.
#ifndef PROF_LIVE_WATCH_H
#define PROF_LIVE_WATCH_H

#include "read/live_files.h"

enum { LIVE_MOST_WATCHED = 64 };

// Which processes are meant. All zeros is every one.
struct live_choice {
  uint64_t pid;
  const char *program;
};

bool live_is_chosen(const struct live_choice *choice, const struct live_file *file);

// Two open saves of one process. It may have started or ended in between.
struct live_window {
  struct live_file start, end;
  bool has_start; // false for one whose first save fell in the window
  double start_s; // when that save was seen; 0 while it is awaited
  bool is_over;
};

struct live_watch {
  struct live_window windows[LIVE_MOST_WATCHED];
  size_t count;
  bool is_cancelled;
};

// A window runs from a process's next save to the one `seconds` later, so this takes up to half a
// second more than that. It ends early if all the processes do, or if whoever asked hangs up
// the socket `client`, which may be -1.
void live_watch_for(const struct live_choice *choice, double seconds, int client,
                    struct live_watch *watch);
void live_watch_close(struct live_watch *watch);

#endif

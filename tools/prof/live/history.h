// The last few saves of one process, for a window that moves with it.
#ifndef PROF_HISTORY_H
#define PROF_HISTORY_H

#include "model/profile.h"
#include "read/live_files.h"

enum { HISTORY_SAVES = 10 };

// All zeros is empty.
struct history {
  struct live_file file;               // the latest save, closed
  struct profile saves[HISTORY_SAVES]; // the oldest first
  size_t count;
  struct profile window; // no pipelines until there are two saves, or the process has ended
  char *error;           // why the latest save could not be read, or null
};

// Reads the process's latest save, if it is new, and moves the window to end there. With another
// name than before, it starts afresh.
void history_update(struct history *history, const char *name, double seconds);

void history_free(struct history *history);

#endif

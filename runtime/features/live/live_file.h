// This process's live file (model/live_format.h). No descriptor is kept between saves, so the
// functions that write must run on a thread with descriptors of its own. One call at a time.
#ifndef PROF_LIVE_FILE_H
#define PROF_LIVE_FILE_H

#include <stdbool.h>
#include <stddef.h>

#include "model/live_format.h"

struct live_bytes {
  char *start;
  size_t count;
};

// Both return 0 or an error number, and leave the last save readable if they fail. The first fills
// in the header's magic and identity. A text whose start is null is one that lacked memory.
int live_file_replace(const char *folder, struct live_header header, struct live_bytes text);
int live_file_append(const char *folder, struct live_bytes text, struct live_bytes rows);

// False if there is no file, or if its updates have outgrown its whole profile.
bool live_file_takes_updates(void);

// For when samples have been lost to the file, so that only a whole profile can follow.
void live_file_end_updates(void);

// Whether a whole profile has been so large that writing one takes a good part of a period.
bool live_file_is_large(void);

// Deletes the oldest files of processes that have ended, down to the limits on number and size.
void live_file_prune(const char *folder);

// These need no descriptor. The last is for the child of a fork, whose parent keeps the file.
bool live_file_exists(void);
void live_file_remove(void);
void live_file_forget(void);

#endif

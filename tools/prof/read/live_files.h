// This user's live files (model/live_format.h), and whether their processes still run. Nothing in a
// file is trusted, and nothing here fails the command over one.
#ifndef PROF_LIVE_FILES_H
#define PROF_LIVE_FILES_H

#include "model/live_format.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum live_state {
  LIVE_RUNNING,
  LIVE_ENDED,
  LIVE_PID_REUSED // it has ended, and its pid is now another process's
};

// A file as it was at one save.
struct live_file {
  char name[LIVE_NAME_BYTES];
  struct live_header header;
  enum live_state state;
  uid_t user;
  bool is_foreign; // the command's user has no file of this process
  int64_t saved_unix_ms;
  ino_t inode;
  size_t bytes;   // up to the end of its last whole record
  int descriptor; // keeps that save readable, whatever its process does next; -1 in a list
};

struct live_list {
  struct live_file *files; // from malloc; the processes that started first are first
  size_t count;
};

// Null, or why there can be no live files, from malloc: PROF_LIVE is off, or its folder is unsafe.
char *live_files_obstacle(void);

struct live_list live_files_list(void);

// A daemon that root starts leaves its file to the user that it becomes. So for root, this list has
// every user's files. Any of them may have made one up, so take only one that was asked for.
struct live_list live_files_list_all(void);

// From now on, the other functions read that user's files.
void live_files_turn_to(uid_t user);

// Opens the latest save under that name. False if it is gone, or is no live file of this user's.
bool live_file_open(const char *name, struct live_file *file);
void live_file_close(struct live_file *file);

bool live_file_is_same_save(const struct live_file *a, const struct live_file *b);
double live_file_age_ns(const struct live_file *file);

// Seconds on a clock that never jumps, for those who wait for saves.
double live_now_s(void);

#endif

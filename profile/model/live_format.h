// A live file: the figures so far of one process, where others can read them and where they outlive
// it. The runtime writes it and the command reads it, on one machine, so it is no stored format.
//
//   header
//   record   a whole profile, as JSON
//   record   an update: a profile with no rows but the roots, then the rows sampled since the last
//   ...      record. Updates keep a profile fresh when it is too large to write often.
//
// A file is only ever replaced by a rename, or appended to. So a reader needs no lock: it leaves
// out a last record that is not all there.
#ifndef PROF_LIVE_FORMAT_H
#define PROF_LIVE_FORMAT_H

#include <stdint.h>
#include <sys/stat.h>

#define LIVE_MAGIC "libprof live 2\n"
#define LIVE_SUFFIX ".live"
#define LIVE_DRAFT_SUFFIX ".draft"

// The warning in figures that were saved before the process's end.
#define LIVE_WARNING_CODE "cut_short"

// `prof run` sets this to a number of its own, by which it knows its descendants' files. The
// low 32 bits are its pid.
#define LIVE_RUNNER_VARIABLE "PROF_RUN_ID"

enum {
  LIVE_PERIOD_MS = 500,
  LIVE_MOST_BYTES = 256 << 20,
  LIVE_MOST_RECORDS = 4096,
  LIVE_NAME_BYTES = 64
};

// A pid is reused, and survives exec. With the rest, it names one program in one process.
struct live_identity {
  uint64_t pid, pid_namespace;
  uint64_t start_ticks;                 // since the system booted
  uint64_t code_address, stack_address; // exec moves these
};

enum {
  LIVE_FORKED = 1, // it is a child of fork
  LIVE_EXITED = 2  // it ended normally, but had nowhere to print its table
};

// Tells one version of a file from a later one, and from a copy. All zeros for no file.
struct live_stamp {
  uint64_t inode, seconds, nanoseconds;
};

static inline struct live_stamp live_stamp_of(const char *path) {
  struct stat file;
  if (stat(path, &file) != 0)
    return (struct live_stamp){0};
  return (struct live_stamp){file.st_ino, (uint64_t)file.st_mtim.tv_sec,
                             (uint64_t)file.st_mtim.tv_nsec};
}

struct live_header {
  char magic[sizeof LIVE_MAGIC];
  struct live_identity identity;
  uint64_t flags, runner;
  uint64_t epoch;           // counts the calls of prof_reset
  struct live_stamp output; // PROF_OUTPUT, if it was given the same whole profile
  char program[LIVE_NAME_BYTES];
};

// Followed by that much JSON, and then by that many bytes of rows.
struct live_record {
  uint64_t text_bytes, row_bytes;
  int64_t saved_unix_ms;
};

// New samples of a row. Rows are numbered from 0 as a file first mentions them, parents first. A
// first mention is followed by the row's name, symbol, signature and file, each ending in a null.
struct live_row {
  uint32_t number;
  int32_t parent;      // -1 for a table's root
  uint16_t kind;       // as in struct profile_row, like the next two
  uint16_t is_partial; // any mention may set it, and none clears it
  uint32_t line;
  float samples, wall_ns, thread_ns; // negative where they have moved to other rows
  float watched_ns, running_ns;
};

#endif

// Getting bytes out of a process that is not ours, without its stdio and without killing it.
// Call between host_state_save and host_state_restore.
#ifndef PROF_OUTPUT_H
#define PROF_OUTPUT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

// Notes what standard output and error are, before the program can close or replace them.
void output_initialize(void);

// As the process exits: keeps a copy of standard error, which an exit handler may be about to
// close. A copy that was made any earlier would keep a daemon's pipe open.
void output_keep_error(void);

// Nothing more goes to either: the program's parent is comparing them with what it expects.
void output_keep_quiet(void);

// A stream of our own on descriptor 1 or 2, to fclose. Null if that is no longer what it was, and
// no terminal: a daemon may have opened its own data under that number.
FILE *output_open_standard(int descriptor);

// True if standard output and error go to the same place.
bool output_is_one_stream(void);

// One line on standard error, without malloc. It is cut at 1 KiB, and control characters are
// replaced.
void output_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Fills in %p, %h and %r. A `shared` pattern is one that other ranks and forked children have too:
// it is tagged to keep theirs apart, and starts from the first working directory. From malloc.
char *output_path(const char *pattern, bool is_shared);
void output_note_fork(void);

// The same for a shared pattern, without malloc. `wants_pid` tags it as a forked child's.
enum { OUTPUT_PATH_BYTES = PATH_MAX + 1 };
void output_shared_path(char path[OUTPUT_PATH_BYTES], const char *pattern, bool wants_pid);

// A program inherits PROF_OUTPUT and PROF_REPORT from the one that starts it. The first to start
// has the path for as long as it lives, and the others' are tagged like a forked child's.
void output_claim_paths(void);

// True of a FIFO, a device, and standard output or error. The second opens one, or gives -1.
bool output_is_special(const char *path);
int output_open_special(const char *path);

// Replaces a file whole or not at all; a FIFO or device is written in place. 0, or -1 and errno.
int output_write_file(const char *path, const char *bytes, size_t size);

#endif

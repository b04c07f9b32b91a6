// Runs a program as a child, so that to the shell, a supervisor or mpirun, this process seems to be
// that program: it gets each signal once, and this process stops and ends as it does.
#ifndef PROF_CHILD_H
#define PROF_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

struct child {
  pid_t pid;
  int status; // from waitpid
};

// Returns once it has ended. Meanwhile this process holds only standard error and, if asked,
// standard output, so that the far end of a pipe sees the program close it.
struct child child_run(char **words, bool keeps_stdout);

// Dies of the signal that killed the child, or returns its exit status.
int child_end_alike(const struct child *child);

#endif

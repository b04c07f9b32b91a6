// Programs that a profiled one starts, directly or through a shell, get files of their own. One that
// is given another path has that, and a later run replaces an earlier one's file.
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d && %cc -O2 %s -o app
// RUN: env PROF_OUTPUT=out.json PROF_REPORT=out.txt ./app work
// RUN: env PROF_OUTPUT=out.json PROF_REPORT=out.txt ./app
// RUN: %rows out.json | FileCheck --implicit-check-not=crunch %s
// RUN: grep -l crunch out.*.json | count 2 && ls out.*.txt | count 3 && grep crunch other.json
// CHECK: pipeline delegate runs=1
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "truth.h"

extern char **environ;

PROF_PIPELINE static void crunch(void) {
  SPIN(MS);
}

PROF_PIPELINE static int delegate(void) {
  pid_t worker;
  char *const command[] = {"./app", "work", NULL};
  if (posix_spawn(&worker, command[0], NULL, NULL, command, environ) != 0)
    return 1;
  wait(NULL);
  return system("./app work; PROF_OUTPUT=other.json ./app work; true"); // NOLINT(cert-env33-c)
}

int main(int count, char **arguments) {
  (void)arguments;
  if (count == 1)
    return delegate();
  crunch();
}

// A program that succeeds without running exit handlers still reports, with its last run and with
// its own buffers left unwritten. Its children stay quiet, whether they share its memory or not.
// RUN: for call in _exit _Exit quick_exit; do \
// RUN:   %cc -O2 -DEND=$call %s -o %t && rm -f %t.json && \
// RUN:   PROF_OUTPUT=%t.json %t 2>&1 | FileCheck %s --implicit-check-not=unflushed \
// RUN:     --implicit-check-not='pipeline step' && \
// RUN:   jq -e '.pipelines[1].runs == 3 and all(.warnings[]?; .code != "cut_short")' %t.json || exit; done
// CHECK: pipeline step
// CHECK: 3 runs
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "prof.h"

#ifndef END
#define END _exit
#endif

PROF_PIPELINE static void step(int is_last) {
  usleep(20000);
  if (is_last)
    END(0);
}

int main(void) {
  step(0);
  if (fork() == 0)
    step(1);
  wait(NULL);
  if (vfork() == 0) // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    _exit(0);
  wait(NULL);
  step(0);
  printf("unflushed");
  step(1);
  return 1;
}

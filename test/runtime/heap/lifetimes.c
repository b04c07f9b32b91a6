// A block that another thread frees lowers its invocation's peak. One that outlives its invocation,
// a reset or a fork lowers no later one's.
// RUN: %cc -O2 %opt(memory) %s -o %t -pthread && %profile %t %t.child.json
// RUN: jq -e '[.pipelines[] | [.name, .heap[]]] | sort == [["(process)", 7, 1900, 500], \
// RUN:   ["hand_over", 3, 900, 300], ["replace", 3, 600, 300]]' %t.json
// RUN: jq -e '[.pipelines[].heap[]] == [1, 50, 50, 1, 50, 50]' %t.child.json
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "prof.h"

static void *volatile kept;

static void *discard(void *block) {
  free(block);
  return NULL;
}

PROF_PIPELINE static void hand_over(void) {
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, discard, malloc(300));
    pthread_join(thread, NULL);
  }
}

PROF_PIPELINE static void replace(size_t bytes) {
  free(kept);
  kept = malloc(bytes);
}

int main(int argc, char **argv) {
  replace(9000);
  prof_reset();
  replace(200);
  replace(300);
  replace(100);
  hand_over();
  void *volatile block = malloc(400);
  free(block);
  if (fork() == 0) {
    replace(50);
    _exit(prof_save(argv[argc - 1]));
  }
  int status = 1;
  wait(&status);
  return status;
}

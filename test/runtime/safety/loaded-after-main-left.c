// A plain host's main thread exits unseen, and a worker loads the library. The process still ends,
// and its exit handlers can still be signalled.
// RUN: %cc -O2 -shared -fPIC -DLIBRARY %s -o %t.so && %plain_cc -O2 %s -o %t
// RUN: %profile timeout -s KILL 60 %t %t.so | grep -x 'signalled 1'
// RUN: %rows %t.json | grep 'pipeline work runs=1'
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "truth.h"

#ifdef LIBRARY
PROF_PIPELINE void work(void) {
  SPIN(10 * MS);
}
#else
static volatile sig_atomic_t is_signalled;

static void handle(int number) {
  is_signalled = number == SIGUSR1;
}

static void at_exit(void) {
  signal(SIGUSR1, handle);
  raise(SIGUSR1);
  printf("signalled %d\n", is_signalled);
}

static void *load(void *path) {
  ((void (*)(void))dlsym(dlopen(path, RTLD_NOW), "work"))();
  return NULL;
}

int main(int count, char **arguments) {
  pthread_t thread;
  atexit(at_exit);
  pthread_create(&thread, NULL, load, arguments[count - 1]);
  pthread_exit(NULL);
}
#endif

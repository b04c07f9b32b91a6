// The function that a thread starts in has a row however small it is, unless it is skipped.
// RUN: %cc -O2 %opt(skip=unwanted) -S %s -o - | FileCheck %s --implicit-check-not='"unwanted"'
// CHECK-DAG: "posix"
// CHECK-DAG: "standard"
// CHECK-DAG: "relayed"
#include <pthread.h>
#include <threads.h>

static void *posix(void *argument) {
  return argument;
}

static void *unwanted(void *argument) {
  return (char *)argument + 1;
}

static int standard(void *argument) {
  return argument != NULL;
}

static void *relayed(void *argument) {
  return (char *)argument + 2;
}

static void spawn(void *(*body)(void *), pthread_t *thread) {
  pthread_create(thread, NULL, body, NULL);
}

void start(pthread_t *first, thrd_t *second) {
  pthread_create(first, NULL, posix, NULL);
  spawn(relayed, first);
  pthread_create(first, NULL, unwanted, NULL);
  (void)thrd_create(second, standard, NULL);
}

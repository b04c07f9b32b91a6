// A clean program stays clean under the sanitizers and Valgrind.
// RUN: %cc -O1 -g -fsanitize=thread %s -o %t && %profile setarch -R %t 2>&1 | count 0
// RUN: %rows %t.json | FileCheck %s
// RUN: %cc -O1 -g -fsanitize=address,undefined %s -o %t && %profile setarch -R %t 2>&1 | count 0
// RUN: %rows %t.json | FileCheck %s
// RUN: %cc -O2 -gdwarf-4 %s -o %t
// RUN: %profile PROF_RATE=100 valgrind -q --leak-check=full %t 2>&1 | count 0
// RUN: %rows %t.json | FileCheck %s
// CHECK: pipeline request runs=800
#include <pthread.h>
#include <stdlib.h>

#include "truth.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long total;

PROF_PIPELINE static void request(int number) {
  char name[16];
  snprintf(name, sizeof name, "kind %d", number % 7);
  PROF_REGION(name);
  prof_param_text("kind", name);
  SPIN(20 * US);
  pthread_mutex_lock(&lock);
  total += number;
  pthread_mutex_unlock(&lock);
}

static void *client(void *unused) {
  for (int i = 0; i < 200; i++)
    request(i);
  prof_config("client", "done");
  free(prof_json());
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, client, NULL);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  return total != 79600;
}

// A plain host loads an instrumented library, calls it from a thread, and unloads it before exit.
// RUN: %cc -O2 -shared -fPIC -DLIBRARY %s -o %t.so
// RUN: %plain_cc -O2 -pthread %s -o %t
// RUN: %profile %t %t.so && %rows %t.json | %match %s
// CHECK:      pipeline (process) runs=1 queries=0
// CHECK-NEXT: pipeline transform runs=2 queries=0
// CHECK-NEXT: transform/shuffle function
//
// The host's own thread, of which nothing is known, is not said to be running.
// RUN: %retry jq -e '.threads[].rows[] | select(.name == "transform")' %t.json
// RUN: %prof report %t.json | sed -n '/^hottest/,/^$/p' > %t.hottest
// RUN: %retry grep shuffle %t.hottest && not grep -F '(process)' %t.hottest
#include <dlfcn.h>
#include <pthread.h>

#include "truth.h"

#ifdef LIBRARY
static void shuffle(void) {
  SPIN(20 * MS);
}

PROF_PIPELINE void *transform(void *data) {
  shuffle();
  return data;
}
#else
int main(int count, char **arguments) {
  for (int i = 0; i < 2; i++) {
    void *library = dlopen(arguments[count - 1], RTLD_NOW | RTLD_LOCAL);
    pthread_t thread;
    pthread_create(&thread, NULL, (void *(*)(void *))dlsym(library, "transform"), NULL);
    pthread_join(thread, NULL);
    dlclose(library);
  }
}
#endif

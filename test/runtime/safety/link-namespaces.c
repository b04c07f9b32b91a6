// A library is loaded into a new namespace and unloaded, more often than libc has namespaces. All
// its copies share one runtime, which stays clear of their thread-specific keys, and reports
// through their own libc.
// RUN: %cc -O2 -shared -fPIC -DLIBRARY %s -o %t.so && %plain_cc -O2 -D_GNU_SOURCE %s -o %t
// RUN: %profile %t %t.so > %t.out && grep 'pipeline work' %t.out
// RUN: %rows %t.json | grep 'pipeline work runs=40'
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "prof.h"

#ifdef LIBRARY
PROF_PIPELINE int work(void) {
  pthread_key_t key;
  char *json = prof_json();
  size_t used = mallinfo2().uordblks;
  if (!json || used < strlen(json) || prof_report(stdout) != 0)
    return 1;
  free(json);
  return pthread_key_create(&key, NULL) != 0 || pthread_getspecific(key) != NULL;
}
#else
int main(int count, char **arguments) {
  for (int i = 0; i < 40; i++) {
    usleep(500); // for the table to have samples
    void *library = dlmopen(LM_ID_NEWLM, arguments[count - 1], RTLD_NOW);
    if (!library || ((int (*)(void))dlsym(library, "work"))() != 0)
      return 1;
    dlclose(library);
  }
}
#endif

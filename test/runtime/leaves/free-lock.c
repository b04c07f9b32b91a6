// A lock that nobody else wants is no wait and gets no advice, and nor do its hooks.
// RUN: %cc -O2 %s -o %t && env PROF_OUTPUT=%t.json %t 2>&1 | not grep advice
// RUN: jq -e '.pipelines[0].rows | all(.kind != "wait")' %t.json
// RUN: %retry jq -e '.pipelines[0].rows | any(.name == "pthread_mutex_lock (no wait)")' %t.json
#include <pthread.h>

#include "truth.h"

int main(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  for (long long end = now_ns() + (300 * MS); now_ns() < end;) {
    for (int i = 0; i < 1000; i++) {
      pthread_mutex_lock(&lock);
      pthread_mutex_unlock(&lock);
    }
  }
}

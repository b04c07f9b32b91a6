// Exceptions and thread cancellation unwind through the runtime's wrapper. Destructors run, and
// work after a catch is not billed under the functions that were left.
// RUN: for level in -O0 -O2; do \
// RUN:   %cxx $level -pthread %s -o %t && env PROF_REPORT=off PROF_OUTPUT=%t.json %t > %t.out && \
// RUN:   FileCheck %s < %t.out && jq -e '[.pipelines[].rows | . as $rows | .[] \
// RUN:     | select(.name == "afterwards") | $rows[.parent].name] == ["recover"]' %t.json \
// RUN:   || exit; done
// CHECK:      caught 42, destroyed 2
// CHECK-NEXT: cancelled 1, destroyed 4
// CHECK-NEXT: caught 5000 more, destroyed 10004
#include "burn.h"
#include "seen.h"

#include <cstdio>
#include <pthread.h>
#include <unistd.h>

int destroyed;

struct Guard {
  ~Guard() {
    destroyed++;
  }
};

APART void inner(bool waits) {
  Guard guard;
  if (!waits)
    throw 42;
  for (;;)
    pause();
}

APART void outer(bool waits) {
  Guard guard;
  inner(waits);
}

APART void afterwards(){UNTIL_SEEN BURN_STEPS(40000)}

APART void recover() {
  try {
    outer(false);
  } catch (int thrown) {
    std::printf("caught %d, destroyed %d\n", thrown, destroyed);
  }
  afterwards();
}

void *wait_forever(void *) {
  outer(true);
  return nullptr;
}

int main() {
  recover();

  pthread_t thread;
  void *result = nullptr;
  pthread_create(&thread, nullptr, wait_forever, nullptr);
  pthread_cancel(thread);
  pthread_join(thread, &result);
  std::printf("cancelled %d, destroyed %d\n", result == PTHREAD_CANCELED, destroyed);

  int caught = 0;
  for (int i = 0; i < 5000; i++) {
    try {
      outer(false);
    } catch (int) {
      caught++;
    }
  }
  std::printf("caught %d more, destroyed %d\n", caught, destroyed);
}

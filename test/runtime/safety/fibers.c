// A fiber begins a run on a thread that then exits, and finishes it on another. The time between is
// (suspended), and what the threads do meanwhile is not the fiber's.
// RUN: %unchanged %plain_cc -O2 %s && grep 'exit status 0' %t.out
// RUN: %rows %t.json | %match %s
// CHECK:      pipeline request runs=1 queries=0
// CHECK-NEXT: request/(suspended) suspended
// CHECK-NEXT: request/talk region
// CHECK-NEXT: request/talk/receive function
// CHECK-NEXT: request/talk/send_reply function
// CHECK-NEXT: end
#include <pthread.h>
#include <ucontext.h>

#include "seen.h"
#include "truth.h"

static ucontext_t fiber, scheduler;

static void receive(void) {
  UNTIL_SEEN SPIN(20 * MS);
}
static void send_reply(void) {
  UNTIL_SEEN SPIN(21 * MS);
}
static void other_work(void) {
  UNTIL_SEEN SPIN(22 * MS);
}

PROF_PIPELINE static void request(void) {
  PROF_REGION("talk");
  receive();
  swapcontext(&fiber, &scheduler);
  send_reply();
}

static void *schedule(void *unused) {
  swapcontext(&scheduler, &fiber);
  other_work();
  return unused;
}

int main(void) {
  static char stack[1 << 16];
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, request, 0);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 20); // too large to cache, so it is unmapped
  pthread_t thread;
  pthread_create(&thread, &attributes, schedule, NULL);
  pthread_join(thread, NULL);
  schedule(NULL);
}

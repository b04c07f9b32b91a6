// Waits for another thread, and who is to blame for them.
//
// A waiting thread publishes what it waits for, and the collector finds the thread behind that. A
// lock's holder and a joined thread can be read off while the wait lasts. The thread that ends a
// wait on a condition, semaphore or future is known only afterwards: each signal leaves a note in a
// table, by its object's address, and a waiter that was sampled passes that note to the collector.
// So a hand-off that no tick touched shares one cache line more than it would without us.
//
// Every function is signal-safe and leaves errno alone.
#ifndef PROF_WAIT_H
#define PROF_WAIT_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/label.h"

struct thread;

// What a thread waits for. With all zeros, no thread is to blame.
struct wait_target {
  uintptr_t object;    // a wait_signal on it ends the wait
  const pid_t *holder; // the id of a lock's holder; it stays readable until wait_end
  pthread_t joined;
  bool is_condition; // the lock matters only after the signal
};

// A thread's latest wait. It is still in it while its token is `row`.
struct wait {
  struct node *row;
  uint64_t start_ns; // never 0, and tells a thread's waits apart
  const pid_t *holder;
  pthread_t joined;
  uintptr_t condition; // the object, if the lock matters only after its signal
};

// How a wait that was sampled has ended.
struct wait_result {
  uint64_t start_ns, end_ns;
  struct thread *waker; // null if no signal came
  uint64_t signal_ns;
  pid_t waker_id, first_holder;
};

enum { WAIT_RESULTS = 64 };

// A queue from one thread to the collector. When it is full, waits go unexplained.
struct wait_results {
  uint32_t written, read;
  uint64_t last_start_ns; // of the last that was read
  uint64_t seen_start_ns; // of the last wait that the sampler found the thread in
  struct wait_result ring[WAIT_RESULTS];
};

// The last lock that a thread found busy; see calls/waits.c.
struct contention {
  uintptr_t lock;
  uint32_t calls_left;
};

// A wait, on the caller's stack. It starts with a target and zeros.
struct wait_call {
  struct wait_target target;
  struct node *caller;
  uint64_t start_ns, tick_ns;
  pid_t first_holder;
};

// These two take a locked thread, and unlock it. The first puts it in a row of that label.
void wait_begin(struct thread *thread, const struct label *label, struct wait_call *call);
// Just before the call that wakes those who wait for `object`.
void wait_signal(struct thread *thread, uintptr_t object);

// `may_be_woken` is false after a timeout or an error, which no signal explains.
void wait_end(const struct wait_call *call, bool may_be_woken);

// For a wait that an exception or a cancellation has left.
void wait_abandon(void);

// Whether the table has a signal for this object, from `since_ns` on.
bool wait_was_signalled(uintptr_t object, uint64_t since_ns);

// For the collector: takes a thread's oldest result, unless that wait ended after `until_ns`.
bool wait_take_result(struct thread *thread, uint64_t until_ns, struct wait_result *result);
bool wait_has_results(const struct thread *thread);

#endif

#include "collector.h"

#include <pthread.h>

#include "billing.h"
#include "timeline.h"

double collector_rate_hz;
uint64_t collector_warm_ns = NEVER_NS;

static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

bool collector_lock(void) {
  return pthread_mutex_lock(&lock) == 0;
}

void collector_unlock(void) {
  pthread_mutex_unlock(&lock);
}

void collector_forget_lock(void) {
  lock = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
}

void collector_start(void) {
  collector_warm_ns = NEVER_NS;
  timeline_start();
}

void collector_stop(void) {
  collector_warm_ns = NEVER_NS;
  timeline_stop();
  billing_catch_up(false);
}

void collector_set_rate(double hz) {
  billing_catch_up(false);
  collector_rate_hz = hz;
  STORE(timeline.interval_ns, hz > 0 ? (uint64_t)((1e9 / hz) + 0.5) : 0);
}

#include "billing/collector.h"

#include <pthread.h>

#include "base/timeline.h"
#include "billing/billing.h"
#include "core/feature.h"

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

// Time that cannot be sampled would be shared out like the rest, so a rate of 0 stops the clock.
static bool is_wanted, has_rate;

static void run_clock(void) {
  CALL_FEATURES(set_clock, is_wanted && has_rate);
  if (is_wanted && has_rate)
    timeline_start();
  else
    timeline_stop();
  billing_catch_up(false);
}

void collector_start(void) {
  collector_warm_ns = NEVER_NS;
  is_wanted = true;
  run_clock();
}

void collector_stop(void) {
  collector_warm_ns = NEVER_NS;
  is_wanted = false;
  run_clock();
}

void collector_set_rate(double hz) {
  has_rate = hz > 0;
  run_clock();
  if (has_rate) {
    collector_rate_hz = hz;
    STORE(timeline.interval_ns, (uint64_t)((1e9 / hz) + 0.5));
  }
}

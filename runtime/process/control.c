#include "process/control.h"

#include "base/host_state.h"
#include "base/warning.h"
#include "billing/billing.h"
#include "billing/collector.h"
#include "process/environment.h"
#include "process/sampler.h"
#include "process/snapshot.h"

enum command { START, STOP, RESET, SET_RATE };

static void command(enum command what, double hz) {
  struct host_state host_state;
  host_state_save(&host_state);
  host_hold_signals(NULL);
  if (collector_lock()) {
    if (what == START)
      collector_start();
    else if (what == STOP)
      collector_stop();
    else if (what == RESET)
      billing_reset();
    else if (!settings_is_rate(hz))
      warning_raise(WARNING_BAD_RATE, NULL);
    else if (!warning_is_raised(WARNING_NO_SAMPLER))
      collector_set_rate(hz);
    collector_unlock();
    sampler_wake();
  }
  host_state_restore(&host_state);
}

void control_start(void) {
  command(START, 0);
}

void control_stop(void) {
  command(STOP, 0);
}

void control_reset(void) {
  command(RESET, 0);
}

void control_set_rate(double hz) {
  command(SET_RATE, hz);
}

void control_configure(const char *key, const char *text) {
  struct host_state host_state;
  host_state_save(&host_state);
  host_hold_signals(NULL);
  snapshot_configure(key, text);
  host_state_restore(&host_state);
}

// The steps from samples to figures. Call with the collector's lock held.
//
//   sampler/rounds.h   reads the threads
//   stopwatch.h        bills each round to the tables that it touches
//   cause.h            explains waits, once their causes are known
//   rescale.h          rescales each finished invocation, and adds it to its pipeline
//   figures.h          turns all that into a profile
#ifndef PROF_BILLING_H
#define PROF_BILLING_H

#include <stdbool.h>
#include <stdint.h>

// Bills the ticks that are due, and folds the invocations that have ended. Only the sampler may
// look. Returns the time.
uint64_t billing_catch_up(bool may_look);

// The sampler's work whenever it wakes. Returns when to wake next, on the profile's clock.
uint64_t billing_serve(void);

// Forgets everything sampled so far, and begins a new epoch.
void billing_reset(void);

#endif

// Decides when the sampler looks. For the sampler alone, with the collector's lock held.
//
// As a rule it looks at each tick, which spreads looks evenly and makes a share's error small. But
// just after one such look the next is least likely, so whatever a look itself sets off is seen too
// seldom. A look does set things off where threads crowd a processor, for the scheduler then takes
// the chance to switch them, and where it stalls a team; see tour.h. There the looks go apart from
// the ticks, to a Poisson schedule. That has no memory, so it is fair to whatever has gone before.
#ifndef PROF_SCHEDULE_H
#define PROF_SCHEDULE_H

#include <stdbool.h>
#include <stdint.h>

// Before a sampler starts. In a fork's child, that forgets the parent's.
void schedule_begin(void);

// When the next look is due, while looks are apart from the ticks; otherwise 0.
uint64_t schedule_apart_ns(void);

// After the rounds up to now. Returns when to wake, on the profile's clock.
uint64_t schedule_next_ns(uint64_t now_ns, bool has_looked);

#endif

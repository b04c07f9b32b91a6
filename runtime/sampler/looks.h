// Decides when the sampler looks. For the sampler alone, with the collector's lock held.
//
// As a rule it looks at each tick, which spreads looks evenly and makes a share's error small. But
// just after one such look the next is least likely, so whatever a look itself sets off is seen too
// seldom. A look does set things off where threads crowd a processor, for the scheduler then takes
// the chance to switch them, and where it stalls a team; see tour.h. There the looks go apart from
// the ticks, to a Poisson schedule. That has no memory, so it is fair to whatever has gone before.
#ifndef PROF_LOOKS_H
#define PROF_LOOKS_H

#include <stdint.h>

// Before a sampler starts. In a fork's child, that forgets the parent's.
void looks_begin(void);

// Bills the due ticks, and looks if it is time. Returns when to call again, on the profile's clock.
uint64_t looks_serve(void);

#endif

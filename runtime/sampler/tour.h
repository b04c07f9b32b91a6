// Keeps looks at short parallel loops fair when no core is free. For the sampler, unless stated.
//
// The sampler then takes one member's processor, and while it wakes the others run on to the next
// barrier and stay there. So the work that follows a barrier is missed, in all but the thread that
// was displaced. That one is frozen where it was, and is seen fairly.
//
// On tour the sampler pins itself to each of the team's processors in turn. Work that has only just
// begun counts if its thread was displaced, and then for all the looks from elsewhere too. Work
// that began long before the sampler woke owes nothing to the stall, and counts from anywhere.
#ifndef PROF_TOUR_H
#define PROF_TOUR_H

#include "core/thread.h"

// Before a sampler starts.
void tour_begin(void);

// After each look, with the collector's lock held: starts or ends the tour, or picks the next stop.
void tour_count_look(uint64_t now_ns);
bool tour_is_on(void);

// For how many looks the present one counts, at this thread's work.
uint32_t tour_look_weight(const struct thread *thread, uint64_t now_ns);

// Pins the sampler to the stop, or frees it after a tour and while the profile is stopped. It may
// wait, so hold no lock.
void tour_travel(void);

// Frees it until the next travel, as its threads inherit its processors and a report counts them.
void tour_go_home(void);

// For any thread that is about to wait for the sampler, whose stop may have been taken from it.
void tour_recall(void);

#endif

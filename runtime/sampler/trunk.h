// The sampler's side of gates: it pays functions for the samples that find them, and now and then
// opens a closed gate on trial. See core/gate.h. Call with the collector's lock held.
#ifndef PROF_TRUNK_H
#define PROF_TRUNK_H

#include "core/gate.h"

// For a token that a round has found. It pays for each function once, however many threads are in
// it.
void trunk_pay(const struct node *token, uint64_t round, uint32_t samples, uint64_t weight_ns);

// Once for each waking of the sampler.
void trunk_serve(uint64_t system_ns);

// An estimate of the entries since the last reset that found the gate closed.
double trunk_missed_entries(const struct gate *gate, uint64_t system_ns);

// Whether a real part of the time of this row's callees may have been billed beside it.
bool trunk_is_partial(const struct label *label);

#endif

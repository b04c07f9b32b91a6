// Estimates how often each token runs, though tokens count nothing.
//
// Now and then an edge of the call tree is taken out of its parent's slots for a window: one round
// of the sampler. Every entry then goes through the runtime, which counts. Each edge's rounds are
// cut into blocks with one window at a uniformly random place, so a window's count times its
// block's length is an unbiased estimate of the block's entries. Blocks grow longer as the edge
// becomes known, which keeps the misses to about one instruction for each entry.
//
// Call with the collector's lock held.
#ifndef PROF_ENTRY_WATCH_H
#define PROF_ENTRY_WATCH_H

#include "core/call_tree.h"

// Ends a round of the sampler and begins the next. Also call it when the clock has been stopped.
void entry_watch_step(void);

// The CPU time of the process while it was watched, since the last reset. It is 0 until there have
// been enough rounds for an estimate.
uint64_t entry_watch_cpu_ns(void);

// Visits each edge that was seen to be entered in that time.
typedef void entry_visitor(const struct label *function, double entries, void *context);
void entry_watch_visit(entry_visitor *visit, void *context);

#endif

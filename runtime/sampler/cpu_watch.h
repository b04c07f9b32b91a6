// Estimates how much of each pipeline's thread time was on a processor.
//
// Reading every thread's CPU clock at every tick costs too much, so the sampler watches a few
// threads at a time, in turn, from one look to a later one. Such a window counts for the innermost
// invocation that the thread was in at both ends, and for those around it. So it says nothing of
// runs that are shorter than a window. Call with the collector's lock held, as the sampler.
#ifndef PROF_CPU_WATCH_H
#define PROF_CPU_WATCH_H

void cpu_watch_look(void);

#endif

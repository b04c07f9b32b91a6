// Asks the kernel whether the threads of a look are on a processor. A token cannot tell: a thread
// may be descheduled, in a page fault, or asleep in a call that libprof has never heard of.
//
// The only source that needs no descriptor is a thread's CPU clock. If that has run all the time
// since it was last read, or not at all, that is the answer. If it moves between two readings, the
// thread is on another processor. Otherwise the thread has fallen asleep or the sampler itself has
// displaced it, which a short nap tells apart. The answer is for the instant of the look, so it
// holds for rows and runs however short. But a sampler that has itself had to wait for a processor
// tends to get one when the program does, so a late look takes the thread's recent mean.
//
// A reading is a system call, so each look checks a few threads, in turn, and most naps are left
// out. Each check is weighted by the inverse of its chance. For the sampler, with the collector's
// lock held.
#ifndef PROF_CPU_CHECK_H
#define PROF_CPU_CHECK_H

// Fills in `cpu` and `is_asleep` for the census. Only a look reads any clock.
void cpu_check_census(void);

#endif

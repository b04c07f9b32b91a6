// Bills one round by the stopwatch rule: a row's total is what a stopwatch around that call would
// read, on the thread that made it. Call with the collector's lock held.
//
// Each table gets the whole of a round. That goes to its owner's row, or is split evenly among the
// owner's team, or among the working threads of an invocation that has no owner. Any other thread
// that works for an invocation adds only thread time. A wait for another thread keeps its time, and
// cause.h moves that to rows below it.
#ifndef PROF_STOPWATCH_H
#define PROF_STOPWATCH_H

void stopwatch_bill_census(void);

#endif

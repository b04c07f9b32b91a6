// How fast this machine is, for turning counts into time. That changes with the processor's clock
// and its other work, so it is probed throughout the run. Call with the collector's lock held.
#ifndef PROF_SPEED_H
#define PROF_SPEED_H

struct speed {
  double addition_ns, clock_read_ns;
};

// Takes about two microseconds.
void speed_probe(void);

// All zeros before the first probe.
struct speed speed_mean(void);

#endif

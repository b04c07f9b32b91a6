// The runtime's one thread. It blocks every signal, and sleeps until the next tick is due.
#ifndef PROF_SAMPLER_H
#define PROF_SAMPLER_H

// On failure it raises a warning and turns ticks off; runs are still timed.
void sampler_start(void);

// Makes it look again at the rate, the clock and pending signals. Signal-safe.
void sampler_wake(void);

// Waits for it to end. The caller must not hold the collector's lock.
void sampler_stop(void);

// The main thread has called pthread_exit, so the sampler must end once it is alone.
void sampler_note_main_exit(void);

#endif

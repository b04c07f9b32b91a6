// The runtime's one thread. It blocks every signal, and sleeps until the next tick is due.
#ifndef PROF_SAMPLER_H
#define PROF_SAMPLER_H

// On failure it raises a warning and turns ticks off; runs are still timed.
void sampler_start(void);

// Makes it look again at the rate, the clock and pending signals. Signal-safe.
void sampler_wake(void);

// Has it call `last` and end, and waits for that. `exit` may be called from a signal handler, on a
// tiny stack or in the middle of malloc, so the sampler is the safer place for the report. If that
// needs a lock that the interrupted code holds, the wait is given up. Without a sampler, the caller
// does the work.
void sampler_finish(void (*last)(void));

// Runs `work` on a passing thread with its own descriptors, so that the files it opens cannot be
// confused with the program's. For the sampler.
void sampler_run_apart(void (*work)(void));

// The sampler must end once it is alone. It watches for that if the main thread has exited, or
// could do so unseen.
enum main_thread { MAIN_WATCHED, MAIN_UNSEEN, MAIN_EXITED };
void sampler_note_main(enum main_thread state);

#endif

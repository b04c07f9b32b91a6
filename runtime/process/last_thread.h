// A process lasts until its last thread has ended, and the sampler must not be that thread. This
// tells it when the program has none left.
#ifndef PROF_LAST_THREAD_H
#define PROF_LAST_THREAD_H

#include <stdbool.h>
#include <stdint.h>

// At the start, and in the child of a fork.
void last_thread_start(void);

// On the main thread, as it ends through pthread_exit. Wake the sampler afterwards.
void last_thread_note_main_exit(void);

// For the sampler. True once it is alone; otherwise sets when to ask again, on CLOCK_MONOTONIC.
bool last_thread_is_sampler(uint64_t system_ns, uint64_t *due_ns);

// After that: whether the main thread ended behind libc's back, by the exit system call or a
// signal, so that no exit handler is to run. The second ends the calling thread in the same way.
bool last_thread_bypassed_libc(void);
void last_thread_end_like_main(void);

#endif

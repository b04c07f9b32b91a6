// Stand-ins for the calls that start a thread. The new thread works for its creator's invocation,
// under the row that created it, for as long as that invocation lasts.
#ifndef PROF_LAUNCH_H
#define PROF_LAUNCH_H

#include <pthread.h>
#include <threads.h>

struct std_thread_state;

int launch_pthread(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *),
                   void *argument);
int launch_c11_thread(thrd_t *thread, thrd_start_t body, void *argument);
void launch_std_thread(void *thread, struct std_thread_state **state, void (*dependency)(void));

#endif

// Lending a thread to an invocation. A prof_task is the place where it was captured.
// Every function is signal-safe and lock-free.
#ifndef PROF_TASK_H
#define PROF_TASK_H

#include "core/thread.h"
#include "prof.h"

union task_bits {
  prof_task task;
  struct place place;
};
static_assert(sizeof(prof_task) == sizeof(struct place), "a task holds a place");

static inline prof_task task_from_place(struct place place) {
  return (union task_bits){.place = place}.task;
}

static inline struct place task_to_place(prof_task task) {
  return (union task_bits){.task = task}.place;
}

prof_task task_capture(void);
void task_enter(prof_task task);
void task_leave(void);

#endif

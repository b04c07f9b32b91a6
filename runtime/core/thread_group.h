// Threads with one start function form a group, which has a table, and a row under each wait that
// it explains. A node of the call tree knows its start; see call_tree.h. Every function is
// signal-safe and lock-free, and nothing here is ever freed.
#ifndef PROF_THREAD_GROUP_H
#define PROF_THREAD_GROUP_H

#include <pthread.h>

#include "core/thread.h"

enum { THREAD_NAME_BYTES = 16 };

struct thread_group {
  struct entry entry;
  struct thread_group *next;
  const struct label *start;
  struct label label;         // of its rows: "thread START"
  uint64_t started;           // threads whose first token it was
  uint64_t ended_ns;          // the lives of those that have ended
  struct thread_table *table; // the collector's
};

// Takes null, for threads that are in no function. Null without memory.
struct thread_group *thread_group_of(const struct node *start);
struct thread_group *thread_group_list(void);

// At a thread's first token, and as it exits.
void thread_group_count_start(struct thread *thread, struct node *token);
void thread_group_count_end(struct thread *thread);

// How long a live thread has been in its group, since the last reset.
uint64_t thread_life_ns(const struct thread *thread, uint64_t now_ns);

// The names that the program gives to its threads, which the kernel would tell only through a file.
// An empty name is none. Past a thousand named threads, some names are lost.
void thread_name_set(pthread_t thread, const char *name);
void thread_name_get(pthread_t thread, char name[THREAD_NAME_BYTES]);

#endif

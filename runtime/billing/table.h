// The tables that samples are billed to: one for each live invocation, one for the process, which
// is the main thread's, and one for each group of other threads. Call with the collector's lock
// held.
#ifndef PROF_BILLING_TABLE_H
#define PROF_BILLING_TABLE_H

#include "billing/row_times.h"
#include "core/thread_group.h"

// Who shares one round's time in an invocation, or in a thread's own table.
struct sharers {
  uint64_t round; // that the rest is for
  uint32_t threads[ACTIVITIES];
  uint32_t waiting_members;
  uint32_t beside; // threads that work for it, and get none
  bool is_counted;
};

struct job_samples {
  struct sharers sharers;
  struct row_times times;
};

struct thread_table {
  struct row_times times;
  uint64_t seen_threads;
  double lives_ns;              // of the threads that began in it, as sampled, wherever they were
  char name[THREAD_NAME_BYTES]; // what its threads' names start with
  bool is_named, has_other_names;
};

enum { THREAD_GROUPS_REMEMBERED = 8 };

struct thread_samples {
  struct sharers sharers;
  pid_t id; // of the thread that the groups are for
  struct thread_group *groups[THREAD_GROUPS_REMEMBERED], *last_group;

  // In this round: the invocation that it works for beside the owner, and how that was billed.
  struct job *beside;
  struct row *beside_row;
  bool is_marked; // it is in some marked invocation
  bool explains;  // a wait of the owner's has taken this work

  // The row of its last place in its own table, since most threads have not moved.
  struct row_memo {
    const struct row *root;
    struct node *token;
    const struct context *context;
    struct row *row;
  } memo;
};

extern struct row_times process_times;

// Each is null without memory.
struct job_samples *job_samples_of(struct job *job);
struct thread_samples *thread_samples_of(struct thread *thread);

struct thread_table *thread_table_of(struct thread_group *group);

// The group that a thread is in while it has this token. It counts the thread and notes its name.
struct thread_group *thread_table_join(struct thread *thread, const struct node *token);

// Where else to bill what these times get at some instant, or null. A series of the process has
// one.
struct row_times *row_times_twin(const struct row_times *times, uint64_t at_ns);

void tables_reset(void);

#endif

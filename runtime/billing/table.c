#include "billing/table.h"

#include <string.h>

#include "sampler/pool.h"

struct row_times process_times = {.feeds_recent = true};

struct job_samples *job_samples_of(struct job *job) {
  return job->samples ? job->samples : (job->samples = pool_allocate(sizeof *job->samples));
}

struct thread_samples *thread_samples_of(struct thread *thread) {
  return thread->samples ? thread->samples
                         : (thread->samples = pool_allocate(sizeof *thread->samples));
}

struct row_times *row_times_twin(const struct row_times *times, uint64_t at_ns) {
  if (times == &process_times)
    EACH_FEATURE (each, process_slice)
      return each->process_slice(at_ns);
  return NULL;
}

struct thread_table *thread_table_of(struct thread_group *group) {
  return group->table ? group->table : (group->table = pool_allocate(sizeof *group->table));
}

static void note_name(struct thread_table *table, const struct thread *thread) {
  char name[THREAD_NAME_BYTES];
  thread_name_get(LOAD(thread->self), name);
  if (!*name)
    return;
  if (!table->is_named)
    memcpy(table->name, name, sizeof name);
  table->is_named = true;
  size_t same = 0;
  while (name[same] && name[same] == table->name[same])
    same++;
  table->has_other_names |= name[same] != table->name[same];
  table->name[same] = '\0';
}

static void count_once(struct thread_samples *own, struct thread_group *group) {
  for (int i = 0; i < THREAD_GROUPS_REMEMBERED && own->groups[i] != group; i++) {
    if (!own->groups[i]) {
      own->groups[i] = group;
      group->table->seen_threads++;
      return;
    }
  }
}

// A thread that is back in the C++ library's code, as on its way out, stays in its group.
struct thread_group *thread_table_join(struct thread *thread, const struct node *token) {
  struct thread_samples *own = thread->samples;
  if (own->id != LOAD(thread->id)) {
    own->id = LOAD(thread->id);
    memset((void *)own->groups, 0, sizeof own->groups);
    own->last_group = NULL;
  }
  struct thread_group *group = own->last_group;
  if (!group || (token->has_own_start && group->start != token->start->label)) {
    group = thread_group_of(token->start);
    if (!group || !thread_table_of(group))
      return NULL;
    group->table->times.feeds_recent = true;
    count_once(own, own->last_group = group);
  }
  note_name(group->table, thread);
  return group;
}

void tables_reset(void) {
  row_times_clear(&process_times);
  for (struct thread_group *group = thread_group_list(); group; group = group->next) {
    STORE(group->started, 0);
    STORE(group->ended_ns, 0);
    if (group->table) {
      row_times_clear(&group->table->times);
      *group->table = (struct thread_table){0};
    }
  }
  for (const struct thread *thread = thread_list(); thread; thread = thread->next)
    if (thread->samples)
      thread->samples->id = 0;
}

#include "core/thread_group.h"

#include "base/arena.h"

static struct thread_group *groups;

struct thread_group *thread_group_list(void) {
  return ACQUIRE(groups);
}

struct thread_group *thread_group_of(const struct node *start) {
  const struct label *function = start ? start->label : &label_unnamed;
  struct key key = KEY(function, 0, &groups);
  struct thread_group *group = registry_find(key);
  if (group)
    return group;
  struct thread_group *fresh = arena_allocate(sizeof *fresh);
  if (!fresh || !label_make_thread(&fresh->label, function))
    return NULL;
  fresh->start = function;
  group = registry_add(&fresh->entry, key);
  if (group == fresh)
    PUSH(groups, fresh);
  return group;
}

void thread_group_count_start(struct thread *thread, struct node *token) {
  struct thread_group *group = token->has_own_start ? thread_group_of(token->start) : NULL;
  thread->first_token = token;
  if (!group || thread->is_main)
    return;
  FETCH_ADD(group->started, 1);
  STORE(thread->first_ns, timeline_now_ns());
  RELEASE(thread->group, group);
}

uint64_t thread_life_ns(const struct thread *thread, uint64_t now_ns) {
  uint64_t first_ns = LOAD(thread->first_ns);
  first_ns = first_ns > LOAD(timeline.epoch_ns) ? first_ns : LOAD(timeline.epoch_ns);
  return now_ns > first_ns ? now_ns - first_ns : 0;
}

void thread_group_count_end(struct thread *thread) {
  struct thread_group *group = EXCHANGE(thread->group, NULL);
  if (group)
    FETCH_ADD(group->ended_ns, thread_life_ns(thread, timeline_now_ns()));
}

static struct thread_name {
  pthread_t thread;
  char text[THREAD_NAME_BYTES];
} names[1 << 12];

static struct thread_name *name_of(pthread_t thread) {
  return &names[(thread * 0x9e3779b97f4a7c15U) >> (64 - 12)];
}

void thread_name_set(pthread_t thread, const char *name) {
  struct thread_name *slot = name_of(thread);
  if (!*name && LOAD(slot->thread) != thread)
    return;
  STORE(slot->thread, 0);
  for (int i = 0; i < THREAD_NAME_BYTES - 1; i++, name += *name != '\0')
    RELEASE(slot->text[i], *name);
  RELEASE(slot->thread, thread);
}

void thread_name_get(pthread_t thread, char name[THREAD_NAME_BYTES]) {
  const struct thread_name *slot = name_of(thread);
  *name = '\0';
  if (ACQUIRE(slot->thread) != thread)
    return;
  for (int i = 0; i < THREAD_NAME_BYTES; i++)
    name[i] = ACQUIRE(slot->text[i]);
  if (LOAD(slot->thread) != thread)
    *name = '\0';
}

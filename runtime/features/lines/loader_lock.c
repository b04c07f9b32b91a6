// The lock has no public name. It is the recursive mutex in the loader's data that this thread
// holds once more inside dl_iterate_phdr than outside.
#include "features/lines/loader_lock.h"

#include <pthread.h>
#include <stdbool.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/atomic.h"

enum { MOST_HELD = 4 }; // dlopen, which usually loads the runtime, holds others

struct held {
  pid_t thread;
  size_t count;
  pthread_mutex_t *locks[MOST_HELD];
  unsigned depths[MOST_HELD];
};

static pthread_mutex_t *loader_lock;

static unsigned depth_held(const pthread_mutex_t *lock, pid_t thread) {
  bool is_held = LOAD(lock->__data.__kind) == PTHREAD_MUTEX_RECURSIVE &&
                 LOAD(lock->__data.__owner) == thread && LOAD(lock->__data.__lock);
  return is_held ? LOAD(lock->__data.__count) : 0;
}

static void search_data(struct held *held, uintptr_t start, uintptr_t end) {
  enum { STEP = _Alignof(pthread_mutex_t) };
  for (uintptr_t at = (start + STEP - 1) / STEP * STEP;
       at + sizeof(pthread_mutex_t) <= end && held->count < MOST_HELD; at += STEP) {
    pthread_mutex_t *lock = (pthread_mutex_t *)at;
    held->depths[held->count] = depth_held(lock, held->thread);
    if (held->depths[held->count])
      held->locks[held->count++] = lock;
  }
}

// A static program is its own loader, and has no interpreter.
static int search_loader(struct dl_phdr_info *info, size_t size, void *held) {
  (void)size;
  if (getauxval(AT_BASE) && info->dlpi_addr != getauxval(AT_BASE))
    return 0;
  for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
       segment++) {
    uintptr_t start = info->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
      search_data(held, start, start + segment->p_filesz);
  }
  return 1;
}

void loader_lock_find(void) {
  struct held held = {.thread = (pid_t)syscall(SYS_gettid)};
  dl_iterate_phdr(search_loader, &held);
  for (size_t i = 0; i < held.count; i++)
    if (depth_held(held.locks[i], held.thread) + 1 == held.depths[i])
      loader_lock = held.locks[i];
}

void loader_lock_try_listing(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data) {
  if (loader_lock && pthread_mutex_trylock(loader_lock) != 0)
    return;
  dl_iterate_phdr(visit, data);
  if (loader_lock)
    pthread_mutex_unlock(loader_lock);
}

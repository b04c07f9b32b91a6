// Following waits changes nothing: a new thread finds its own id in its std::thread, and the lock of
// a wait that was cancelled, or that will never end, may be unmapped.
// RUN: %cxx -O2 %s -o %t && %profile PROF_RATE=10000 %t | FileCheck %s
// CHECK: 0 wrong ids
// CHECK: survived
#include <atomic>
#include <cstdio>
#include <pthread.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

#include "prof.h"

static std::atomic<int> wrong_ids, waiters;

struct Loop {
  std::thread thread{[this] { wrong_ids += thread.get_id() != std::this_thread::get_id(); }};
};

PROF_PIPELINE static void start_threads() {
  for (int i = 0; i < 300; i++)
    Loop().thread.join();
}

static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

static void *await_signal(void *mutex) {
  pthread_mutex_lock(static_cast<pthread_mutex_t *>(mutex));
  for (waiters++;;)
    pthread_cond_wait(&condition, static_cast<pthread_mutex_t *>(mutex));
}

static void *await_lock(void *mutex) {
  waiters++;
  pthread_mutex_lock(static_cast<pthread_mutex_t *>(mutex));
  return nullptr;
}

static pthread_mutex_t *map_mutex() {
  return static_cast<pthread_mutex_t *>(
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

int main() {
  start_threads();
  std::printf("%d wrong ids\n", wrong_ids.load());

  pthread_t cancelled, stuck;
  pthread_mutex_t *first = map_mutex(), *second = map_mutex();
  pthread_create(&cancelled, nullptr, await_signal, first);
  pthread_mutex_lock(second);
  pthread_create(&stuck, nullptr, await_lock, second);
  while (waiters < 2 || __atomic_load_n(&second->__data.__lock, __ATOMIC_RELAXED) != 2)
    usleep(1000);
  pthread_cancel(cancelled);
  pthread_join(cancelled, nullptr);
  usleep(300000); // for the other to fall asleep in the kernel
  munmap(first, 4096);
  munmap(second, 4096);
  usleep(20000);
  std::puts("survived");
}

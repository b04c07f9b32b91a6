// Whatever a thread waits in, the wait's children are the code that held it up, and no other.
// RUN: %cxx -std=c++20 -O2 %s -o %t && %profile %t && %rows %t.json | FileCheck %s
// RUN: %if clang %{ %cxx -std=c++20 %libcxx -O2 %s /usr/lib/llvm-*/lib/libc++.a -o %t.cxx && %profile %t.cxx && \
// RUN:   %rows %t.json | FileCheck %s %}
// RUN: jq -e '[.pipelines[1:][].rows[] | select(.name == "bystander")] == []' %t.json
// RUN: jq -e '.threads | any(.name == "bystander (unrelated)" and .count == 1)' %t.json
// CHECK: by_async/{{.*}}std::future::wait/thread work/work function
// CHECK: by_atomic/{{.*(futex wait|std::atomic::wait)}}/thread {{.*}}/work function
// CHECK: by_barrier/pthread_barrier_wait/thread {{.*}}/work function
// CHECK: by_c11/cnd_wait/thread {{.*}}/work function
// CHECK: by_chain/sem_wait/thread {{.*}}/by_semaphore/sem_wait/thread {{.*}}/work function
// CHECK: by_condition/{{.*}}std::condition_variable::wait/thread {{.*}}/work function
// CHECK: by_future/{{.*}}std::future::wait/thread Pool::serve/{{.*}}/work function
// CHECK: by_join/std::thread::join/thread work/work function
// CHECK: by_latch/{{.*(futex wait|std::atomic::wait)}}/thread {{.*}}/work function
// CHECK: by_mutex/{{.*(pthread_mutex_lock|std::mutex::lock)}}/thread {{.*}}/work function
// CHECK: by_reader/{{.*(pthread_rwlock_wrlock|std::shared_mutex::lock)}}/thread {{.*}}/work function
// CHECK: by_relock/{{.*}}std::condition_variable::wait/thread {{.*}}/work function
// CHECK: by_semaphore/sem_wait/thread {{.*}}/work function
// CHECK: by_timeout/{{.*}} wait
// CHECK-NOT: by_timeout/{{.*}} thread
// CHECK: by_writer/{{.*(pthread_rwlock_rdlock|std::shared_mutex::lock)}}/thread {{.*}}/work function
#include <atomic>
#include <future>
#include <latch>
#include <pthread.h>
#include <semaphore.h>
#include <shared_mutex>
#include <threads.h>
#include <unistd.h>

#include "Inputs/pool.h"
#include "burn.h"
#include "prof.h"

static Pool *pool;
static std::atomic<bool> is_over;

PROF_KEEP static void work() {
  BURN_MS(40);
}

PROF_KEEP static void bystander() {
  pthread_setname_np(pthread_self(), "unrelated");
  while (!is_over) {
    BURN_MS(1);
    usleep(3000);
  }
}

PROF_PIPELINE static void by_async() {
  std::async(std::launch::async, work).get();
}

PROF_PIPELINE static void by_atomic() {
  static std::atomic<int> flag;
  pool->submit([] { work(), flag = 1, flag.notify_one(); });
  flag.wait(0);
}

PROF_PIPELINE static void by_barrier() {
  static pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, 2);
  pool->submit([] { work(), pthread_barrier_wait(&barrier); });
  pthread_barrier_wait(&barrier);
}

PROF_PIPELINE static void by_c11() {
  static mtx_t mutex;
  static cnd_t condition;
  mtx_init(&mutex, mtx_plain);
  cnd_init(&condition);
  mtx_lock(&mutex);
  pool->submit([] { work(), mtx_lock(&mutex), cnd_signal(&condition), mtx_unlock(&mutex); });
  cnd_wait(&condition, &mutex); // NOLINT(bugprone-spuriously-wake-up-functions,cert-con*)
  mtx_unlock(&mutex);
}

PROF_PIPELINE static void by_semaphore() {
  static sem_t done;
  sem_init(&done, 0, 0);
  pool->submit([] { work(), sem_post(&done); });
  sem_wait(&done);
}

PROF_PIPELINE static void by_chain() {
  static sem_t done;
  sem_init(&done, 0, 0);
  pool->submit([] { by_semaphore(), sem_post(&done); });
  sem_wait(&done);
}

PROF_PIPELINE static void by_condition() {
  static std::mutex mutex;
  static std::condition_variable changed;
  static bool is_done;
  pool->submit([] {
    work();
    std::lock_guard lock(mutex);
    is_done = true;
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [] { return is_done; });
}

// The signal comes first, and the work under the mutex after it.
PROF_PIPELINE static void by_relock() {
  static std::mutex mutex;
  static std::condition_variable changed;
  static bool is_done;
  std::unique_lock lock(mutex);
  pool->submit([] {
    std::lock_guard lock(mutex);
    is_done = true;
    changed.notify_one();
    work();
  });
  changed.wait(lock, [] { return is_done; });
}

PROF_PIPELINE static void by_future() {
  static std::promise<int> promise;
  std::future<int> future = promise.get_future();
  pool->submit([] { work(), promise.set_value(1); });
  future.get();
}

PROF_PIPELINE static void by_join() {
  std::thread(work).join();
}

PROF_PIPELINE static void by_latch() {
  static std::latch latch(1);
  pool->submit([] { work(), latch.count_down(); });
  latch.wait();
}

// Returns once another thread works under the lock.
template <class Lock> static void hold(typename Lock::mutex_type &mutex) {
  static std::atomic<bool> is_held;
  is_held = false;
  pool->submit([&mutex] {
    Lock lock(mutex);
    is_held = true;
    work();
  });
  while (!is_held) {
  }
}

static std::mutex plain;
static std::shared_mutex shared;

PROF_PIPELINE static void by_mutex() {
  std::lock_guard lock(plain);
}

PROF_PIPELINE static void by_reader() {
  std::lock_guard lock(shared);
}

PROF_PIPELINE static void by_writer() {
  std::shared_lock lock(shared);
}

PROF_PIPELINE static void by_timeout() {
  std::promise<void> never;
  pool->submit(work);
  never.get_future().wait_for(std::chrono::milliseconds(40));
}

int main() {
  std::thread unrelated(bystander);
  {
    Pool workers(2);
    pool = &workers;
    for (auto *each : {by_async, by_atomic, by_barrier, by_c11, by_chain, by_condition, by_future,
                       by_join, by_latch, by_relock, by_timeout})
      each();
    hold<std::unique_lock<std::mutex>>(plain);
    by_mutex();
    hold<std::shared_lock<std::shared_mutex>>(shared);
    by_reader();
    hold<std::unique_lock<std::shared_mutex>>(shared);
    by_writer();
  }
  pool = nullptr;
  is_over = true;
  unrelated.join();
}

// Threads work for the invocation that started them, under the row that did, while it lasts.
// RUN: %cxx -O2 %s -o %t && %profile %t && %rows %t.json | FileCheck %s
// CHECK:     (process)/{{.*}}linger function
// CHECK:     pipeline frame runs=1
// CHECK-DAG: frame/by_async/{{(.*/)?}}work function
// CHECK-DAG: frame/by_c11/{{(.*/)?}}work function
// CHECK-DAG: frame/by_pthread/{{(.*/)?}}work function
// CHECK-DAG: frame/by_std_thread/{{(.*/)?}}work function
#include <atomic>
#include <future>
#include <pthread.h>
#include <thread>
#include <threads.h>

#include "truth.h"

PROF_KEEP static void work() {
  SPIN(20 * MS);
}

PROF_KEEP static void linger() {
  SPIN(30 * MS);
}

PROF_KEEP static void by_pthread() {
  pthread_t thread;
  pthread_create(&thread, nullptr, [](void *unused) { return work(), unused; }, nullptr);
  pthread_join(thread, nullptr);
}

PROF_KEEP static void by_c11() {
  thrd_t thread;
  int result = 0;
  thrd_create(&thread, [](void *) { return work(), 7; }, nullptr);
  thrd_join(thread, &result);
  if (result != 7)
    std::terminate();
}

PROF_KEEP static void by_std_thread() {
  std::thread(work).join();
}

PROF_KEEP static void by_async() {
  std::async(std::launch::async, work).get();
}

PROF_PIPELINE static std::thread frame(std::future<void> frame_ended) {
  by_pthread();
  by_c11();
  by_std_thread();
  by_async();
  return std::thread([ended = std::move(frame_ended)] {
    ended.wait();
    linger();
  });
}

int main() {
  std::promise<void> ended;
  std::thread survivor = frame(ended.get_future());
  ended.set_value();
  survivor.join();
}

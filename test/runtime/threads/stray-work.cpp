// A pool that works for a pipeline unseen gives a warning. Set-up and carried work give none.
// RUN: %cxx -std=c++11 -O1 -Wall -Wextra -Werror %s -o %t
// RUN: %profile %t unseen && %rows %t.json | grep 'warning stray_work'
// RUN: %profile %t && %rows %t.json | not grep 'warning stray_work'
#include <future>

#include "Inputs/pool.h"
#include "prof.hpp"
#include "truth.h"

PROF_KEEP static void work() {
  SPIN(300 * MS);
}

PROF_PIPELINE static void frame(Pool *pool, bool is_carried) {
  std::packaged_task<void()> job(work);
  std::future<void> result = job.get_future();
  if (is_carried)
    pool->submit(prof::carry(std::ref(job)));
  else
    pool->submit(std::ref(job));
  result.get();
}

int main(int count, char ** /*arguments*/) {
  Pool pool(1);
  std::thread(work).join();
  std::thread caller(frame, &pool, count == 1);
  work();
  caller.join();
}

// A home-made thread pool that knows nothing of the profiler.
#ifndef PROF_TEST_POOL_H
#define PROF_TEST_POOL_H

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

class Pool {
public:
  explicit Pool(int size) : workers(size) {
    for (std::thread &worker : workers)
      worker = std::thread([this] { serve(); });
  }

  // Waits for all jobs, and for those that they submit.
  ~Pool() {
    submit(nullptr);
    for (std::thread &worker : workers)
      worker.join();
  }

  void submit(std::function<void()> job) {
    std::lock_guard<std::mutex> lock(mutex);
    if (job)
      jobs.push_back(std::move(job));
    else
      is_closed = true;
    changed.notify_all();
  }

private:
  void serve() {
    std::unique_lock<std::mutex> lock(mutex);
    while (!is_closed || !jobs.empty()) {
      if (jobs.empty()) {
        changed.wait(lock);
        continue;
      }
      std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> jobs;
  bool is_closed = false;
  std::vector<std::thread> workers;
};

#endif

// What the programs of threaded.py are made of: a stopwatch, and ways to hand work to other threads.
#ifndef PROF_THREADED_SUPPORT_H
#define PROF_THREADED_SUPPORT_H

#include <time.h>

#include "prof.h"

using Function = void (*)();

PROF_SKIP inline long long now_ns() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (now.tv_sec * 1000000000LL) + now.tv_nsec;
}

#define WORK(microseconds)                                                                         \
  for (long long end = now_ns() + ((microseconds) * 1000LL); now_ns() < end;) {                    \
  }

// Adds the time of its scope to that function's, for this thread's group.
class Stopwatch {
  const char *function;
  long long start_ns;

public:
  explicit Stopwatch(const char *function);
  ~Stopwatch();
};

// A function that runs on another thread. `finish` waits for it, and notes how much of that wait it
// ran for.
struct Job;
Job *start_on_pool(Function function, const char *name);
Job *start_on_thread(Function function, const char *name);
void finish(Job *job);

// Waits for the one server thread to run it.
void ask_server(Function function);

enum Lock : unsigned char { MUTEX, STD_MUTEX, WRITE_LOCK };
void holding(Lock lock, Function function);

// The same function at several depths of a stack, as a visitor or an interpreter has.
void call_back(Function function);

struct Shape {
  int pool_threads, background_threads, idle_threads;
  Function background, request;
};

// Repeats the request for so long, and prints the stopwatches' readings.
void run(const Shape &shape, long long milliseconds);

// In plain.c, which is not profiled.
extern "C" void plain_sleep(int way, long microseconds);
extern "C" void plain_block();

#endif

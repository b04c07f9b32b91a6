// A coroutine cannot be a pipeline, and the compile says so.
// RUN: %cxx -std=c++20 -O2 %s %ir 2> %t.err | not grep 'call.*pipeline_enter'
// RUN: FileCheck %s < %t.err
// CHECK: libprof: warning: serve cannot be a pipeline: it is a coroutine
#include <coroutine>
#include <prof.h>

struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void return_void();
    void unhandled_exception();
  };
};

PROF_PIPELINE Task serve() {
  co_await std::suspend_always{};
}

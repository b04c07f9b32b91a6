// A coroutine cannot be a pipeline. It says so once, and its body still gets a row.
// RUN: %cxx -std=c++20 -O2 -fchecking %opt(pipeline=serve) %opt(explain) -c %s -o %t.o 2>%t.log
// RUN: FileCheck %s --implicit-check-not='cannot be' <%t.log
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void return_void();
    void unhandled_exception();
  };
};

struct Transfer : std::suspend_always {
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>);
};

// CHECK: libprof: warning: serve cannot be a pipeline: it is a coroutine
// CHECK-COUNT-2: : serve: row
Task serve() {
  co_await Transfer{};
}

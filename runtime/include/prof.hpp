// libprof for C++11 and later: carries an invocation into a thread pool of your own.
//
//   pool.submit(prof::carry([=] { resize(tile); }));
//
// Like prof.h, it builds and runs with no plugin and no library.
#ifndef PROF_HPP
#define PROF_HPP

#include <type_traits>
#include <utility>

#include "prof.h"

namespace prof {

// For as long as it lives, this thread works for the task's invocation.
class task_scope {
public:
  PROF_SKIP explicit task_scope(prof_task task) noexcept {
    prof_task_enter(task);
  }
  PROF_SKIP ~task_scope() {
    prof_task_leave();
  }
  task_scope(const task_scope &) = delete;
  task_scope &operator=(const task_scope &) = delete;
};

// A function object whose calls, on any thread, are work for one invocation.
template <class Function> class carried {
public:
  PROF_SKIP carried(prof_task origin, Function callable)
      : task(origin), function(std::move(callable)) {}

  template <class... Arguments, class Own = Function>
  PROF_SKIP auto operator()(Arguments &&...arguments)
      -> decltype(std::declval<Own &>()(std::forward<Arguments>(arguments)...)) {
    task_scope scope(task);
    return function(std::forward<Arguments>(arguments)...);
  }

  template <class... Arguments, class Own = Function>
  PROF_SKIP auto operator()(Arguments &&...arguments) const
      -> decltype(std::declval<const Own &>()(std::forward<Arguments>(arguments)...)) {
    task_scope scope(task);
    return function(std::forward<Arguments>(arguments)...);
  }

private:
  prof_task task;
  Function function;
};

// For this task, such as one from prof_pipeline_open; by default, for the current invocation and
// row.
template <class Function>
PROF_SKIP carried<typename std::decay<Function>::type> carry(Function &&function,
                                                             prof_task task = prof_task_capture()) {
  return {task, std::forward<Function>(function)};
}

} // namespace prof

#endif

#include "model/plumbing.h"

#include <string.h>

static const char *after(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

// The name without the library's namespaces; null if it is not the library's.
static const char *standard_name(const struct profile_row *row) {
  if ((row->kind != ROW_FUNCTION && row->kind != ROW_LIBRARY) || row->tasks ||
      strstr(row->name, " (task)"))
    return NULL;
  if (after(row->name, "__gthread_") || after(row->name, "__gnu_cxx::"))
    return row->name;
  const char *name = after(row->name, "std::");
  return name && after(name, "__1::") ? after(name, "__1::") : name;
}

bool plumbing_is_standard(const struct profile_row *row, const void *context) {
  (void)context;
  return standard_name(row) != NULL;
}

bool plumbing_is_row(const struct profile_row *row, const void *context) {
  (void)context;
  // How their names start, in libstdc++ and in libc++.
  // clang-format off
  static const char *const starts[] = {
      // Callables
      "__invoke", "invoke", "apply", "__apply", "function::", "move_only_function::", "_Function_",
      "__function::", "_Bind", "__bind", "_Mem_fn", "__mem_fn", "reference_wrapper::",
      "__gnu_cxx::__ops::",
      // Threads and futures
      "thread::_", "jthread::_", "__thread_", "__future_base::", "__basic_future::", "__assoc_",
      "__async_", "__deferred_assoc_", "__packaged_task", "packaged_task::", "call_once",
      "__call_once", "once_flag::", "__atomic_futex_unsigned::",
      // Locks
      "__gthread_", "__glibcxx_rwlock_", "__libcpp_", "__condvar::", "__shared_mutex_", "mutex::",
      "recursive_mutex::", "timed_mutex::", "shared_mutex::", "lock_guard::", "unique_lock::",
      "shared_lock::", "scoped_lock::"};
  // clang-format on
  const char *name = standard_name(row);
  for (size_t i = 0; name && i < sizeof starts / sizeof *starts; i++)
    if (after(name, starts[i]))
      return true;
  return false;
}

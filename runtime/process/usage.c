#include "process/usage.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/platform.h"
#include "core/thread.h"

// Only a ratio is wanted, and each thread costs a file.
enum { MOST_THREADS_READ = 64 };

static uint64_t timeval_ns(struct timeval time) {
  return ((uint64_t)time.tv_sec * NS_PER_SECOND) + ((uint64_t)time.tv_usec * 1000);
}

// schedstat starts with a thread's time on a processor, and its time waiting for one.
static void add_run_queue(pid_t thread, struct profile_usage *usage) {
  char path[64];
  char text[96];
  snprintf(path, sizeof path, "/proc/self/task/%d/schedstat", (int)thread);
  if (!platform_read_file(path, text, sizeof text))
    return;
  char *rest = text;
  uint64_t running_ns = strtoull(rest, &rest, 10);
  uint64_t queued_ns = strtoull(rest, NULL, 10);
  usage->runnable_ns += running_ns + queued_ns;
  usage->queued_ns += queued_ns;
}

void usage_read(struct profile_usage *usage) {
  struct rusage own;
  if (getrusage(RUSAGE_SELF, &own) == 0)
    *usage = (struct profile_usage){.user_ns = timeval_ns(own.ru_utime),
                                    .system_ns = timeval_ns(own.ru_stime),
                                    .minor_faults = (uint64_t)own.ru_minflt,
                                    .peak_pages = (uint64_t)own.ru_maxrss * 1024 /
                                                  (uint64_t)sysconf(_SC_PAGESIZE)};
  size_t count = 0;
  for (const struct thread *thread = thread_list(); thread; thread = thread->next)
    if (LOAD(thread->token) && count++ < MOST_THREADS_READ)
      add_run_queue(LOAD(thread->id), usage);
}

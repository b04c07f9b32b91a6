// The perf metric, on the kernel's software events, which every machine has.
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/task.h"
#include "features/metrics/built_in.h"
#include "features/metrics/metric_list.h"
#include "stage.h"

enum { PAGES = 200, STRAY_FAULTS = 60 };

static prof_task request;

static void check_multiplexing(void) {
  struct perf_progress progress = {0};
  CHECK(perf_advance(&progress, 100, 100, (uint64_t[]){10, 20, 0}));
  CHECK(perf_advance(&progress, 200, 125, (uint64_t[]){20, 25, 1}));
  CHECK_EQ(progress.scaled[0], 10 + 40);
  CHECK_EQ(progress.scaled[1], 20 + 20);
  CHECK(!perf_advance(&progress, 300, 125, (uint64_t[]){20, 25, 1}));
  CHECK(perf_advance(&progress, 400, 225, (uint64_t[]){30, 25, 1}));
  CHECK_EQ(progress.scaled[0], 50 + 20);
}

static void touch_pages(void) {
  size_t page = (size_t)getpagesize();
  volatile char *memory =
      mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise((void *)memory, PAGES * page, MADV_NOHUGEPAGE);
  for (size_t i = 0; i < PAGES; i++)
    memory[i * page] = 1;
}

static void serve(void) {
  touch_pages();
  task_enter(request);
  touch_pages();
  task_leave();
}

// A program may close every descriptor, and open its own under those numbers.
static void check_closed_descriptors(void) {
  int ends[2];
  CHECK(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], "x", 1) == 1);
  for (int descriptor = ends[1] + 1; descriptor < 2048; descriptor++)
    if (fcntl(descriptor, F_GETFD) >= 0)
      dup2(ends[0], descriptor);
  invocation_begin("closed");
  invocation_end();
  CHECK_EQ(figures("closed")->metrics.items[0].runs, 0);
  CHECK_EQ(read(ends[0], &(char){0}, 1), 1);
}

int main(void) {
  check_multiplexing();
  stage_begin(1);
  int lowest = dup(0);
  close(lowest);
  perf_choices[0] = (struct perf_choice){PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK};
  perf_choices[1] = (struct perf_choice){PERF_TYPE_SOFTWARE, 9999};
  perf_choices[2] = (struct perf_choice){PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS};
  setenv("PROF_METRICS", "perf", 1);
  metric_list_start();
  CHECK_EQ(dup(0), lowest);

  static struct actor worker;
  request = invocation_open("request");
  serve();
  on(&worker, serve);
  invocation_close(request);
  const struct profile_metric *values = figures("request")->metrics.items;
  fprintf(stderr, "%s\n", values[0].reason);
  CHECK(values[0].total > 0);
  CHECK(values[1].runs == 0 && strstr(values[1].reason, "no hardware counter"));
  CHECK(values[2].total >= 2 * PAGES && values[2].total < (2 * PAGES) + STRAY_FAULTS);
  check_closed_descriptors();
  return 0;
}

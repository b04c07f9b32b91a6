// Resource usage, by thread, which keeps the sampler's own context switches out of it.
#include <sys/resource.h>

#include "features/metrics/built_in.h"

static const char *read_usage(void *unused, uint64_t *totals) {
  (void)unused;
  struct rusage usage;
  if (getrusage(RUSAGE_THREAD, &usage) != 0)
    return "getrusage is not permitted";
  totals[0] = (uint64_t)usage.ru_minflt;
  totals[1] = (uint64_t)usage.ru_majflt;
  totals[2] = (uint64_t)usage.ru_nvcsw;
  totals[3] = (uint64_t)usage.ru_nivcsw;
  return NULL;
}

const struct prof_metric rusage_metric = {.name = "rusage",
                                          .scope = PROF_METRIC_THREAD,
                                          .read = read_usage,
                                          .values = {{.name = "minor page faults"},
                                                     {.name = "major page faults"},
                                                     {.name = "voluntary context switches"},
                                                     {.name = "involuntary context switches"}}};

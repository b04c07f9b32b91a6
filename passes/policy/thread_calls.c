#include "thread_calls.h"

#include <string.h>

static const struct stand_in thread_calls[] = {
    {"pthread_create", "pthread_create"},
    {"thrd_create", "thrd_create"},
    {"_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE",
     "std::thread"},

    {"GOMP_task", "omp task"},
    {"GOMP_taskloop", "omp task"},
    {"GOMP_taskloop_ull", "omp task"},
    {"__kmpc_omp_task_alloc", "omp task"},
    {"__kmpc_omp_task_begin_if0", "omp task"},
    {"__kmpc_omp_task_complete_if0", "omp task"},

    {"halide_do_par_for", "halide loop"},
    {"halide_do_parallel_tasks", "halide loop"},

    {"_ZN3tbb6detail2r15spawnERNS0_2d14taskERNS2_18task_group_contextE", "tbb task"},
    {"_ZN3tbb6detail2r15spawnERNS0_2d14taskERNS2_18task_group_contextEt", "tbb task"},
    {"_ZN3tbb6detail2r116execute_and_waitERNS0_2d14taskERNS2_18task_group_contextERNS2_"
     "12wait_contextES6_",
     "tbb loop"},
};

const struct stand_in *thread_call_find(const char *symbol) {
  for (size_t i = 0; i < sizeof thread_calls / sizeof *thread_calls; i++)
    if (strcmp(symbol, thread_calls[i].symbol) == 0)
      return &thread_calls[i];
  return NULL;
}

// A kernel that no later device call follows gets its time at exit, before the driver shuts down,
// though the thread that exits has no context. One that is still running is not waited for.
// RUN: %plain_cc -shared -fPIC %S/Inputs/cuda-double.c -o %t.so
// RUN: %cc -O2 %s %t.so -o %t && %profile %t
// RUN: jq -e '[.pipelines[0].kernels[] | [.name, .calls, .device_ns]] == \
// RUN:   [["finished", 1, 5e6], ["running", 1, 0]]' %t.json
#include <stdlib.h>

#include "Inputs/cuda-double.h"

int main(void) {
  if (atexit(double_shut_down))
    return 1;
  cuLaunchKernel("finished", 5, 1, 1, 1, 1, 7, 9, NULL, NULL, NULL);
  double_finish_kernels();
  cuLaunchKernel("running", 6, 1, 1, 1, 1, 7, 9, NULL, NULL, NULL);
  double_leave_context();
}

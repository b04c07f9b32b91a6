// The transfers of `map` clauses are those that libomptarget logs: data that is present already
// does not move. GCC runs the regions on the host, where only the constructs are counted.
// RUN: %cc -O2 %offload %s -o %t
// RUN: %if clang %{ export OMP_TARGET_OFFLOAD=mandatory %} %else %{ true %}
// RUN: LIBOMPTARGET_INFO=32 %profile %t 2> %t.log
// RUN: jq '.pipelines[] | select(.name == "step") | .offload' %t.json > %t.offload
// RUN: jq -e '.launch.calls == 8 and .launch.ns > 0' %t.offload
// RUN: %if gcc %{ jq -e '.write.bytes + .read.bytes == 0' %t.offload && exit %} %else %{ true %}
// RUN: sizes() { grep "Copying data from $1" %t.log | grep -oP 'Size=\K[0-9]+' | jq -s .; }
// RUN: jq -e --argjson to "$(sizes host)" --argjson from "$(sizes device)" \
// RUN:   '[.write.calls, .write.bytes, .read.calls, .read.bytes] == \
// RUN:     [($to, $from) | length, add] and .read.bytes == 2 * (8000 + 800 + 80 + 80 + 8 + 8) and \
// RUN:   .alloc.calls == .free.calls' %t.offload
#include "prof.h"

static double a[1000], b[100];
static struct {
  double in[4], unused, out;
} record;

int gain = 1;
#pragma omp declare target(gain)

PROF_PIPELINE static void step(void) {
#pragma omp target update to(gain)
#pragma omp target map(to : b) map(from : a)
  for (int i = 0; i < 1000; i++)
    a[i] = b[i % 100] + gain;
#pragma omp target data map(tofrom : b)
  {
#pragma omp target map(tofrom : b)
    b[0]++;
#pragma omp target update from(b[0 : 10])
#pragma omp target map(always, tofrom : b[10 : 10])
    b[10]++;
  }
#pragma omp target enter data map(to : a[0 : 1])
#pragma omp target exit data map(from : a[0 : 1])
#pragma omp target exit data map(from : a[0 : 1])
#pragma omp target map(to : record.in) map(from : record.out)
  record.out = record.in[0];
}

int main(void) {
  step();
  step();
  return b[0] != 2;
}

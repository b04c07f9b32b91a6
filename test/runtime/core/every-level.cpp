// The same source gives the same pipelines, counts and rows at every level, with or without -g.
// RUN: %cxx -O0 %s -o %t && %profile %t && %rows %t.json | %match %s
// RUN: %cxx -O1 -g %s -o %t && %profile %t && %rows %t.json | %match %s
// RUN: %cxx -O2 %s -o %t && %profile %t && %rows %t.json | %match %s
// RUN: %cxx -O3 -g %s -o %t && %profile %t && %rows %t.json | %match %s
// RUN: jq -e '.pipelines[1].rows[] | select(.name == "img::blur") | .line == 22' %t.json
// CHECK:      pipeline (process) runs=1 queries=0
// CHECK-NEXT: (process)/main function
// CHECK-NEXT: (process)/main/img::frame pipeline
// CHECK-NEXT: pipeline img::frame runs=10 queries=20
// CHECK-NEXT: img::frame/img::blur function
// CHECK-NEXT: img::frame/output region
// CHECK-NEXT: img::frame/output/img::encode function
// CHECK-NEXT: img::frame/output/usleep wait
// CHECK-NEXT: end
#include <unistd.h>

#include "truth.h"

namespace img {

static void blur() {
  SPIN(3 * MS);
}

template <int Milliseconds> static void encode() {
  SPIN(Milliseconds * MS);
}

PROF_PIPELINE void frame(bool is_query) {
  if (is_query) {
    prof_query();
    return;
  }
  blur();
  PROF_REGION("output");
  encode<2>();
  usleep(2000);
}
} // namespace img

int main() {
  for (int i = 0; i < 30; i++)
    img::frame(i % 3 != 0);
}

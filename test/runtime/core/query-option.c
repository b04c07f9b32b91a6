// With options alone, calls that ask for a size are skipped. Their time stays with the caller.
// RUN: %cc -O2 %opt(query=solve:*arg2==-1) %opt(query=format:arg1==0) %s -o %t
// RUN: %profile %t && %rows %t.json | %match %s
// CHECK:      pipeline (process) runs=1 queries=0
// CHECK:      (process)/main/format pipeline
// CHECK:      pipeline format runs=0 queries=5
// CHECK-NEXT: pipeline solve runs=10 queries=5
#include "truth.h"

static void solve(int size, const int *work) {
  SPIN(work && *work == -1 ? 1 : size * MS);
}

static void format(const char *buffer) {
  SPIN(buffer ? 1 : 4 * MS);
}

int main(void) {
  for (int i = 0; i < 5; i++) {
    solve(2, &(int){-1});
    solve(2, &(int){64});
    solve(2, NULL);
    format(NULL);
  }
}

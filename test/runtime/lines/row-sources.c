// A row for a library call gets its file and line from that library's debug information.
//
// RUN: %plain_cc -O2 -g -shared -fPIC -DLIBRARY %s -o %t.so
// RUN: %cc -O2 %s %t.so -o %t && %sampled %t
// RUN: jq -e '[.pipelines[0].rows[] | select(.name == "dgemm") | has("file")] == [false]' %t.json
// RUN: %prof report %t.json | FileCheck %s
// RUN: %prof export --format csv %t.json | FileCheck %s
#include "burn.h"
#include "seen.h"

#ifdef LIBRARY
// CHECK: dgemm{{.*}}row-sources.c{{[:,"]+}}[[@LINE+1]]
void dgemm_(void) {
  BURN_MS(50);
}
#else
void dgemm_(void);

int main(void) {
  UNTIL_SEEN dgemm_();
}
#endif

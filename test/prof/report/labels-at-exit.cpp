// The table at exit tells instances, overloads and lambdas apart, under each compiler.
//
// RUN: %cxx -O2 -g %s -o %t && %t 2>%t.table
// RUN: FileCheck %s --implicit-check-not=_M_invoke <%t.table
// RUN: %cxx -O2 %s -o %t && %t 2>&1 | grep -oE 'main::lambda[:#][0-9]+' | sort -u | wc -l | grep -x 2
// CHECK-DAG: {{ }}img::Tile<float>::blur{{ }}
// CHECK-DAG: {{ }}img::Tile<short>::blur{{ }}
// CHECK-DAG: {{ }}img::load(int){{ }}
// CHECK-DAG: {{ }}img::load(char const*){{ }}
#include "burn.h"

#include <functional>

namespace img {
template <typename T> struct Tile {
  APART static void blur(int) {
    BURN_MS(30 + sizeof(T));
  }
};

APART void load(int) {
  BURN_MS(30);
}

APART void load(const char *) {
  BURN_MS(31);
}
} // namespace img

int main(int count, char **words) {
  img::Tile<float>::blur(count);
  img::Tile<short>::blur(count);
  img::load(count);
  img::load(words[0]);
  // CHECK-DAG: {{ }}main::lambda:[[#@LINE+1]]{{ }}
  std::function<void()> first = [] { BURN_MS(30); };
  // CHECK-DAG: {{ }}main::lambda:[[#@LINE+1]]{{ }}
  std::function<void()> second = [] { BURN_MS(31); };
  first();
  second();
}

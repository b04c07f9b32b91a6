// With -libprof-at-link, tokens wait for the link, which vectorises. A link without the plugin
// gives a program that says so.
// REQUIRES: clang-19
// DEFINE: %{compile} = %cc -fplugin=%plugin -Xclang -mllvm -Xclang -libprof-at-link -O2
// DEFINE: %{link} = %plain_cc -O2 -fuse-ld=lld
// DEFINE: %{load} = -Wl,--load-pass-plugin=%plugin
// RUN: for kind in thin full; do \
// RUN:   %{compile} -flto=$kind -c %s -o %t.o && llvm-dis-19 %t.o -o %t.ll && \
// RUN:   not grep -qF .rodata.libprof, %t.ll && \
// RUN:   %{link} -flto=$kind %{load} %t.o -o %t && \
// RUN:   %t 2>&1 | FileCheck %s --implicit-check-not=load-pass-plugin && \
// RUN:   %{link} -flto=$kind %t.o -o %t && %t 2>&1 | FileCheck %s --check-prefix=FORGOTTEN \
// RUN:   || exit 1; \
// RUN: done
// CHECK:     churn
// FORGOTTEN: libprof: {{.*}} linked without -Wl,--load-pass-plugin
#include "seen.h"

volatile unsigned sink;

static void churn(int n) {
  for (int i = 0; i < n; i++)
    sink += i;
}

int main(int argc, char **argv) {
  UNTIL_SEEN churn(argc * 10000000);
}

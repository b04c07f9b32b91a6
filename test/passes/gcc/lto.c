// Under LTO a pipeline is instrumented once, in any partition. A link without the plugin still
// measures it, and says what is missing.
// DEFINE: %{check} = env PROF_OUTPUT=%t.json %t && \
// DEFINE:   jq -e '[.pipelines[] | select(.name == "step") | .runs] == [3]' %t.json
// RUN: %cc -O2 -flto -ffat-lto-objects -c %s -o %t.o
// RUN: %cc -O2 -flto -flto-partition=max -fchecking %t.o -o %t 2>&1 | not grep libprof
// RUN: %{check}
// RUN: objdump -d %t | grep -c 'call.*_pipeline_enter' | grep -x 1
// RUN: %plain_cc -fno-lto %t.o -o %t 2>&1 | not grep libprof
// RUN: %{check}
// RUN: %plain_cc -O2 -flto -Werror %t.o -o %t 2>&1 | FileCheck %s
// RUN: %{check}

// CHECK: libprof: this -flto link lacks the -fplugin flag
#include <prof.h>

PROF_PIPELINE static void step(void) {
  prof_param("size", 1);
}

int main(void) {
  for (int i = 0; i < 3; i++)
    step();
}

// Every way to write a setting gives the same result, and a bad one warns and leaves the default.
// RUN: %cc -O2 %s -o %t
// RUN: for rate in 5000 5k ' 5 KHZ ' 200us 0.2ms $'5000\r'; do \
// RUN:   PROF_RATE=$rate PROF_REPORT=Off PROF_OUTPUT=%t.json %t 2>&1 | count 0 && \
// RUN:   jq -e '.configuration.rate_hz | round == 5000' %t.json || exit; done
// RUN: for rate in fast -5 1e9 nan 5000x 0us; do \
// RUN:   PROF_RATE=$rate PROF_OUTPUT=%t.json %t 2>&1 | grep -F "bad PROF_RATE \"$rate\"" && \
// RUN:   jq -e '.configuration.rate_hz == 1000' %t.json || exit; done
//
// RUN: env PROF_REPORT=stdout %t 2>/dev/null | FileCheck %s
// RUN: env PROF_REPORT=%t.table %t 2>&1 | count 0 && FileCheck --check-prefix=TABLE %s < %t.table
// RUN: env PROF_OUTPUT=%t.none/a.json %t 2>&1 | FileCheck --check-prefixes=BAD,TABLE %s
// RUN: env PROF_REPORT=%t.none/a.json %t 2>&1 | FileCheck --check-prefixes=BAD,TABLE %s
// RUN: env PROF_START=60 %t 2>&1 | tee %t.err | count 1 && grep "never started" %t.err
// RUN: env PROF_RATE=0.01 PROF_START=0.019 %t 2>&1 >/dev/null | grep -i 'sample' | count 1
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: env PROF_OUTPUT=a-%%r.json PMI_RANK=3 %t 2>&1 >/dev/null | count 0
// RUN: env PROF_REPORT=0 PROF_OUTPUT=- %t | jq -e .pipelines && env PROF_REPORT=None %t 2>&1 | count 0
// RUN: env PROF_OUTPUT=b.json PMI_RANK=3 %t && env PROF_OUTPUT=c-%%h-%%p.json %t
// RUN: ls a-3.json b.rank3.json c-$(uname -n)-[0-9]*.json && ls | count 3
// CHECK: result
// CHECK: call tree
// BAD: libprof: cannot write {{.*}}.none/a.json: No such file or directory
// TABLE: call tree
#include <stdlib.h>
#include <unistd.h>

#include "truth.h"

int main(void) {
  SPIN(20 * MS);
  const char *report = getenv("PROF_REPORT");
  if (report && strcmp(report, "stdout") == 0)
    puts("result");
  return chdir("/");
}

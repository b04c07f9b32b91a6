// Past the limit, a million distinct region names merge into one labelled row, and so do pipelines.
// RUN: %cc -O2 %s -o %t && %profile %t
// RUN: %rows %t.json | FileCheck %s
// RUN: jq -e '[.pipelines[] | select(.process | not) | .runs] | add == 10001' %t.json
// CHECK: pipeline (other pipelines) runs=5905
// CHECK: all/(other regions) region
// CHECK: warning name_limit
#include "resident.h"
#include "truth.h"

int main(void) {
  char name[32];
  prof_pipeline_begin("all");
  for (int i = 0; i < 1000000; i++) {
    snprintf(name, sizeof name, "region %d", i);
    PROF_REGION(name);
    SPIN(200);
  }
  prof_pipeline_end();
  for (int i = 0; i < 10000; i++) {
    snprintf(name, sizeof name, "pipeline %d", i);
    prof_pipeline_begin(name);
    prof_pipeline_end();
  }
  return resident_kib() > 64L * 1024;
}

// Stopping, starting, resetting and the rate; the figures so far; parameters and configuration.
// RUN: %cc -O2 %s -o %t
// RUN: env PROF_START=off PROF_REPORT=off %t %t.saved > %t.text 2> %t.table
// RUN: %rows %t.saved | %match %s
// RUN: jq -e '.pipelines[1].runs == 2 and .configuration.rate_hz == 1000' %t.text
// RUN: jq -e '.configuration | .rate_hz == 4000 and .input == "large"' %t.saved
// RUN: jq -c '.pipelines[1].parameters[]' %t.saved | FileCheck --check-prefix=PARAMETERS %s
// RUN: jq -e '.pipelines[0].wall_ns < .pipelines[1].wall_ns + 1e8' %t.saved
// RUN: grep '3 runs' %t.table
// CHECK:      pipeline step runs=3 queries=1
// PARAMETERS:      "name":"mode",{{.*}}"text":"fast"
// PARAMETERS-NEXT: "name":"size",{{.*}}:3,{{.*}}:10,{{.*}}:30,{{.*}}:20}
#include <stdlib.h>

#include "truth.h"

PROF_PIPELINE static void step(int size) {
  prof_param("size", -1);
  prof_param("size", size);
  prof_param_text("mode", "fast");
  SPIN(5 * MS);
  if (!size)
    prof_query();
}

int main(int count, char **arguments) {
  step(1);
  prof_start();
  step(2);
  step(3);
  char *text = prof_json();
  fputs(text, stdout);
  free(text);

  prof_reset();
  prof_set_rate(4000);
  prof_config("input", "small");
  prof_config("input", "large");
  step(10);
  prof_stop();
  step(4);
  SPIN(150 * MS);
  prof_start();
  step(0);
  step(20);
  step(30);
  return prof_report(stderr) != 0 || prof_save(arguments[count - 1]) != 0 ||
         prof_save("/nonexistent/profile.json") != -1;
}

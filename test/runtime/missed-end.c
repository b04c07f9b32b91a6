// A begin that is never ended takes in the later runs, and is named in a warning.
// RUN: %cc -O2 %s -o %t && %profile %t 2>&1 | grep '"request": A prof_pipeline_begin was never ended'
#include "prof.h"

int main(void) {
  for (int i = 0; i < 10; i++) {
    prof_pipeline_begin("request");
    if (i != 2)
      prof_pipeline_end();
  }
}

// The memory that this process has touched and that no file backs.
#ifndef PROF_TEST_RESIDENT_H
#define PROF_TEST_RESIDENT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline long resident_kib(void) {
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  while (status && fgets(line, sizeof line, status)) {
    if (strncmp(line, "RssAnon:", 8) == 0) {
      fclose(status);
      return strtol(line + 8, NULL, 10);
    }
  }
  abort();
}

#endif

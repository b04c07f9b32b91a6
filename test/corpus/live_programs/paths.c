// paths WARM_SECONDS: walks 4^9 call paths at random, which is past the limit, until it is killed.
// It samples fast at first, so that most paths have a row, and prints a line when that is over.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "prof.h"

typedef void step(unsigned path);
static volatile unsigned sink;

PROF_SKIP static void work(unsigned path) {
  for (unsigned i = 0; i < 3000; i++)
    sink = path + i;
}

#define STEP(level, way, below)                                                                    \
  PROF_KEEP __attribute__((noinline)) static void step_##level##_##way(unsigned path) {            \
    (below)[path & 3](path >> 2);                                                                  \
    sink = (4 * (level)) + (way);                                                                  \
  }
#define LEVEL(level, below)                                                                        \
  STEP(level, 0, below)                                                                            \
  STEP(level, 1, below)                                                                            \
  STEP(level, 2, below)                                                                            \
  STEP(level, 3, below)                                                                            \
  static step *const level_##level[] = {step_##level##_0, step_##level##_1, step_##level##_2,      \
                                        step_##level##_3};

static step *const leaves[] = {work, work, work, work};
LEVEL(1, leaves)
LEVEL(2, level_1)
LEVEL(3, level_2)
LEVEL(4, level_3)
LEVEL(5, level_4)
LEVEL(6, level_5)
LEVEL(7, level_6)
LEVEL(8, level_7)
LEVEL(9, level_8)

PROF_PIPELINE static void walk(void) {
  static unsigned long long state = 1;
  for (int i = 0; i < 500; i++) {
    state = (state * 6364136223846793005ULL) + 1442695040888963407ULL;
    level_9[state >> 62]((unsigned)(state >> 40));
  }
}

int main(int count, char **words) {
  time_t warm_end = time(NULL) + (count > 1 ? strtol(words[1], NULL, 10) : 0);
  prof_set_rate(50000);
  while (time(NULL) < warm_end)
    walk();
  prof_set_rate(1000);
  puts("warm");
  fflush(stdout);
  for (;;)
    walk();
}

/* With work.c, the program that most integration tests build: five runs of `step`. */
#include <prof.h>
#include <stdio.h>

unsigned churn(unsigned value);

PROF_PIPELINE static unsigned step(unsigned value) {
  return churn(value) + 1;
}

int main(int argc, char **argv) {
  unsigned value = argc;
  for (int i = 0; i < 5; i++)
    value = step(value);
  printf("%s: %u\n", argv[0], value);
  return 0;
}

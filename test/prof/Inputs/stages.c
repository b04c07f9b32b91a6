// stages RUNS MICROSECONDS: a pipeline whose first stage takes 1000 us, and its second as long as
// it is told. Each MPI rank but the first adds as much again.
#include "truth.h"

#include <stdlib.h>

PROF_KEEP static void steady(void) {
  SPIN(1000 * US);
}

PROF_KEEP static void varied(long long ns) {
  SPIN(ns);
}

PROF_PIPELINE static void step(long long ns) {
  steady();
  varied(ns);
}

int main(int count, char **words) {
  if (count != 3)
    return 7;
  const char *rank = getenv("OMPI_COMM_WORLD_RANK");
  long long ns = strtol(words[2], NULL, 10) * US * (1 + (rank ? strtol(rank, NULL, 10) : 0));
  for (long run = strtol(words[1], NULL, 10); run > 0; run--)
    step(ns);
}

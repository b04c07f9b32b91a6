// Runs a short pipeline until it is killed.
#include <unistd.h>

#include "prof.h"

PROF_PIPELINE static void step(void) {
  usleep(1000);
}

int main(void) {
  for (;;)
    step();
}

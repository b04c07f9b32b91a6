/* The smallest use: one mark makes each frame a run, and its stages become rows.
 *
 *   clang-19 -O2 -fpass-plugin=libprof.so frames.c -o frames && PROF_RATE=5000 ./frames
 */
#include <prof.h>
#include <stdio.h>
#include <time.h>

enum { PARTICLES = 1000, FRAMES = 100 };

static double position[PARTICLES], velocity[PARTICLES];

static void attract(void) {
  for (int i = 0; i < PARTICLES; i++)
    for (int j = 0; j < PARTICLES; j++) {
      double distance = position[j] - position[i];
      velocity[i] += 1e-3 * distance / (1 + distance * distance);
    }
}

static void advance(void) {
  for (int i = 0; i < PARTICLES; i++)
    position[i] += velocity[i];
}

PROF_PIPELINE static void frame(void) {
  attract();
  advance();

  PROF_REGION("wait for the display"); /* Time asleep is part of the frame too. */
  nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

int main(void) {
  for (int i = 0; i < PARTICLES; i++)
    position[i] = i;
  for (int i = 0; i < FRAMES; i++)
    frame();
  printf("the first particle is at %.2f\n", position[0]);
}

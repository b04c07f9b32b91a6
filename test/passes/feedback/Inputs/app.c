// checksum looks long and is called for one byte at a time. render really is long. Other files may
// call them, so each has a token.
#include <stdlib.h>
#include <time.h>

static volatile int sink, one = 1;

__attribute__((noinline)) void checksum(int bytes) {
#pragma GCC unroll 1
  for (int i = 0; i < bytes; i++)
    sink = i;
}

__attribute__((noinline)) void pad(int bytes) {
  for (int i = 0; i < bytes; i++)
    sink = 0;
}

__attribute__((noinline)) void render(int pixels) {
  for (int i = 0; i < pixels; i++)
    sink = i;
}

int main(int argc, char **argv) {
  long milliseconds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  pad(one);
  do {
    for (int i = 0; i < 20000; i++)
      checksum(one);
    render(one * 200000);
  } while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000));
}

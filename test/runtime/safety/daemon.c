// A daemon closes every descriptor, changes directory, and opens its own data as descriptor 2.
// RUN: %cc -O2 %s -o %t && rm -rf %t.d && mkdir -p %t.d/inner && cd %t.d
// RUN: env PROF_OUTPUT=profile.json %t
// RUN: %rows profile.json | grep 'pipeline serve runs=1'
// RUN: cat inner/data | grep -x precious && count 1 < inner/data
#include <fcntl.h>
#include <unistd.h>

#include "truth.h"

PROF_PIPELINE static void serve(void) {
  SPIN(20 * MS);
}

int main(void) {
  for (int descriptor = 0; descriptor < 1024; descriptor++)
    close(descriptor);
  if (chdir("inner") != 0 || open("/dev/null", O_RDWR) != 0 || dup(0) != 1 ||
      open("data", O_WRONLY | O_CREAT, 0600) != 2)
    return 1;
  serve();
  return write(2, "precious\n", 9) != 9;
}

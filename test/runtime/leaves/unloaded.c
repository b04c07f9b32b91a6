// The sampler names a library's leaves and opens its gates again, while the library comes and goes.
// RUN: %cc -O2 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc -O2 %s -o %t && %profile %t %t.so
// RUN: %retry jq -e '.pipelines[0].rows | any(.name == "mix" and .samples > 0)' %t.json
#ifdef LIBRARY
static volatile unsigned state, trips = 3;

__attribute__((noinline)) static void mix(void) {
  for (unsigned i = 0; i < trips; i++)
    state = (state * 31) + i;
}

__attribute__((noinline)) static void hot(void) {
  for (unsigned i = 0; i < trips; i++)
    mix();
}

void run(void) {
  for (int i = 0; i < 20000; i++)
    hot();
}
#else
#include <dlfcn.h>

#include "truth.h"

int main(int count, char **words) {
  for (long long end = now_ns() + (500 * MS); now_ns() < end;) {
    void *library = dlopen(words[count - 1], RTLD_NOW);
    if (!library)
      return 1;
    ((void (*)(void))dlsym(library, "run"))();
    dlclose(library);
  }
}
#endif

// wait= and worker= keep a function, however small, and give its site their kind. The last word of
// a site is its line times 256, plus that.
// RUN: %cc -O2 -g %opt(wait=spin) %opt(worker=serve) -S %s -o %t.s
// RUN: %plain_cc -I%root/runtime %s -o %t && %t >%t.words && count 2 <%t.words
// RUN: for word in $(cat %t.words); do grep -Ew "$word" %t.s || exit; done
#include <stdio.h>

#if __has_include("abi/abi.h")
#include "abi/abi.h"
#define SAY(line, kind) printf("%d\n", (line) << 8 | (kind))
#else
#define SAY(line, kind) printf("%d", line)
#endif

static volatile int one = 1;

static int spin(void) {
  return __LINE__ - one;
}

static int serve(void) {
  return __LINE__ - one;
}

int main(void) {
  SAY(spin(), PROF_SITE_SPIN);
  SAY(serve(), PROF_SITE_WORKER);
}

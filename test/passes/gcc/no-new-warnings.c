// Making a function a pipeline adds no warning to a clean build.
// DEFINE: %{strict} = -fexceptions -Wall -Wextra -Winline -Werror -c %s -o %t.o
// RUN: %cc -O0 %{strict} %opt(pipeline=*) %opt(query=length:*arg1==0)
// RUN: %cc -O2 %{strict} %opt(pipeline=*) %opt(query=length:*arg1==0)
#include <prof.h>

int next(void);

static inline int never_falls_through(int x) {
  do {
    if (next())
      return x;
    return -x;
  } while (0);
}

__attribute__((nonnull)) int length(int *size) {
  return never_falls_through(*size);
}

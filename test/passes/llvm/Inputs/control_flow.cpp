// Every shape of control flow that the emitter treats in its own way.
#include <prof.h>
#include <setjmp.h>
#include <unistd.h>

struct Pair {
  long first, second;
};
struct Guard {
  ~Guard();
};
void step(int);
Pair next_pair(long);
int next_number(int);
jmp_buf target;

static inline void stage(int n) {
  for (int i = 0; i < n; i++)
    step(i);
}

PROF_PIPELINE void unwinds(int n) {
  Guard guard;
  stage(n);
  try {
    stage(n + 1);
    usleep(n);
  } catch (int) {
    stage(2);
  }
}

int jumps(int n) {
  if (setjmp(target))
    return 1;
  stage(n);
  return 0;
}

Pair returns_aggregate(long n) {
  stage(int(n));
  return next_pair(n);
}

PROF_PIPELINE int must_tail(int n) {
  stage(n);
  [[clang::musttail]] return next_number(n);
}

int shared_cases(int n) {
  int result = n;
  switch (n) {
  case 1:
  case 5:
  case 9:
    break;
  case 2:
    stage(next_number(n));
    return next_number(3);
  default:
    result = next_number(n);
    stage(result);
  }
  return result;
}

void computed_goto(const unsigned char *code) {
  static void *const labels[] = {&&run, &&stop};
run:
  stage(*code);
  goto *labels[*code++];
stop:
  step(0);
}

void asm_goto(int n) {
  stage(n);
  asm goto("" : : : : out);
  stage(n + 1);
out:
  step(0);
}

void irreducible(int n) {
  if (n & 1)
    goto second;
first:
  stage(n);
second:
  if (next_number(n))
    goto first;
}

void forks(float *values, int n) {
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < n; i++)
      values[i] += float(n);
#pragma omp task
    stage(n);
  }
}

/* Sums in streaming mode, through a function whose token is taken with a vector live. */
#include <arm_sve.h>
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4096 };

PROF_KEEP static svfloat32_t add(svfloat32_t sum, const float *from) __arm_streaming {
  return svadd_x(svptrue_b32(), sum, svld1(svptrue_b32(), from));
}

PROF_PIPELINE static float total(const float *values) __arm_streaming {
  PROF_REGION("sum");
  svfloat32_t sum = svdup_f32(1);
  for (unsigned long i = svcntw(); i < COUNT; i += svcntw())
    sum = add(sum, values + i);
  return svaddv(svptrue_b32(), sum);
}

int main(void) {
  float *values = malloc(COUNT * sizeof *values);
  for (int i = 0; values && i < COUNT; i++)
    values[i] = 1;
  printf("%g\n", values ? total(values) : 0);
  free(values);
}

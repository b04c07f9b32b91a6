// Arguments and results of every kind pass through a function's gate unchanged: on its first entry,
// while it is open, and after it has closed. The runtime's wrapper adds a frame, so a function with
// an argument on the stack would read the wrong words if it were wrapped.
// REQUIRES: x86-64
// RUN: %plain_cc -O2 -Wno-psabi %s -o %t.plain && %t.plain > %t.expected
// RUN: for level in -O0 -O2; do \
// RUN:   %cc $level -Wno-psabi %opt(explain) %s -o %t 2> %t.explained && \
// RUN:   %t | diff %t.expected - || exit; done
//
// Every function has a token, and those that just fit the registers take it at an entry gate.
// RUN: sed -n 's/.*: \(.*\): row: .*a token unless.*/\1/p' %t.explained | sort > %t.gated
// RUN: cut -d' ' -f1 %t.expected | sort | comm -23 - %t.gated | count 0
// RUN: for name in six_integers eight_doubles all_registers bytes_8 bytes_16 returns_24 \
// RUN:     returns_long_double returns_complex; do \
// RUN:   llvm-objdump --disassemble-symbols=$name %t | FileCheck %s || exit; done
// CHECK:      >:{{$}}
// CHECK-NEXT: cmpq %rsp,
#include <complex.h>
#include <stdarg.h>
#include <stdio.h>

enum { CALLS = 20000 };

typedef struct {
  int a, b;
} two_ints;
typedef struct {
  int a, b, c;
} three_ints;
typedef struct {
  long a, b;
} two_longs;
typedef struct {
  long a, b, c;
} three_longs;
typedef struct {
  float a, b;
} two_floats;
typedef struct {
  double a, b;
} two_doubles;
typedef struct {
  long a;
  double b;
} mixed;
typedef struct __attribute__((packed)) {
  char a;
  int b;
  char c[3];
} packed;
typedef float four_floats __attribute__((vector_size(16)));
typedef float eight_floats __attribute__((vector_size(32)));

static volatile int trips = 1;

// The loop earns a token. The pointer keeps the compiler from changing the signature.
#define DEFINE(type, name, parameters, ...)                                                        \
  type name parameters {                                                                           \
    for (int trip = 0; trip < trips; trip++) {                                                     \
    }                                                                                              \
    return __VA_ARGS__;                                                                            \
  }                                                                                                \
  static __typeof__(name) *volatile name##_pointer = name;

#define FIVE long a, long b, long c, long d, long e
#define FIVE_SUM (a + (2 * b) + (3 * c) + (5 * d) + (7 * e))
#define FIVE_VALUES i, i + 1, i + 2, i + 3, i + 4
#define SEVEN double p, double q, double r, double s, double t, double u, double v
#define SEVEN_SUM (p + (2 * q) + (3 * r) + (5 * s) + (7 * t) + (11 * u) + (13 * v))
#define SEVEN_VALUES i + .5, i + 1.5, i + 2.5, i + 3.5, i + 4.5, i + 5.5, i + 6.5

DEFINE(long, six_integers, (FIVE, long x), FIVE_SUM - x)
DEFINE(long, seven_integers, (FIVE, long x, long y), FIVE_SUM - x - (2 * y))
DEFINE(double, eight_doubles, (SEVEN, double x), SEVEN_SUM - x)
DEFINE(double, nine_doubles, (SEVEN, double x, double y), SEVEN_SUM - x - (2 * y))
DEFINE(double, all_registers, (FIVE, long x, SEVEN, double y), FIVE_SUM + SEVEN_SUM - x - (2 * y))
DEFINE(long, bytes_8, (two_ints x), x.a + (2 * x.b))
DEFINE(long, bytes_12, (three_ints x), x.a + (2 * x.b) + (3 * x.c))
DEFINE(long, bytes_16, (two_longs x), x.a + (2 * x.b))
DEFINE(long, bytes_24, (three_longs x), x.a + (2 * x.b) + (3 * x.c))
DEFINE(long, pair_spills, (FIVE, two_longs x), FIVE_SUM - x.a - (2 * x.b))
DEFINE(double, doubles_spill, (SEVEN, two_doubles x), SEVEN_SUM - x.a - (2 * x.b))
DEFINE(double, floats_spill, (SEVEN, double x, two_floats y), SEVEN_SUM - x - y.a - (2 * y.b))
DEFINE(double, mixed_struct, (mixed x), x.a + (2 * x.b))
DEFINE(double, mixed_spills, (SEVEN, double x, mixed y), SEVEN_SUM - x - y.a - (2 * y.b))
DEFINE(long, packed_struct, (packed x), x.a + (2 * x.b) + (3 * x.c[2]))
DEFINE(double, long_double, (long double x), (double)(3 * x))
DEFINE(long, int128, (__int128 x), (long)(x >> 64) + (2 * (long)x))
DEFINE(long, int128_spills, (FIVE, __int128 x), FIVE_SUM - (long)(x >> 64) - (2 * (long)x))
DEFINE(double, vector_16, (four_floats x), x[0] + (2 * x[3]))
DEFINE(double, vector_32, (eight_floats x), x[0] + (2 * x[7]))
DEFINE(double, complex_argument, (double complex x), creal(x) + (2 * cimag(x)))
DEFINE(two_longs, returns_16, (long x), (two_longs){x, 3 * x})
DEFINE(three_longs, returns_24, (long x), (three_longs){x, 3 * x, 5 * x})
DEFINE(three_longs, result_takes_register, (FIVE, long x), (three_longs){FIVE_SUM, x, a})
DEFINE(mixed, returns_mixed, (long x), (mixed){x, x + .5})
DEFINE(long double, returns_long_double, (long x), x + .25L)
DEFINE(__int128, returns_int128, (long x), ((__int128)x << 64) + 7)
DEFINE(four_floats, returns_vector, (float x), (four_floats){x, 1, 2, 3 * x})
DEFINE(double complex, returns_complex, (double x), x + (3 * x * I))
DEFINE(long double complex, returns_long_complex, (double x), x + (3 * x * I))

double variadic(int pairs, ...) {
  va_list list;
  va_start(list, pairs);
  double sum = 0;
  for (int pair = 0; pair < pairs; pair++) {
    sum = (2 * sum) + (double)va_arg(list, long);
    sum += va_arg(list, double);
  }
  va_end(list);
  return sum;
}
static __typeof__(variadic) *volatile variadic_pointer = variadic;

// Prints the sum of `number`, which is an expression of the result x, over all calls.
#define SUM(name, number, ...)                                                                     \
  do {                                                                                             \
    double sum = 0;                                                                                \
    for (long i = 0; i < CALLS; i++) {                                                             \
      __auto_type x = name##_pointer(__VA_ARGS__);                                                 \
      sum += (double)(number);                                                                     \
    }                                                                                              \
    printf("%s %a\n", #name, sum);                                                                 \
  } while (0)

static void pass_arguments(void) {
  SUM(six_integers, x, FIVE_VALUES, 9 * i);
  SUM(seven_integers, x, FIVE_VALUES, 9 * i, 11 * i);
  SUM(eight_doubles, x, SEVEN_VALUES, 9. * i);
  SUM(nine_doubles, x, SEVEN_VALUES, 9. * i, 11. * i);
  SUM(all_registers, x, FIVE_VALUES, 9 * i, SEVEN_VALUES, 11. * i);
  SUM(bytes_8, x, (two_ints){i, 3});
  SUM(bytes_12, x, (three_ints){i, 3, 5});
  SUM(bytes_16, x, (two_longs){i, 3});
  SUM(bytes_24, x, (three_longs){i, 3, 5});
  SUM(pair_spills, x, FIVE_VALUES, (two_longs){i, 3});
  SUM(doubles_spill, x, SEVEN_VALUES, (two_doubles){i, 3});
  SUM(floats_spill, x, SEVEN_VALUES, 9. * i, (two_floats){i, 3});
  SUM(mixed_struct, x, (mixed){i, 3});
  SUM(mixed_spills, x, SEVEN_VALUES, 9. * i, (mixed){i, 3});
  SUM(packed_struct, x, (packed){1, i, {2, 3, 5}});
  SUM(long_double, x, i + .25L);
  SUM(int128, x, ((__int128)i << 64) + 7);
  SUM(int128_spills, x, FIVE_VALUES, ((__int128)i << 64) + 7);
  SUM(vector_16, x, (four_floats){i, 1, 2, 3});
  SUM(vector_32, x, (eight_floats){i, 1, 2, 3, 4, 5, 6, 7});
  SUM(complex_argument, x, i + (3. * I));
  SUM(variadic, x, 7, i, .5, 1L, 1.5, 2L, 2.5, 3L, 3.5, 4L, 4.5, 5L, 5.5, i, 6.5);
}

static void take_results(void) {
  SUM(returns_16, x.a + (2 * x.b), i);
  SUM(returns_24, x.a + (2 * x.b) + (3 * x.c), i);
  SUM(result_takes_register, x.a + (2 * x.b) + (3 * x.c), FIVE_VALUES, 9 * i);
  SUM(returns_mixed, x.a + (2 * x.b), i);
  SUM(returns_long_double, x, i);
  SUM(returns_int128, (x >> 64) + (long)x, i);
  SUM(returns_vector, x[0] + (2 * x[3]), i);
  SUM(returns_complex, creal(x) + (2 * cimag(x)), i);
  SUM(returns_long_complex, creall(x) + (2 * cimagl(x)), i);
}

int main(void) {
  pass_arguments();
  take_results();
}

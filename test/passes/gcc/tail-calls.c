// Mutual tail recursion keeps a constant stack and its results, of every kind.
// RUN: %cc -O2 -fchecking %opt(keep=*) %s -o %t
// RUN: ulimit -s 1024 && %t

struct pair {
  long a, b;
};

static long odd(long n, long sum);
static long even(long n, long sum) {
  return n ? odd(n - 1, sum + 1) : sum;
}
static long odd(long n, long sum) {
  return n ? even(n - 1, sum + 2) : sum;
}

static volatile long steps;
static void pong(long n);
static void ping(long n) {
  steps++;
  if (n)
    pong(n - 1);
}
static void pong(long n) {
  ping(n);
}

static struct pair down(long n, long sum);
static struct pair up(long n, long sum) {
  return down(n, sum + 1);
}
static struct pair down(long n, long sum) {
  if (n == 0)
    return (struct pair){sum, -sum};
  return up(n - 1, sum);
}

// Arguments on the stack stop GCC from making this one a jump, after the pass has run.
static long (*volatile wide)(long, long, long, long, long, long, long, long);
static long narrow(long n) {
  return n ? wide(n, 0, 0, 0, 0, 0, 0, 1) : 7;
}
static long wide_body(long n, long b, long c, long d, long e, long f, long g, long step) {
  return narrow(n - step) + b + c + d + e + f + g + 1;
}

int main(void) {
  enum { DEPTH = 1000000 };
  ping(DEPTH);
  wide = wide_body;
  return even(DEPTH, 0) != DEPTH / 2 * 3 || steps != DEPTH + 1 || up(DEPTH, 0).b != -DEPTH - 1 ||
         narrow(10) != 17;
}

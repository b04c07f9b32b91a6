// A signal handler, and a function that a library calls, take nothing from the code that they
// interrupt: also when they are small, and their own file does not take their address.
// RUN: %plain_cc -O2 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc -O2 -DHANDLERS -c %s -o %t.o
// RUN: %cc -O2 %s %t.o %t.so -o %t && %shares step free %t

// So it is with an option that counts, under which functions take their tokens in another way.
// RUN: %cc -O2 %opt(memory) -DHANDLERS -c %s -o %t.o
// RUN: %cc -O2 %opt(memory) %s %t.o %t.so -o %t && %shares step free %t
#include "truth.h"

void event_loop(void (*handler)(int));
void small_handler(int number);
void looping_handler(int number);

#ifdef LIBRARY
void event_loop(void (*handler)(int)) {
  handler(0);
  SPIN(2 * MS);
}
#elif defined(HANDLERS)
static volatile int count, sum;

void small_handler(int number) {
  count = count + 1;
  sum = sum + (count ^ number);
}

void looping_handler(int number) {
  for (int i = 0; i < count % 4; i++)
    sum = sum + number;
}
#else
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static void tail_calling_handler(int number) {
  (void)number;
  getppid();
}

__attribute__((noinline)) static void crunch(void) {
  for (volatile int i = 0; i < 3000000; i = i + 1) {
  }
}

PROF_PIPELINE static void step(void (*handler)(int)) {
  signal(SIGALRM, handler);
  TIMED(0, "crunch", crunch());
  TIMED(1, "event_loop", event_loop(handler));
}

int main(void) {
  step(small_handler);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  for (long long end = now_ns() + (1100 * MS); now_ns() < end;) {
    step(small_handler);
    step(looping_handler);
    step(tail_calling_handler);
  }
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  truth_print();
}
#endif

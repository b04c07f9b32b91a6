// A loop that has no header is not among the compiler's loops, and still earns a token.
// RUN: %cc -O2 %opt(explain) -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK-DAG: alternate: row: it is a function; a token
// CHECK-DAG: straight: row: it is a function{{$}}
volatile int ping, pong;

void alternate(int starts_with_pong) {
  if (starts_with_pong)
    goto second;
  while (ping) {
  second:
    if (pong == 7)
      return;
  }
}

void straight(void) {
  ping = pong;
}

// exit is called from a signal handler that interrupts malloc, on a small alternate stack.
// RUN: %cc -O2 %s -o %t
// RUN: for i in 1 2 3 4; do rm -f %t.json && %profile timeout -s KILL 60 %t && \
// RUN:   %rows %t.json > /dev/null || exit; done
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void *volatile blocks[64];

static void quit(int number) {
  exit(number != SIGALRM);
}

int main(void) {
  // Beyond the kernel's frame and lazy binding, too little for a report. A guard page lies below.
  stack_t stack = {.ss_size = (2 * (size_t)sysconf(_SC_MINSIGSTKSZ)) + 2048};
  char *pages = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 1 << 16, PROT_NONE);
  stack.ss_sp = pages + (1 << 16);
  sigaltstack(&stack, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = quit, .sa_flags = SA_ONSTACK}, NULL);
  ualarm(30000, 0);
  for (unsigned i = 0;; i++) {
    free(blocks[i % 64]);
    blocks[i % 64] = malloc(2000 + (i % 5000));
  }
}

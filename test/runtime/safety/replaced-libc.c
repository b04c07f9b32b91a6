// The program has its own allocator, clock and file calls, for its one thread, and shuts them down
// in an exit handler, which closes standard error too. No report uses them, whether it is asked
// for, flushed or made at exit.
// RUN: %cc -O2 -fno-builtin -U_FORTIFY_SOURCE %s -o %t && rm -f %t.json %t.saved.json
// RUN: env PROF_OUTPUT=%t.json PROF_FLUSH=2ms PROF_TRACE=%t.log %t %t.saved.json 2>&1 | FileCheck %s
// RUN: %rows %t.saved.json | grep 'pipeline step runs=3'
// RUN: jq -e '.pipelines[1].wall_ns >= 30e6 and .pipelines[0].samples > 0' %t.json
// CHECK: pipeline step
// CHECK: größe
//
// libfaketime is such a library, and its destructor runs before the runtime's.
// REQUIRES: has-faketime
// RUN: echo 'int usleep(unsigned); int main(void) { return usleep(20000); }' | %cc -x c - -o %t.faked
// RUN: %profile faketime -f '+2d x1000' %t.faked && jq -e '.pipelines[0].wall_ns < 15e9' %t.json
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

#include "prof.h"

enum { HEAP_BYTES = 1 << 24 };

static char *heap;
static size_t used;
static _Thread_local int is_usable = 0;
static int has_started;

// The loader and the sampler's creation need the allocator, before main.
PROF_SKIP static void check_use(void) {
  if (has_started && !is_usable)
    abort();
}

void *malloc(size_t bytes) {
  check_use();
  if (!heap)
    heap = mmap(NULL, HEAP_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  size_t *block = (size_t *)(heap + used);
  used += 16 + ((bytes + 15) & ~(size_t)15);
  *block = bytes;
  return block + 2;
}

void free(void *memory) {
  check_use();
  if (memory && (size_t)((char *)memory - heap) >= HEAP_BYTES)
    abort();
}

void *calloc(size_t count, size_t bytes) {
  return malloc((count * bytes) + 1);
}

void *realloc(void *memory, size_t bytes) {
  size_t old = memory ? ((size_t *)memory)[-2] : 0;
  return memcpy(malloc(bytes), memory ? memory : "", old < bytes ? old : bytes);
}

#define FORBID(name)                                                                               \
  void forbidden_##name(void) __asm__(#name);                                                      \
  void forbidden_##name(void) {                                                                    \
    abort();                                                                                       \
  }
FORBID(clock_gettime)
FORBID(open)
FORBID(close)
FORBID(write)
FORBID(stat)
FORBID(fstat)
FORBID(rename)
FORBID(getpid)
FORBID(syscall)
FORBID(fopen)
FORBID(qsort)

PROF_PIPELINE static void step(void) {
  PROF_REGION("größe");
  prof_param("size", 1e300);
  nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
}

static void shut_down(void) {
  is_usable = 0;
  fclose(stderr);
  munmap(heap, HEAP_BYTES);
}

int main(int count, char **arguments) {
  is_usable = has_started = 1;
  atexit(shut_down);
  for (int i = 0; i < 3; i++)
    step();
  free(prof_json());
  is_usable = 0;
  prof_config("key", "value");
  return prof_save(arguments[count - 1]);
}

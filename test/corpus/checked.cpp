// Built without the plugin. With PROFILED, checks that a call leaves the token as it found it.
#include <cstdio>
#include <cstdlib>

#ifdef PROFILED
// The token's offset from the thread pointer.
extern "C" long libprof_v3_module __attribute__((visibility("hidden")));

static void *token() {
  if (libprof_v3_module == 0)
    abort();
  char *thread = static_cast<char *>(__builtin_thread_pointer());
  return *reinterpret_cast<void *volatile *>(thread + libprof_v3_module);
}
#else
static void *token() {
  return nullptr;
}
#endif

unsigned long checked(unsigned long (*function)(unsigned long, int), unsigned long x) {
  void *before = token();
  unsigned long result = function(x, 1);
  if (token() != before) {
    fputs("a call changed the token\n", stderr);
    abort();
  }
  return result;
}

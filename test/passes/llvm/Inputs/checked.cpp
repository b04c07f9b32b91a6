// Built without the plugin: checks that a call that returns leaves the token as it found it.
#include <cstdio>
#include <cstdlib>

extern "C" long libprof_v2_module __attribute__((weak, visibility("hidden")));

static void *token() {
  if (!&libprof_v2_module)
    return nullptr;
  if (libprof_v2_module == 0)
    abort();
  char *thread = static_cast<char *>(__builtin_thread_pointer());
  return *reinterpret_cast<void *volatile *>(thread + libprof_v2_module);
}

unsigned checked(unsigned (*function)(unsigned), unsigned x) {
  void *before = token();
  unsigned result = function(x);
  if (token() != before) {
    fputs("a call changed the token\n", stderr);
    abort();
  }
  return result;
}

unsigned opaque(unsigned x) {
  return x ^ (x >> 7);
}

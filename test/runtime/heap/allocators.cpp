// Every form of allocation is counted once and given back, and those that fail are not counted.
// RUN: for flags in -O0 -O2 "-O2 -flto"; do \
// RUN:   %cxx -std=c++17 $flags %opt(memory) %s -o %t && %profile %t && \
// RUN:   jq -e '.pipelines[1].heap == {allocations: 14, bytes: 2391, peak_bytes: 1001}' %t.json \
// RUN:   || exit; done
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

#include "prof.h"

namespace {

struct alignas(64) Line {
  char bytes[64];
};

const char *volatile text = "four";
volatile size_t too_much = PTRDIFF_MAX;

template <typename Type> Type *used(Type *block) {
  Type *volatile copy = block;
  return copy;
}

bool fails() {
  try {
    operator delete(used(operator new(too_much)));
  } catch (const std::bad_alloc &) {
    return true;
  }
  return false;
}

} // namespace

PROF_PIPELINE static bool allocate() {
  delete used(new int);
  delete[] used(new char[10]);
  delete used(new Line);
  delete[] used(new (std::nothrow) Line[2]);
  free(used(calloc(3, 7)));
  free(used(aligned_alloc(32, 32)));
  free(used(strdup(text)));
  free(used(strndup(text, 2)));
  void *block = nullptr;
  if (posix_memalign(&block, 16, 16) != 0)
    return false;
  block = used(realloc(used(block), 100));
  block = used(reallocarray(block, 100, 10));
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it fails
  bool has_failed = !used(realloc(block, too_much)) && fails();
  free(used(malloc(1)));
  free(block); // NOLINT(clang-analyzer-unix.Malloc): that realloc failed
  free(used(malloc(1000)));
  free(used(malloc(7)));
  return has_failed;
}

int main() {
  return !allocate();
}

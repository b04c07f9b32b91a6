// The allocators that the `memory` option follows, for the passes and the runtime alike.
//
//   X(symbol, row, stand-in)
#ifndef PROF_ALLOCATOR_CALLS_H
#define PROF_ALLOCATOR_CALLS_H

// The Itanium C++ ABI's names. The forms add a size, an alignment or std::nothrow.
#define NEW_FORMS(X, stem, row)                                                                    \
  X(stem, row, allocate)                                                                           \
  X(stem "RKSt9nothrow_t", row, allocate)                                                          \
  X(stem "St11align_val_t", row, allocate)                                                         \
  X(stem "St11align_val_tRKSt9nothrow_t", row, allocate)

#define DELETE_FORMS(X, stem, row)                                                                 \
  X(stem, row, release)                                                                            \
  X(stem "m", row, release)                                                                        \
  X(stem "RKSt9nothrow_t", row, release)                                                           \
  X(stem "St11align_val_t", row, release)                                                          \
  X(stem "mSt11align_val_t", row, release)                                                         \
  X(stem "St11align_val_tRKSt9nothrow_t", row, release)

#define ALLOCATOR_CALLS(X)                                                                         \
  X("malloc", "malloc", allocate)                                                                  \
  X("calloc", "calloc", allocate_array)                                                            \
  X("aligned_alloc", "aligned_alloc", allocate_by_second)                                          \
  X("memalign", "memalign", allocate_by_second)                                                    \
  X("valloc", "valloc", allocate)                                                                  \
  X("posix_memalign", "posix_memalign", allocate_through_pointer)                                  \
  X("strdup", "strdup", duplicate)                                                                 \
  X("strndup", "strndup", duplicate)                                                               \
  X("realloc", "realloc", reallocate)                                                              \
  X("reallocarray", "reallocarray", reallocate_array)                                              \
  X("free", "free", release)                                                                       \
  X("halide_malloc", "halide_malloc", allocate_by_second)                                          \
  X("halide_free", "halide_free", release_second)                                                  \
  NEW_FORMS(X, "_Znwm", "operator new")                                                            \
  NEW_FORMS(X, "_Znam", "operator new[]")                                                          \
  DELETE_FORMS(X, "_ZdlPv", "operator delete")                                                     \
  DELETE_FORMS(X, "_ZdaPv", "operator delete[]")

#endif

// The allocators that the `memory` option follows, for the passes and the runtime alike.
//
//   X(symbol, row, stand-in, size, count)
//
// A block has `size` times `count` bytes. Those are arguments, from 0, or -1 for none.
#ifndef PROF_ALLOCATOR_CALLS_H
#define PROF_ALLOCATOR_CALLS_H

// The Itanium C++ ABI's names. The forms add a size, an alignment or std::nothrow.
#define NEW_FORMS(X, stem, row)                                                                    \
  X(stem, row, allocate, 0, -1)                                                                    \
  X(stem "RKSt9nothrow_t", row, allocate, 0, -1)                                                   \
  X(stem "St11align_val_t", row, allocate, 0, -1)                                                  \
  X(stem "St11align_val_tRKSt9nothrow_t", row, allocate, 0, -1)

#define DELETE_FORMS(X, stem, row)                                                                 \
  X(stem, row, release, -1, -1)                                                                    \
  X(stem "m", row, release, -1, -1)                                                                \
  X(stem "RKSt9nothrow_t", row, release, -1, -1)                                                   \
  X(stem "St11align_val_t", row, release, -1, -1)                                                  \
  X(stem "mSt11align_val_t", row, release, -1, -1)                                                 \
  X(stem "St11align_val_tRKSt9nothrow_t", row, release, -1, -1)

#define ALLOCATOR_CALLS(X)                                                                         \
  X("malloc", "malloc", allocate, 0, -1)                                                           \
  X("calloc", "calloc", allocate, 1, 0)                                                            \
  X("aligned_alloc", "aligned_alloc", allocate, 1, -1)                                             \
  X("memalign", "memalign", allocate, 1, -1)                                                       \
  X("valloc", "valloc", allocate, 0, -1)                                                           \
  X("posix_memalign", "posix_memalign", allocate_through_pointer, 2, -1)                           \
  X("strdup", "strdup", duplicate, -1, -1)                                                         \
  X("strndup", "strndup", duplicate, -1, -1)                                                       \
  X("realloc", "realloc", reallocate, 1, -1)                                                       \
  X("reallocarray", "reallocarray", reallocate, 2, 1)                                              \
  X("free", "free", release, -1, -1)                                                               \
  NEW_FORMS(X, "_Znwm", "operator new")                                                            \
  NEW_FORMS(X, "_Znam", "operator new[]")                                                          \
  DELETE_FORMS(X, "_ZdlPv", "operator delete")                                                     \
  DELETE_FORMS(X, "_ZdaPv", "operator delete[]")

#endif

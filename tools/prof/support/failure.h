// How the command complains and gives up. Messages may quote any bytes: they are printed as text.
#ifndef PROF_FAILURE_H
#define PROF_FAILURE_H

#include <stddef.h>

#define PRINTF_LIKE(first) __attribute__((format(printf, first, (first) + 1)))

// Prints "prof: MESSAGE" on stderr. `fail` then exits with STATUS_ERROR.
PRINTF_LIKE(1) void complain(const char *format, ...);
PRINTF_LIKE(1) _Noreturn void fail(const char *format, ...);

// Allocation that fails the command instead of returning null.
__attribute__((returns_nonnull)) void *must(void *allocated);
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *must_format(const char *format, ...);
__attribute__((returns_nonnull)) void *must_allocate(size_t count, size_t size); // zeroed
char *must_copy(const char *text);                                               // null stays null

// Adds a zeroed element to an array of `count` that only this function has ever sized.
__attribute__((returns_nonnull)) void *must_extend(void *array, size_t count, size_t size);

#endif

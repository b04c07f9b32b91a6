// The runtime's own versions of the libc functions that a program may replace, lock or shut down:
// the allocator and whatever calls it, the clock, and system calls.
//
// The rest of the runtime is ordinary C and calls the usual names. The build finds each OWN(name)
// in this folder and links with --wrap=name, which sends those calls here and nobody else's. Unit
// tests are linked without this folder, so they can inject a clock and sanitizers see every block.
// test/runtime/safety/imports.test lists what is still taken from libc.
#ifndef PROF_LIBC_OWN_H
#define PROF_LIBC_OWN_H

#define OWN(name) __wrap_##name

// The function that the program has under that name. Declare it first, with DECLARE_HOST.
#define HOST(name) __real_##name
#define DECLARE_HOST(name) extern __typeof__(name) __real_##name

#endif

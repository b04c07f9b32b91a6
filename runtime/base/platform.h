// What the runtime needs from Linux and the processor, beyond POSIX.
#ifndef PROF_PLATFORM_H
#define PROF_PLATFORM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define NS_PER_SECOND UINT64_C(1000000000)
#define NEVER_NS UINT64_MAX

// A sandbox may kill the process at the runtime's next system call. Once the runtime is shut out of
// the kernel, each of its calls fails without being made, and the clock reads 0.
extern bool platform_shut_out __attribute__((visibility("hidden")));
static inline bool platform_is_shut_out(void) {
  return __atomic_load_n(&platform_shut_out, __ATOMIC_RELAXED);
}

// Gives the result, or an error number negated.
long platform_system_call(long number, long a, long b, long c, long d, long e, long f);

// The runtime's malloc is its own (see libc/own.h). The first gives a block that the program can
// free. The second is for the child of a fork, before it allocates.
void *platform_host_malloc(size_t bytes);
void platform_mend_heap(void);

// These four are signal-safe and leave errno alone. A clock that cannot be read gives 0. Mapped
// memory is zeroed; null if there is none.
static inline uint64_t platform_clock_ns(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return ((uint64_t)now.tv_sec * NS_PER_SECOND) + (uint64_t)now.tv_nsec;
}
void *platform_map(size_t bytes);
void platform_unmap(void *memory, size_t bytes);
void platform_wake(uint32_t *word);

// The processor's cycle counter, and whether it runs at one rate whatever the processor does.
static inline uint64_t platform_cycles(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  uint64_t cycles;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(cycles));
  return cycles;
#endif
}
bool platform_has_steady_cycles(void);

// Sleeps until CLOCK_MONOTONIC reaches the deadline, unless *word has left `seen` or is woken.
void platform_sleep(uint32_t *word, uint32_t seen, uint64_t deadline_ns);

// Sleeps for a moment, to let another thread get on. Yielding would not, on a real-time thread.
void platform_pause(void);

// A systemd unit's filter kills by default, and the usual hardening, ~@resources, forbids the calls
// that change a thread's scheduling. They only help, so the runtime does without under such a
// filter. The first call must come before the program can change its environment.
bool platform_may_reschedule(void);

// Names the calling thread and asks the scheduler to wake it on time.
#define PLATFORM_SAMPLER_NAME "libprof"
void platform_become_sampler(void);

// An upper bound on each thread's static thread-local storage. The first call must be made where
// the loader's lock can be taken.
size_t platform_thread_local_bytes(void);

// Lets other threads tell whether the calling one has died while it was watched.
void platform_prepare_watches(void);
void platform_watch_life(pthread_mutex_t *life);
void platform_unwatch_life(pthread_mutex_t *life);
bool platform_has_died(pthread_mutex_t *life);

// Sets the default floating-point mode, and later puts back the mode and flags that were there.
// This is feholdexcept and fesetenv, which are not in libc.
struct platform_float_state {
  uint64_t control, status;
};
void platform_hold_floats(struct platform_float_state *saved);
void platform_restore_floats(const struct platform_float_state *saved);

// The entry for struct prof_module's `miss`.
void (*platform_miss_entry(void))(void);

// The processor that the caller is on, or -1. It is signal-safe and leaves errno alone.
int platform_cpu(void);

bool platform_is_real_time(pid_t thread);

// Reads the start of a small file, as a string, which is empty on failure. It opens a descriptor.
bool platform_read_file(const char *path, char *text, size_t size);

char *platform_cpu_name(void); // from malloc; null without memory

#endif

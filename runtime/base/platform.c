#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <threads.h>
#include <unistd.h>

#include "base/atomic.h"

#if defined(__x86_64__)
#include <cpuid.h>
#else
#include <sys/auxv.h>
#endif

bool platform_shut_out;

long platform_system_call(long number, long a, long b, long c, long d, long e, long f) {
  if (platform_is_shut_out())
    return -EPERM;
#if defined(__x86_64__)
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#else
  register long x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
  register long x8 __asm__("x8") = number;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
                   : "memory");
  return x0;
#endif
}

// These two are for unit tests, where the heap is libc's. libc/heap.c replaces them.
void *platform_host_malloc(size_t bytes) {
  return malloc(bytes);
}

void platform_mend_heap(void) {}

void *platform_map(size_t bytes) {
  long address = platform_system_call(SYS_mmap, 0, (long)bytes, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return address < 0 ? NULL : (void *)address; // NOLINT(performance-no-int-to-ptr)
}

void platform_unmap(void *memory, size_t bytes) {
  platform_system_call(SYS_munmap, (long)memory, (long)bytes, 0, 0, 0, 0);
}

void platform_wake(uint32_t *word) {
  platform_system_call(SYS_futex, (long)word, FUTEX_WAKE_PRIVATE, INT_MAX, 0, 0, 0);
}

void platform_sleep(uint32_t *word, uint32_t seen, uint64_t deadline_ns) {
  struct timespec deadline = {(time_t)(deadline_ns / NS_PER_SECOND),
                              (long)(deadline_ns % NS_PER_SECOND)};
  syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, seen,
          deadline_ns == NEVER_NS ? NULL : &deadline, NULL, FUTEX_BITSET_MATCH_ANY);
}

void platform_pause(void) {
  uint32_t unchanging = 0;
  platform_sleep(&unchanging, 0, platform_clock_ns(CLOCK_MONOTONIC) + 10000);
}

bool platform_may_reschedule(void) {
  static enum { UNKNOWN, MAY, MAY_NOT } answer;
  if (LOAD(answer) == UNKNOWN)
    STORE(answer, getenv("INVOCATION_ID") && prctl(PR_GET_SECCOMP, 0, 0, 0, 0) > 0 ? MAY_NOT : MAY);
  return LOAD(answer) == MAY;
}

// The default timer slack of 50 us loses ticks at high rates. A short scheduler slice lets the
// sampler preempt a worker when no core is free; kernels before 6.12 ignore it.
void platform_become_sampler(void) {
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns, deadline_ns, period_ns;
  } attributes = {0};
  prctl(PR_SET_NAME, PLATFORM_SAMPLER_NAME, 0, 0, 0);
  prctl(PR_SET_TIMERSLACK, 1, 0, 0, 0);
  if (platform_may_reschedule() &&
      syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 &&
      attributes.policy == SCHED_OTHER) {
    attributes.slice_ns = 100000;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
  }
}

static int add_thread_local(struct dl_phdr_info *module, size_t size, void *bytes) {
  (void)size;
  for (const ElfW(Phdr) *each = module->dlpi_phdr; each < module->dlpi_phdr + module->dlpi_phnum;
       each++)
    if (each->p_type == PT_TLS)
      *(size_t *)bytes += each->p_memsz + (4 * each->p_align);
  return 0;
}

// Its size is fixed when the program starts: that of the modules then loaded, and room for later
// ones, which is small unless a tunable says otherwise.
size_t platform_thread_local_bytes(void) {
  static const char tunable[] = "glibc.rtld.optional_static_tls=";
  static size_t bytes;
  if (bytes)
    return bytes;
  const char *tunables = getenv("GLIBC_TUNABLES");
  const char *spare = tunables ? strstr(tunables, tunable) : NULL;
  bytes = (16 << 10) + (spare ? strtoul(spare + strlen(tunable), NULL, 0) : 0);
  dl_iterate_phdr(add_thread_local, &bytes);
  return bytes;
}

// The kernel marks a robust mutex when its holder dies, before anyone can reuse the holder's stack.
// It is copied from a pattern and used through C11's names, which ThreadSanitizer does not watch:
// it cannot see how one thread's record is handed to the next.
static pthread_mutex_t robust_pattern = PTHREAD_MUTEX_INITIALIZER;

void platform_prepare_watches(void) {
  pthread_mutexattr_t robust;
  pthread_mutexattr_init(&robust);
  pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&robust_pattern, &robust);
}

void platform_watch_life(pthread_mutex_t *life) {
  *life = robust_pattern; // NOLINT(cert-fio38-c)
  (void)mtx_trylock((mtx_t *)life);
}

void platform_unwatch_life(pthread_mutex_t *life) {
  (void)mtx_unlock((mtx_t *)life);
}

bool platform_has_died(pthread_mutex_t *life) {
  return __atomic_load_n((int *)life, __ATOMIC_ACQUIRE) & FUTEX_OWNER_DIED;
}

#if defined(__x86_64__)
bool platform_has_steady_cycles(void) {
  unsigned eax, ebx, ecx, edx;
  return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & 1 << 8); // invariant TSC
}

void platform_hold_floats(struct platform_float_state *saved) {
  saved->control = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(0x1f80);
}

void platform_restore_floats(const struct platform_float_state *saved) {
  __builtin_ia32_ldmxcsr((unsigned)saved->control);
}
#else
bool platform_has_steady_cycles(void) {
  return true;
}

void platform_hold_floats(struct platform_float_state *saved) {
  __asm__ volatile("mrs %0, fpcr\nmrs %1, fpsr\nmsr fpcr, xzr"
                   : "=r"(saved->control), "=r"(saved->status));
}

void platform_restore_floats(const struct platform_float_state *saved) {
  __asm__ volatile("msr fpcr, %0\nmsr fpsr, %1" : : "r"(saved->control), "r"(saved->status));
}
#endif

void miss_entry(void);
bool miss_has_wide_registers; // read by miss_entry: XSAVE on x86-64, SVE on AArch64
bool miss_has_streaming_mode; // likewise: SME on AArch64

void (*platform_miss_entry(void))(void) {
#if defined(__x86_64__)
  unsigned eax, ebx, ecx, edx;
  miss_has_wide_registers = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_OSXSAVE);
#else
  miss_has_wide_registers = getauxval(AT_HWCAP) & HWCAP_SVE;
  miss_has_streaming_mode = getauxval(AT_HWCAP2) & 1UL << 23; // HWCAP2_SME, of Linux 5.19
#endif
  return miss_entry;
}

int platform_cpu(void) {
  int saved = errno;
  int cpu = sched_getcpu();
  errno = saved;
  return cpu < CPU_SETSIZE ? cpu : -1;
}

bool platform_is_real_time(pid_t thread) {
  int policy = sched_getscheduler(thread) & ~SCHED_RESET_ON_FORK;
  return policy == SCHED_FIFO || policy == SCHED_RR || policy == SCHED_DEADLINE;
}

bool platform_read_file(const char *path, char *text, size_t size) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = descriptor < 0 ? -1 : read(descriptor, text, size - 1);
  if (descriptor >= 0)
    close(descriptor);
  text[length > 0 ? length : 0] = '\0';
  return length > 0;
}

// Read once: the kernel may ask every processor for its frequency to fill that file.
char *platform_cpu_name(void) {
  static char *known;
  char *name = ACQUIRE(known);
  if (name)
    return strdup(name);
  char text[512];
  struct utsname system;
  platform_read_file("/proc/cpuinfo", text, sizeof text);
  const char *model = strstr(text, "model name\t: ");
  if (model)
    model += strlen("model name\t: ");
  else
    model = uname(&system) == 0 ? system.machine : "";
  char *found = strndup(model, strcspn(model, "\n"));
  if (found && COMPARE_SWAP(known, name, found))
    return strdup(found);
  return found;
}

// The kernel's own clock, from the vDSO. A program's clock_gettime may be a mock that stands still,
// or libfaketime's, and the sampler's deadlines are the kernel's in any case.
#include <elf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/atomic.h"
#include "base/libc/own.h"
#include "base/platform.h"

#if defined(__x86_64__)
#define VDSO_NAME "__vdso_clock_gettime"
#else
#define VDSO_NAME "__kernel_clock_gettime"
#endif

typedef int clock_reader(clockid_t, struct timespec *);

static int ask_kernel(clockid_t clock, struct timespec *now) {
  return (int)platform_system_call(SYS_clock_gettime, clock, (long)now, 0, 0, 0, 0);
}

// The vDSO is a whole ELF file in memory, section headers and all. Valgrind hides it.
static clock_reader *find_reader(void) {
  const char *image = (const char *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
  const Elf64_Ehdr *header = (const void *)image;
  for (size_t i = 0; image && i < header->e_shnum; i++) {
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    if (sections[i].sh_type != SHT_DYNSYM)
      continue;
    const Elf64_Sym *symbols = (const void *)(image + sections[i].sh_offset);
    const char *names = image + sections[sections[i].sh_link].sh_offset;
    for (const Elf64_Sym *each = symbols; each < symbols + (sections[i].sh_size / sizeof *each);
         each++) {
      if (strcmp(names + each->st_name, VDSO_NAME) != 0)
        continue;
      const Elf64_Shdr *code = &sections[each->st_shndx];
      return (clock_reader *)(image + code->sh_offset + (each->st_value - code->sh_addr));
    }
  }
  return ask_kernel;
}

// Unlike libc's, it leaves errno alone.
int OWN(clock_gettime)(clockid_t clock, struct timespec *now) {
  static clock_reader *found;
  clock_reader *reader = LOAD(found);
  if (UNLIKELY(!reader))
    STORE(found, reader = find_reader());
  return !platform_is_shut_out() && reader(clock, now) == 0 ? 0 : -1;
}

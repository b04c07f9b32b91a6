#include "process/disguise.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi/host_calls.h"
#include "base/atomic.h"
#include "base/output.h"
#include "base/platform.h"
#include "process/lifecycle.h"
#include "process/sampler.h"
#include "process/sandbox.h"
#include "sampler/apart.h"

// Other folders of /proc have numbers too. In a container the sampler's id is often 2 or 7, which
// /proc/self/fd must still list.
static bool lists_threads(int folder) {
  struct statfs system;
  struct stat own, tasks;
  return syscall(SYS_fstatfs, folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC &&
         fstat(folder, &own) == 0 && fstatat(folder, "../task", &tasks, 0) == 0 &&
         own.st_ino == tasks.st_ino;
}

// The id of a passing thread that has ended may have gone to one of the program's.
static bool has_another_name(int folder, long id) {
  static const char own_name[] = PLATFORM_SAMPLER_NAME "\n";
  char text[32];
  snprintf(text, sizeof text, "%ld/comm", id);
  int file = openat(folder, text, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return false;
  ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  return length > 0 && strcmp(text, own_name) != 0;
}

static bool is_own_thread(DIR *folder, const char *name) {
  if (*name < '1' || *name > '9' || !lifecycle_is_profiling())
    return false;
  int saved = errno;
  long id = strtol(name, NULL, 10);
  bool is_sampler = id == sampler_id();
  bool was_passing = id == apart_last_thread() || id == apart_last_background_thread();
  int descriptor = dirfd(folder);
  bool is_own = (is_sampler || was_passing) && descriptor >= 0 && lists_threads(descriptor) &&
                (is_sampler || !has_another_name(descriptor, id));
  errno = saved;
  return is_own;
}

// A program lists /proc/self/task to check that it is alone, or to signal each thread and wait for
// its answer, which the sampler would never give.
static struct dirent *read_entry(DIR *folder) {
  __typeof__(readdir) *real = (__typeof__(real))divert_take().function;
  struct dirent *entry = real(folder);
  while (entry && is_own_thread(folder, entry->d_name))
    entry = real(folder);
  return entry;
}

// GoogleTest's macros make a DeathTest and at once call its virtual AssumeRole, which counts the
// threads, starts the child, and returns in both. For that one call the object has a copy of its
// table of virtual functions. This is that table, as the Itanium C++ ABI lays it out.
struct death_test;
struct death_test_table {
  void *offset_to_top, *type_info;
  void *destructors[2];
  int (*assume_role)(struct death_test *);
  void *wait, *passed, *abort;
};
struct death_test {
  void **methods; // points at `destructors`
};

static const struct death_test_table *real_table; // death tests are run one at a time

// All that the child writes to standard error is matched against a pattern.
static int assume_role(struct death_test *test) {
  enum { OVERSEE_TEST, EXECUTE_TEST };
  test->methods = (void **)real_table->destructors;
  sandbox_step_aside();
  int role = real_table->assume_role(test);
  if (role == EXECUTE_TEST)
    output_keep_quiet();
  sandbox_come_back();
  return role;
}

static bool create_death_test(const char *statement, void *matcher, const char *file, int line,
                              struct death_test **test) {
  static struct death_test_table table;
  __typeof__(create_death_test) *real = (__typeof__(real))divert_take().function;
  if (!real(statement, matcher, file, line, test))
    return false;
  if (*test) {
    real_table = (const void *)((*test)->methods - 2);
    table = *real_table;
    table.assume_role = assume_role;
    (*test)->methods = table.destructors;
  }
  return true;
}

static void *loader_record;

void disguise_start(void) {
  Dl_info info;
  dladdr1(&loader_record, &info, &loader_record, RTLD_DL_LINKMAP);
}

// dlopen takes its record of the runtime from the program's malloc, and the loader reads it after
// the exit handlers. One that releases the whole heap is right that the program has no more use
// for it, so that memory is left to go with the process.
static int unmap(void *memory, size_t bytes) {
  __typeof__(munmap) *real = (__typeof__(real))divert_take().function;
  bool holds_record = loader_record && (uintptr_t)loader_record - (uintptr_t)memory < bytes;
  return holds_record ? 0 : real(memory, bytes);
}

static void before_exit_handler(void) {
  int saved = errno;
  if (lifecycle_is_profiling())
    output_keep_error();
  errno = saved;
}

// Many programs, GNU's among them, close standard error in an exit handler, which would lose the
// table. Handlers run in reverse order, so one of ours follows each of the first few.
static int add_exit_handler(void (*handler)(void)) {
  enum { MOST_FOLLOWED = 8 };
  static uint32_t followed;
  __typeof__(atexit) *real = (__typeof__(real))divert_take().function;
  int result = real(handler);
  if (result == 0 && LOAD(followed) < MOST_FOLLOWED && atexit(before_exit_handler) == 0)
    FETCH_ADD(followed, 1);
  return result;
}

#define DEATH_TEST_CALL(name) {#name, (void *)create_death_test, NULL},

const struct stand_in disguise_stand_ins[] = {{"readdir", (void *)read_entry, NULL},
                                              {"readdir64", (void *)read_entry, NULL},
                                              {"atexit", (void *)add_exit_handler, NULL},
                                              {"munmap", (void *)unmap, NULL},
                                              PROF_DEATH_TEST_CALLS(DEATH_TEST_CALL){0}};

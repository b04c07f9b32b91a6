#include "process/last_thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/thread.h"
#include "sampler/apart.h"

enum { OFTEN_NS = 20000000, SELDOM_NS = 250000000 };

// A new thread looks like a stranger until it has run a few instructions, so one search is not
// believed.
enum { EMPTY_SEARCHES = 2 };

static struct watch {
  enum { MAIN_WATCHED, MAIN_UNSEEN, MAIN_EXITED } main; // unseen: another thread loaded the runtime
  pthread_mutex_t main_life;
  uint64_t due_ns;
  pid_t witness; // a thread of the program's that was found alive
  int empty_searches;
  int main_status; // as from wait
} watch;

void last_thread_start(void) {
  watch = (struct watch){.main = syscall(SYS_gettid) == getpid() ? MAIN_WATCHED : MAIN_UNSEEN};
  if (watch.main == MAIN_WATCHED)
    platform_watch_life(&watch.main_life);
}

void last_thread_note_main_exit(void) {
  STORE(watch.main, MAIN_EXITED);
}

// The main thread stays as a zombie, but takes the link to the executable with it.
static bool has_main_ended(void) {
  char first;
  if (LOAD(watch.main) != MAIN_UNSEEN)
    return platform_has_died(&watch.main_life) || LOAD(watch.main) == MAIN_EXITED;
  return readlink("/proc/self/exe", &first, 1) < 0 && errno == ENOENT &&
         access("/proc/self/task", F_OK) == 0;
}

static bool has_profiled_thread(void) {
  for (struct thread *thread = thread_list(); thread; thread = thread->next)
    if (LOAD(thread->token) && !platform_has_died(&thread->life))
      return true;
  return false;
}

// libc ends the process with the last of the threads that it made, and gives each of those a list
// of robust mutexes. The kernel also lists io_uring's workers, bare clones and an emulator's own
// threads, which have none, and the sampler of any other copy of the runtime.
static bool is_programs_thread(pid_t thread) {
  void *robust_list = NULL;
  size_t bytes;
  char text[48];
  syscall(SYS_get_robust_list, thread, &robust_list, &bytes);
  snprintf(text, sizeof text, "/proc/self/task/%d/comm", (int)thread);
  return robust_list && platform_read_file(text, text, sizeof text) &&
         strcmp(text, PLATFORM_SAMPLER_NAME "\n") != 0;
}

static void search(void) {
  _Alignas(struct dirent64) char buffer[2048];
  int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  for (long size;
       !watch.witness && (size = syscall(SYS_getdents64, folder, buffer, sizeof buffer)) > 0;) {
    for (long at = 0; at < size && !watch.witness;) {
      const struct dirent64 *entry = (const void *)(buffer + at);
      pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
      if (thread && thread != getpid() && is_programs_thread(thread))
        watch.witness = thread;
      at += entry->d_reclen;
    }
  }
  close(folder);
  if (platform_read_file("/proc/self/stat", buffer, sizeof buffer) && strrchr(buffer, ' '))
    watch.main_status = (int)strtol(strrchr(buffer, ' '), NULL, 10); // the last field
}

// Where nothing can be learnt, as without /proc, it is better to leave early than never.
static bool is_alone(void) {
  if (has_profiled_thread() ||
      (watch.witness && syscall(SYS_tgkill, getpid(), watch.witness, 0) == 0)) {
    watch.empty_searches = 0;
    return false;
  }
  watch.witness = 0;
  sampler_run_apart(search, APART_STANDARD);
  return !watch.witness && ++watch.empty_searches >= EMPTY_SEARCHES;
}

bool last_thread_is_sampler(uint64_t system_ns, uint64_t *due_ns) {
  if (LOAD(watch.main) == MAIN_WATCHED && !platform_has_died(&watch.main_life)) {
    *due_ns = system_ns + SELDOM_NS;
    return false;
  }
  bool is_due = system_ns >= watch.due_ns;
  if (is_due)
    watch.due_ns = system_ns + OFTEN_NS;
  *due_ns = watch.due_ns;
  return is_due && has_main_ended() && is_alone();
}

bool last_thread_bypassed_libc(void) {
  return watch.main == MAIN_WATCHED || watch.main_status != 0;
}

// Newer kernels give a process the status of its last thread.
void last_thread_end_like_main(void) {
  if (WIFSIGNALED(watch.main_status)) {
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(watch.main_status));
    sigaction(WTERMSIG(watch.main_status), &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &fatal, NULL);
    kill(getpid(), WTERMSIG(watch.main_status));
  }
  syscall(SYS_exit, WEXITSTATUS(watch.main_status));
}

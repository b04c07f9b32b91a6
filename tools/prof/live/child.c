#include "live/child.h"

#include "support/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// Ctrl-C, `kill %1` and `timeout` signal the whole process group, so the child already has such a
// signal, and many programs take a second one to mean "stop at once". Nothing in a signal says how
// it was addressed. So an idle process, the witness, stands in the group, and says if it got it
// too.
struct witness {
  pid_t pid;
  int socket;
};

// Where the system cannot do this, they stay open.
static void close_from(int first) {
  syscall(SYS_close_range, first, ~0U, 0);
}

// So that a `pkill` meant for prof does not find the witness too.
static void hide_name(char **words) {
  while (words[1])
    words++;
  char *end = *words + strlen(*words);
  memset(program_invocation_name, 0, (size_t)(end - program_invocation_name));
  prctl(PR_SET_NAME, "signal-witness");
}

static _Noreturn void bear_witness(int socket, char **words) {
  hide_name(words);
  dup2(socket, 0);
  close_from(1);
  for (unsigned char number; read(0, &number, 1) == 1;) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, number);
    bool has_it = sigtimedwait(&asked, NULL, &(struct timespec){0}) == number;
    if (write(0, &has_it, 1) != 1)
      break;
  }
  _exit(0);
}

// The kernel signals a group's newest members first, so the witness has a signal before its parent.
static struct witness start_witness(char **words) {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
    return (struct witness){-1, -1};
  pid_t pid = fork();
  if (pid == 0) {
    close(sockets[0]);
    bear_witness(sockets[1], words);
  }
  close(sockets[1]);
  int socket = fcntl(sockets[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(sockets[0]);
  return (struct witness){pid, socket};
}

static bool was_for_the_group(const struct witness *witness, int signal) {
  unsigned char number = (unsigned char)signal;
  bool has_it = false;
  siginfo_t stop = {0};
  // A SIGSTOP to the group has stopped the witness too, if only this process was continued since.
  if (witness->pid > 0 && waitid(P_PID, (id_t)witness->pid, &stop, WSTOPPED | WNOHANG) == 0 &&
      stop.si_pid)
    kill(witness->pid, SIGCONT);
  return witness->socket >= 0 && send(witness->socket, &number, 1, MSG_NOSIGNAL) == 1 &&
         read(witness->socket, &has_it, 1) == 1 && has_it && !stop.si_pid;
}

static _Noreturn void become(char **words, pid_t parent, const sigset_t *mask,
                             const struct sigaction *on_child) {
  prctl(PR_SET_PDEATHSIG, SIGKILL); // the one signal that cannot be passed on
  if (getppid() != parent)
    raise(SIGKILL);
  sigaction(SIGCHLD, on_child, NULL);
  sigprocmask(SIG_SETMASK, mask, NULL);
  execvp(words[0], words);
  fail("cannot run '%s': %s", words[0], strerror(errno));
}

static void let_go_of_descriptors(bool keeps_stdout) {
  int nothing = open("/dev/null", O_RDWR);
  if (nothing >= 0)
    dup2(nothing, STDIN_FILENO);
  if (nothing >= 0 && !keeps_stdout)
    dup2(nothing, STDOUT_FILENO);
  close_from(STDERR_FILENO + 1);
}

// Stops or dies of the signal, as a process with no handler would.
static void suffer(int number) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, number);
  signal(number, SIG_DFL);
  raise(number);
  sigprocmask(SIG_UNBLOCK, &one, NULL);
  sigprocmask(SIG_BLOCK, &one, NULL);
}

// A SIGSTOP is not mirrored: whoever sent it to the child will continue the child alone.
static bool has_ended(struct child *child) {
  pid_t changed;
  while ((changed = waitpid(child->pid, &child->status, WNOHANG | WUNTRACED)) > 0) {
    if (!WIFSTOPPED(child->status))
      return true;
    if (WSTOPSIG(child->status) != SIGSTOP)
      suffer(WSTOPSIG(child->status));
  }
  return changed < 0;
}

static void pass_on(const siginfo_t *signal, pid_t child, const struct witness *witness) {
  bool has_it = was_for_the_group(witness, signal->si_signo) && getpgid(child) == getpgrp();
  if (has_it || (signal->si_code <= 0 && signal->si_pid == child))
    return;
  if (signal->si_code == SI_QUEUE)
    sigqueue(child, signal->si_signo, signal->si_value);
  else
    kill(child, signal->si_signo);
}

struct child child_run(char **words, bool keeps_stdout) {
  sigset_t all;
  sigset_t mask;
  struct sigaction on_child;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &mask);
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);
  pid_t parent = getpid();
  struct child child = {.pid = fork()};
  if (child.pid < 0)
    fail("cannot run '%s': %s", words[0], strerror(errno));
  if (child.pid == 0)
    become(words, parent, &mask, &on_child);
  let_go_of_descriptors(keeps_stdout);
  struct witness witness = start_witness(words);
  for (siginfo_t signal; !has_ended(&child);)
    if (sigwaitinfo(&all, &signal) > 0 && signal.si_signo != SIGCHLD)
      pass_on(&signal, child.pid, &witness);
  if (witness.pid > 0 && kill(witness.pid, SIGKILL) == 0)
    waitpid(witness.pid, NULL, 0);
  return child;
}

int child_end_alike(const struct child *child) {
  if (!WIFSIGNALED(child->status))
    return WEXITSTATUS(child->status);
  fflush(NULL);
  prctl(PR_SET_DUMPABLE, 0); // a core dump of this process would replace the program's
  suffer(WTERMSIG(child->status));
  return 128 + WTERMSIG(child->status);
}

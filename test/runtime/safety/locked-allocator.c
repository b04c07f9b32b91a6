// The program's allocator takes a lock, and holds it across fork. libc calls its instrumented free
// after a thread's last destructor, which for threads from plain code is the first that we see of them.
// The fork is made by profiled code, and then by plain code.
// RUN: %plain_cc -O2 -DPLAIN -c %s -o %t.o && %unchanged %plain_cc -O2 -fno-builtin %s %t.o
// RUN: grep 'exit status 0' %t.out
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void run_threads(void);
pid_t fork_plainly(void);

#ifdef PLAIN
static void *idle(void *unused) {
  usleep(1000);
  return unused;
}

void run_threads(void) {
  pthread_t threads[16]; // more stacks than libc keeps, so some are unmapped
  for (int i = 0; i < 16; i++)
    pthread_create(&threads[i], NULL, idle, NULL);
  for (int i = 0; i < 16; i++)
    pthread_join(threads[i], NULL);
  usleep(50000);
}

pid_t fork_plainly(void) {
  return fork();
}
#else
void *__libc_calloc(size_t, size_t);
void __libc_free(void *);

static pthread_mutex_t heap = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
  pthread_mutex_lock(&heap);
}

static void unlock(void) {
  pthread_mutex_unlock(&heap);
}

void *calloc(size_t count, size_t bytes) {
  lock();
  void *memory = __libc_calloc(count, bytes);
  unlock();
  return memory;
}

void free(void *memory) {
  lock();
  __libc_free(memory);
  unlock();
}

int main(void) {
  pthread_atfork(lock, unlock, unlock);
  run_threads();
  int status = 0;
  for (int turn = 0; turn < 2 && status == 0; turn++) {
    if ((turn ? fork_plainly() : fork()) == 0)
      _exit(0);
    wait(&status);
  }
  return status;
}
#endif

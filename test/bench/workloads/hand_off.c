/* What waits cost. The batches are compiled twice, once plain with -DPLAIN, and one process
 * alternates between the two.
 *
 *   hand_off time            nanoseconds of clock_gettime; then plain and added, for each batch
 *   hand_off memory COUNT    resident KiB after each tenth of COUNT hand-offs between two threads
 *   hand_off wait SECONDS    resident KiB after each tenth of one wait for a thread that works
 */
#include "../../include/resident.h"
#include "batches.h"

#include <prof.h>
#include <pthread.h>
#include <semaphore.h>

extern sem_t ping, pong;
extern pthread_mutex_t mutex;

#ifdef PLAIN
#define BATCH(name) plain_##name
#else
#define BATCH(name) name
#endif

void BATCH(lock)(int count) {
  while (count--) {
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
  }
}

/* Both ends of a hand-off, with none of the kernel's time to hide what they cost. */
void BATCH(hand_to_self)(int count) {
  while (count--) {
    sem_post(&pong);
    sem_wait(&pong);
  }
}

#ifndef PLAIN
void plain_lock(int count);
void plain_hand_to_self(int count);

sem_t ping, pong;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile unsigned long sink;

static void read_clocks(int count) {
  struct timespec now;
  while (count--)
    clock_gettime(CLOCK_MONOTONIC, &now);
}

static double batch_ns(void (*batch)(int)) {
  enum { COUNT = 1000 };
  double start = now_ns();
  batch(COUNT);
  return (now_ns() - start) / COUNT;
}

static void compare(void (*plain)(int), void (*profiled)(int)) {
  double plain_ns[BATCHES], added_ns[BATCHES];
  for (int i = 0; i < BATCHES; i++) {
    plain_ns[i] = batch_ns(plain);
    added_ns[i] = batch_ns(profiled) - plain_ns[i];
  }
  qsort(plain_ns, BATCHES, sizeof *plain_ns, ascending);
  qsort(added_ns, BATCHES, sizeof *added_ns, ascending);
  printf("%f %f\n", plain_ns[BATCHES / 2], added_ns[BATCHES / 2]);
}

static void *answer(void *unused) {
  while (sem_wait(&ping) == 0)
    sem_post(&pong);
  return unused;
}

PROF_PIPELINE static void request(void) {
  sem_post(&ping);
  sem_wait(&pong);
}

PROF_KEEP static void add(void) {
  for (unsigned i = 0; i < 100000; i++)
    sink += i;
}

PROF_KEEP static void flip(void) {
  for (unsigned i = 0; i < 100000; i++)
    sink ^= i;
}

static void *work(void *seconds) {
  for (int tenth = 0; tenth < 10; tenth++) {
    for (double end = now_ns() + (*(double *)seconds * 1e8); now_ns() < end;) {
      add();
      flip();
    }
    printf("%ld\n", resident_kib());
  }
  sem_post(&pong);
  return NULL;
}

int main(int count, char **arguments) {
  const char *mode = count > 1 ? arguments[1] : "time";
  double amount = count > 2 ? strtod(arguments[2], NULL) : 0;
  pthread_t other;
  sem_init(&ping, 0, 0);
  sem_init(&pong, 0, 0);
  pthread_create(&other, NULL, strcmp(mode, "wait") == 0 ? work : answer, &amount);
  if (strcmp(mode, "wait") == 0) {
    request();
  } else if (strcmp(mode, "memory") == 0) {
    for (int tenth = 0; tenth < 10; tenth++) {
      for (long i = 0; i < (long)amount / 20; i++)
        request();
      printf("%ld\n", resident_kib());
    }
  } else {
    printf("%f\n", median_ns(read_clocks, 1000));
    compare(plain_hand_to_self, hand_to_self);
    compare(plain_lock, lock);
  }
}
#endif

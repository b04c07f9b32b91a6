// Threads come and go, and pass requests between them, while the real sampler runs flat out and
// another thread reads. No run is lost or counted twice.
#include <pthread.h>
#include <stdatomic.h>

#include "check.h"
#include "prof.h"

enum { WAVES = 10, THREADS = 4, RUNS = 2000 };

static const struct libprof_calls *calls;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static prof_task handed_on;
static atomic_bool is_done;

static prof_task exchange(prof_task task) {
  pthread_mutex_lock(&lock);
  prof_task earlier = handed_on;
  handed_on = task;
  pthread_mutex_unlock(&lock);
  return earlier;
}

static void *work(void *unused) {
  for (int run = 0; run < RUNS; run++) {
    calls->pipeline_begin("outer");
    calls->param("run", run);
    prof_task request = exchange(calls->pipeline_open("request"));
    calls->task_enter(request);
    calls->region_begin(run % 2 ? "odd" : "even");
    calls->pipeline_begin("inner");
    if (run % 2)
      calls->query();
    calls->pipeline_end();
    calls->pipeline_close(request);
    calls->pipeline_close(request);
    calls->task_leave();
    calls->pipeline_end();
  }
  return unused;
}

static void *read_all_the_time(void *unused) {
  for (int i = 0; !is_done; i++) {
    free(calls->json());
    calls->set_rate(i % 2 ? 100000 : 30000);
  }
  return unused;
}

static long number_after(const char *json, const char *pipeline, const char *key) {
  char name[64];
  snprintf(name, sizeof name, "{\"name\": \"%s\", \"process\"", pipeline);
  const char *at = strstr(json, name);
  CHECK(at);
  at = strstr(at, key);
  CHECK(at);
  return strtol(at + strlen(key), NULL, 10);
}

void libprof_start(void); // a strong reference, which takes the runtime from its archive

int main(void) {
  setenv("PROF_REPORT", "off", 1);
  libprof_start();
  calls = libprof_linked_calls();
  pthread_t reader;
  pthread_create(&reader, NULL, read_all_the_time, NULL);
  for (int wave = 0; wave < WAVES; wave++) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
      pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], NULL);
  }
  is_done = true;
  pthread_join(reader, NULL);
  calls->pipeline_close(handed_on);
  char *json = calls->json();
  CHECK_EQ(number_after(json, "outer", "\"runs\":"), WAVES * THREADS * RUNS);
  CHECK_EQ(number_after(json, "request", "\"runs\":"), WAVES * THREADS * RUNS);
  CHECK_EQ(number_after(json, "inner", "\"runs\":"), WAVES * THREADS * RUNS / 2);
  CHECK_EQ(number_after(json, "inner", "\"queries\":"), WAVES * THREADS * RUNS / 2);
  free(json);
}

/* Requests that take turns on one thread. Each is an invocation from its arrival to its answer, and
 * the time that it spends waiting for its turn shows as (suspended).
 *
 *   clang-19 -O2 -fpass-plugin=libprof.so event_loop.c -o event_loop && ./event_loop
 */
#include <prof.h>
#include <stdio.h>

enum { CONNECTIONS = 4, REQUESTS = 40, STEP_BYTES = 500000 };

struct request {
  prof_task task;
  int steps_left;
  unsigned digest;
};

static struct request accept_request(int number) {
  int upload = number % 4 == 0;
  return (struct request){.task = prof_pipeline_open(upload ? "POST /upload" : "GET /status"),
                          .steps_left = upload ? 8 : 2};
}

static unsigned digest_chunk(unsigned digest) {
  for (unsigned i = 0; i < STEP_BYTES; i++)
    digest = (digest ^ (i & 255)) * 16777619;
  return digest;
}

/* Returns whether the request has been answered. */
static int step(struct request *request) {
  prof_task_enter(request->task);
  request->digest = digest_chunk(request->digest);
  prof_task_leave();
  if (--request->steps_left > 0)
    return 0;
  prof_pipeline_close(request->task);
  return 1;
}

int main(void) {
  struct request requests[CONNECTIONS] = {0};
  int accepted = 0, answered = 0;
  unsigned digests = 0;
  for (int turn = 0; answered < REQUESTS; turn++) {
    struct request *request = &requests[turn % CONNECTIONS];
    if (request->steps_left == 0 && accepted < REQUESTS)
      *request = accept_request(accepted++);
    if (request->steps_left > 0 && step(request)) {
      digests += request->digest;
      answered++;
    }
  }
  printf("answered %d requests, digest %08x\n", answered, digests);
}

/* A store that is slow now and then: one write in ten finds its log full, and compacts it.
 *
 *   cc -O2 $(prof flags cc) store.c -o store
 *   prof run -o store.json -- ./store [REQUESTS [LOG_ENTRIES]]
 *   prof report --slow store.json
 */
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned digest;
static long log_entries, log_capacity;

PROF_SKIP static unsigned mix(unsigned value, unsigned rounds) {
  for (unsigned i = 0; i < rounds; i++)
    value = (value ^ (i & 255)) * 16777619;
  return value;
}

PROF_KEEP static void parse(void) {
  digest = mix(digest, 50000);
}

PROF_KEEP static void compact(void) {
  digest = mix(digest, 2000000);
  log_entries = 0;
}

PROF_KEEP static void store(int is_write) {
  digest = mix(digest, 30000);
  if (is_write && ++log_entries >= log_capacity)
    compact();
}

PROF_PIPELINE static void request(int is_write) {
  prof_param_text("kind", is_write ? "write" : "read");
  parse();
  store(is_write);
}

int main(int argc, char **argv) {
  long requests = argc > 1 ? strtol(argv[1], NULL, 10) : 5000;
  log_capacity = argc > 2 ? strtol(argv[2], NULL, 10) : 10;
  for (long i = 0; i < requests; i++)
    request(i % 10 == 0);
  printf("served %ld requests, digest %08x\n", requests, digest);
}

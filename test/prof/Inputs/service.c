// service [ENDING]: serves requests, which read until SIGUSR1 and then write, and prints its pid
// once its figures can be seen. With no ending it serves until it is killed, or for a minute.
#define _GNU_SOURCE
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "truth.h"

static volatile sig_atomic_t is_writing, must_reset;

static void take_order(int number) {
  *(number == SIGUSR1 ? &is_writing : &must_reset) = 1;
}

// Most of a request is asleep, so that a test may run many services at once.
PROF_KEEP static void read_key(void) {
  usleep(2000);
  SPIN(100 * US);
}

PROF_KEEP static void write_key(void) {
  usleep(6000);
  SPIN(100 * US);
}

PROF_PIPELINE static void request(void) {
  if (is_writing)
    write_key();
  else
    read_key();
}

static int is_seen(void) {
  char pattern[4096];
  glob_t found;
  snprintf(pattern, sizeof pattern, "%s/{.,libprof-*}/%d-*.live", getenv("PROF_LIVE"), getpid());
  FILE *file = glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? fopen(found.gl_pathv[0], "r") : NULL;
  globfree(&found);
  static char bytes[1 << 20];
  size_t count = file ? fread(bytes, 1, sizeof bytes, file) : 0;
  if (file)
    fclose(file);
  return memmem(bytes, count, "read_key", strlen("read_key")) != NULL;
}

static void serve_for(long long ns) {
  for (long long end = now_ns() + ns; now_ns() < end;) {
    request();
    if (must_reset)
      prof_reset();
    must_reset = 0;
  }
}

// The first save is due after 200 ms, but a busy machine may hold it up.
static void serve_until_seen(void) {
  serve_for(300 * MS);
  for (int tries = 0; tries < 2000 && !is_seen(); tries++)
    serve_for(10 * MS);
  printf("%d\n", getpid());
  fflush(stdout);
}

static int is(const char *ending, const char *name) {
  return strcmp(ending, name) == 0;
}

static int end(const char *ending) {
  if (is(ending, "int") || is(ending, "term"))
    return raise(is(ending, "int") ? SIGINT : SIGTERM);
  if (is(ending, "kill") || is(ending, "segv"))
    return raise(is(ending, "kill") ? SIGKILL : SIGSEGV);
  if (is(ending, "abort"))
    abort();
  if (is(ending, "quick"))
    quick_exit(3);
  if (is(ending, "_exit") || is(ending, "worker"))
    _exit(3);
  if (is(ending, "exec"))
    return execl("/bin/sleep", "sleep", getenv("AFTER_EXEC") ? getenv("AFTER_EXEC") : "0", NULL);
  return is(ending, "close") ? fclose(stdout) || fclose(stderr) : 0;
}

int main(int count, char **words) {
  const char *ending = count > 1 ? words[1] : "";
  signal(SIGUSR1, take_order);
  signal(SIGUSR2, take_order);
  if (is(ending, "worker") && fork() != 0)
    return wait(NULL) < 0;
  if (is(ending, "brief"))
    serve_for(300 * MS);
  else
    serve_until_seen();
  if (!*ending)
    serve_for(60000 * MS);
  return end(ending);
}

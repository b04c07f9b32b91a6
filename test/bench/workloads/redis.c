// Redis serves the corpus's mix of commands, pipelined over a Unix socket. The client is a thread
// of the same process, so that one command is the whole workload. It sends a prepared batch and
// only counts the bytes of the replies, which is next to nothing beside the server's work.
#include "project_main.h"

#include <pthread.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static long rounds;

struct batch {
  char *text;
  size_t size;
};

// Each batch ends in PING, whose reply tells the client that it has all the others.
static struct batch make_batch(void (*write_commands)(FILE *)) {
  struct batch batch = {0};
  FILE *stream = open_memstream(&batch.text, &batch.size);
  write_commands(stream);
  fputs("ping\r\n", stream);
  fclose(stream);
  return batch;
}

static void write_fill(FILE *stream) {
  for (int i = 0; i < 600; i++) {
    int number = i * 7919 % 100000;
    fprintf(stream, "rpush list %012d\r\nzadd ranks %d player:%d\r\n", number, number, i);
    fprintf(stream, "sadd left %dx\r\nsadd right %dx\r\n", 2 * i, 3 * i);
  }
}

// In these proportions, each kind of command takes a like share of the time.
static void write_load(FILE *stream) {
  for (int i = 0; i < 1000; i++)
    fprintf(stream, "*3\r\n$3\r\nset\r\n$10\r\nkey:%06d\r\n$5\r\nvalue\r\n", i * 7919 % 100000);
  for (int i = 0; i < 20; i++) {
    fputs("lrange list 0 599\r\nzrange ranks 0 299\r\nsintercard 2 left right\r\n", stream);
    fputs("eval 'local s = 0 for i = 1, 2000 do s = s + i % 7 end return s' 0\r\n", stream);
    if (i % 5 == 0)
      fputs("sort list limit 0 10\r\n", stream);
  }
}

// Returns the size of the replies.
static size_t exchange(int server, struct batch batch) {
  static const char last_reply[] = "+PONG\r\n";
  static char replies[1 << 20];
  const size_t last_size = sizeof last_reply - 1;
  size_t size = 0;
  if (write(server, batch.text, batch.size) != (ssize_t)batch.size)
    _exit(1);
  while (size < last_size || memcmp(replies + size - last_size, last_reply, last_size) != 0) {
    ssize_t count = read(server, replies + size, sizeof replies - size);
    if (count <= 0)
      _exit(1);
    size += (size_t)count;
  }
  return size;
}

static void *run_client(void *unused) {
  static const char stop[] = "shutdown nosave\r\n";
  struct batch fill = make_batch(write_fill);
  struct batch load = make_batch(write_load);
  int server = socket(AF_UNIX, SOCK_STREAM, 0);
  if (server < 0)
    _exit(1);
  while (connect(server, (const struct sockaddr *)&address, sizeof address) != 0)
    usleep(1000);
  size_t size = exchange(server, fill);
  for (long i = 0; i < rounds; i++)
    size += exchange(server, load);
  free(fill.text);
  free(load.text);
  printf("%zu\n", size);
  if (write(server, stop, sizeof stop - 1) < 0)
    _exit(1);
  return unused;
}

int main(int argc, char **argv) {
  rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 10;
  snprintf(address.sun_path, sizeof address.sun_path, "redis-%d.socket", (int)getpid());
  pthread_t client;
  if (pthread_create(&client, NULL, run_client, NULL) != 0)
    return 1;
  char line[256];
  snprintf(line, sizeof line,
           "redis-server --port 0 --unixsocket %s --save  --logfile /dev/null --hz 1 "
           "--set-proc-title no",
           address.sun_path);
  return run_project(line);
}

/* Three clients call the image service at once. Each asks for a size, and then for the thumbnail.
 *
 *   clang-19 -O2 -g -fopenmp -fpass-plugin=libprof.so *.c -lm -o image_service
 *   ./image_service [REQUESTS_PER_CLIENT]
 */
#include "service.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { CLIENTS = 3 };

struct client {
  pthread_t thread;
  struct buffer photograph;
  long requests, served;
};

static void *run_client(void *argument) {
  struct client *client = argument;
  for (long i = 0; i < client->requests; i++) {
    size_t capacity = thumbnail(client->photograph, NULL, 0);
    unsigned char *png = capacity ? malloc(capacity) : NULL;
    if (png && thumbnail(client->photograph, png, capacity))
      client->served++;
    free(png);
  }
  return NULL;
}

int main(int argc, char **argv) {
  long requests = argc > 1 ? strtol(argv[1], NULL, 10) : 20;
  struct buffer photograph = make_photograph(1024, 768);
  struct client clients[CLIENTS];

  int started = 0;
  for (; started < CLIENTS; started++) {
    clients[started] = (struct client){.photograph = photograph, .requests = requests};
    if (pthread_create(&clients[started].thread, NULL, run_client, &clients[started]) != 0)
      break;
  }
  long served = 0;
  for (int i = 0; i < started; i++) {
    pthread_join(clients[i].thread, NULL);
    served += clients[i].served;
  }

  free(photograph.bytes);
  printf("served %ld thumbnails\n", served);
  return served != CLIENTS * requests;
}

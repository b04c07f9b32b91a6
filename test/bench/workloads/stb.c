/* The demo's image service, called from one thread. Build it with that example's other files. */
#include "../../../examples/image_service/service.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 10;
  struct buffer photograph = make_photograph(1024, 768);
  size_t capacity = thumbnail(photograph, NULL, 0);
  unsigned char *png = capacity ? malloc(capacity) : NULL;
  size_t bytes = 0;
  for (long i = 0; png && i < rounds; i++)
    bytes += thumbnail(photograph, png, capacity);
  free(png);
  free(photograph.bytes);
  printf("%zu\n", bytes);
  return bytes == 0;
}

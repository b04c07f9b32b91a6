/* Makes the service's input: gradients, edges and grain, which compress as a photograph does. */
#include "service.h"

#include <stb/stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 3, QUALITY = 90 };

static void paint(unsigned char *pixel, int width, int height) {
  unsigned grain = 1;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++, pixel += CHANNELS) {
      int dx = x - width / 3, dy = y - height / 2;
      int ring = (dx * dx + dy * dy) / 4096 % 2;
      grain = grain * 1664525 + 1013904223;
      pixel[0] = 160 * x / width + 60 * ring + (grain >> 28);
      pixel[1] = 200 * y / height + (grain >> 28);
      pixel[2] = 90 + 80 * ((x / 48 + y / 48) % 2) + (grain >> 29);
    }
}

static void append(void *context, void *bytes, int size) {
  struct buffer *jpeg = context;
  memcpy(jpeg->bytes + jpeg->size, bytes, size);
  jpeg->size += size;
}

struct buffer make_photograph(int width, int height) {
  size_t raw_size = (size_t)width * height * CHANNELS;
  unsigned char *pixels = malloc(raw_size);
  struct buffer jpeg = {malloc(2 * raw_size + 4096), 0};
  if (pixels && jpeg.bytes) {
    paint(pixels, width, height);
    stbi_write_jpg_to_func(append, &jpeg, width, height, CHANNELS, pixels, QUALITY);
  }
  free(pixels);
  return jpeg;
}

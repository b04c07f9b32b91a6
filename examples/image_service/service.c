/* PROF_PIPELINE makes each call of thumbnail() a run. PROF_KEEP gives each stage a row under its
 * own name, though it is only a thin wrapper around stb. */
#include "service.h"

#include <prof.h>
#include <pthread.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 3, RADIUS = 2, PNG_HEADER_BYTES = 1024 };

/* Each stage gives null pixels if it fails, or if the stage before it did. */
struct image {
  unsigned char *pixels;
  int width, height;
};

struct output {
  unsigned char *bytes;
  size_t size, capacity;
};

static int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

static struct image allocate(int width, int height) {
  return (struct image){malloc((size_t)width * height * CHANNELS), width, height};
}

PROF_KEEP static struct image decode(struct buffer jpeg) {
  struct image image = {0};
  image.pixels = stbi_load_from_memory(jpeg.bytes, (int)jpeg.size, &image.width, &image.height,
                                       NULL, CHANNELS);
  return image;
}

/* An unsharp mask: each value moves away from the mean of its neighbours. */
static void sharpen_row(struct image in, unsigned char *out, int y) {
  for (int x = 0; x < in.width; x++)
    for (int c = 0; c < CHANNELS; c++) {
      int sum = 0;
      for (int d = -RADIUS; d <= RADIUS; d++) {
        sum += in.pixels[(clamp(y + d, 0, in.height - 1) * in.width + x) * CHANNELS + c];
        sum += in.pixels[(y * in.width + clamp(x + d, 0, in.width - 1)) * CHANNELS + c];
      }
      int at = (y * in.width + x) * CHANNELS + c;
      out[at] = clamp(2 * in.pixels[at] - sum / (4 * RADIUS + 2), 0, 255);
    }
}

PROF_KEEP static struct image sharpen(struct image in) {
  if (!in.pixels)
    return in;
  struct image out = allocate(in.width, in.height);
  if (out.pixels) {
#pragma omp parallel for
    for (int y = 0; y < in.height; y++)
      sharpen_row(in, out.pixels, y);
  }
  free(in.pixels);
  return out;
}

PROF_KEEP static struct image resize(struct image in) {
  if (!in.pixels)
    return in;
  struct image out = allocate((in.width + 1) / 2, (in.height + 1) / 2);
  if (out.pixels && !stbir_resize_uint8(in.pixels, in.width, in.height, 0, out.pixels, out.width,
                                        out.height, 0, CHANNELS)) {
    free(out.pixels);
    out.pixels = NULL;
  }
  free(in.pixels);
  return out;
}

/* stb hands over the whole PNG in one call. */
static void store(void *context, void *bytes, int size) {
  struct output *output = context;
  if ((size_t)size <= output->capacity) {
    memcpy(output->bytes, bytes, size);
    output->size = size;
  }
}

PROF_KEEP static size_t encode(struct image in, unsigned char *png, size_t capacity) {
  struct output output = {png, 0, capacity};
  if (in.pixels)
    stbi_write_png_to_func(store, &output, in.width, in.height, CHANNELS, in.pixels, 0);
  free(in.pixels);
  return output.size;
}

/* stb keeps the settings of its encoder in globals, so one request encodes at a time. */
static pthread_mutex_t encoder = PTHREAD_MUTEX_INITIALIZER;

PROF_PIPELINE size_t thumbnail(struct buffer jpeg, unsigned char *png, size_t capacity) {
  if (!png) {
    prof_query(); /* Counted as a query, so it does not pull down the time per run. */
    int width, height;
    if (!stbi_info_from_memory(jpeg.bytes, (int)jpeg.size, &width, &height, NULL))
      return 0;
    return (size_t)(width + 1) * (height + 1) * CHANNELS + PNG_HEADER_BYTES;
  }
  struct image small = resize(sharpen(decode(jpeg)));
  pthread_mutex_lock(&encoder);
  size_t size = encode(small, png, capacity);
  pthread_mutex_unlock(&encoder);
  return size;
}

/* An image service: it turns JPEG photographs into sharpened PNG thumbnails. */
#ifndef SERVICE_H
#define SERVICE_H

#include <stddef.h>

struct buffer {
  unsigned char *bytes;
  size_t size;
};

/* Writes a thumbnail of half the width and height into `png`, and returns its size, or 0 on
 * failure. With a null `png` it only returns a size that is sure to be enough. */
size_t thumbnail(struct buffer jpeg, unsigned char *png, size_t capacity);

/* Makes up a JPEG photograph, whose bytes the caller frees. Its size is 0 on failure. */
struct buffer make_photograph(int width, int height);

#endif

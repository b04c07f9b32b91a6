// The runtime's own heap, sort and streams give what libc's do.
// RUN: %clang -O1 -D_GNU_SOURCE -I%root/runtime -ffunction-sections -Wl,--gc-sections %s \
// RUN:   %root/runtime/base/platform.c %root/runtime/base/libc/{heap,sort,stream}.c -o %t \
// RUN:   -Wl,--wrap={malloc,realloc,free,fclose,ferror,fflush,fileno,fwrite,vfprintf} && %t
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../unit/check.h"
#include "base/libc/own.h"

__typeof__(calloc) OWN(calloc);
__typeof__(qsort) OWN(qsort);
__typeof__(open_memstream) OWN(open_memstream);
__typeof__(fprintf) OWN(fprintf);

enum { BLOCKS = 200, ITEMS = 300 };

static uint32_t draw(uint32_t below) {
  static uint64_t state = 1;
  state = (state * 6364136223846793005U) + 1;
  return (uint32_t)(state >> 33) % below;
}

static void check_filled(const unsigned char *block, size_t bytes, int with) {
  for (size_t i = 0; i < bytes; i++)
    CHECK_EQ(block[i], with);
}

static void check_heap(void) {
  static unsigned char *blocks[BLOCKS];
  static size_t sizes[BLOCKS];
  for (int turn = 0; turn < 4000; turn++) {
    int at = (int)draw(BLOCKS);
    size_t bytes = 1 + draw(2U << draw(17));
    check_filled(blocks[at], sizes[at], at);
    if (draw(2)) {
      blocks[at] = realloc(blocks[at], bytes); // NOLINT(bugprone-suspicious-realloc-usage)
      check_filled(blocks[at], bytes < sizes[at] ? bytes : sizes[at], at);
    } else {
      free(blocks[at]);
      check_filled(blocks[at] = OWN(calloc)(bytes, 1), bytes, 0);
    }
    CHECK_EQ((uintptr_t)blocks[at] % 16, 0);
    memset(blocks[at], at, sizes[at] = bytes);
  }
  CHECK(!OWN(calloc)(SIZE_MAX / 2, 4));
  free(realloc(strdup("libc's own"), 100)); // NOLINT(clang-analyzer-unix.Malloc)
}

static int by_first(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

static void check_sort(void) {
  for (int count = 0; count <= ITEMS; count++) {
    int items[ITEMS][3];
    int sum = 0;
    for (int i = 0; i < count; i++)
      memcpy(items[i], (int[]){(int)draw(20), i, -i}, sizeof items[i]);
    OWN(qsort)(items, (size_t)count, sizeof *items, by_first);
    for (int i = 0; i < count; i++) {
      sum -= items[i][2];
      CHECK(!i ||
            (items[i - 1][0] * ITEMS) + items[i - 1][1] < (items[i][0] * ITEMS) + items[i][1]);
    }
    CHECK_EQ(sum, count * (count - 1) / 2);
  }
}

static void check_stream(void) {
  char *texts[2];
  size_t lengths[2];
  FILE *own = OWN(open_memstream)(&texts[0], &lengths[0]);
  FILE *libcs = open_memstream(&texts[1], &lengths[1]);
  for (int width = 0; width < 700; width++)
    CHECK_EQ(OWN(fprintf)(own, "%*d", width, width), fprintf(libcs, "%*d", width, width));
  CHECK(fclose(own) == 0 && fclose(libcs) == 0);
  CHECK(lengths[0] == lengths[1] && strcmp(texts[0], texts[1]) == 0);
}

int main(void) {
  check_heap();
  check_sort();
  check_stream();
  return 0;
}

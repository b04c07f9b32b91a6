// glibc's qsort is a merge sort with a buffer from the program's malloc. This one is stable too, so
// the runtime and the command put equal rows in one order.
#include <stdlib.h>
#include <string.h>

#include "base/libc/own.h"

struct sort {
  size_t size;
  int (*compare)(const void *, const void *, void *);
  void *context;
};

// Merges the sorted runs [left, middle) and [middle, end), with room for the first at `spare`.
static void merge(const struct sort *sort, char *left, char *middle, const char *end, char *spare) {
  const char *spare_end = mempcpy(spare, left, (size_t)(middle - left));
  for (char *out = left; spare < spare_end; out += sort->size) {
    char **from =
        middle < end && sort->compare(spare, middle, sort->context) > 0 ? &middle : &spare;
    memcpy(out, *from, sort->size);
    *from += sort->size;
  }
}

// Without memory, slowly.
static void insert_each(const struct sort *sort, char *items, const char *end) {
  for (char *next = items + sort->size; next < end; next += sort->size) {
    for (char *at = next; at > items && sort->compare(at - sort->size, at, sort->context) > 0;
         at -= sort->size) {
      for (char *before = at - sort->size; before < at; before++) {
        char byte = *before;
        *before = before[sort->size];
        before[sort->size] = byte;
      }
    }
  }
}

void OWN(qsort_r)(void *base, size_t count, size_t size,
                  int (*compare)(const void *, const void *, void *), void *context) {
  if (count < 2)
    return;
  struct sort sort = {size, compare, context};
  char *items = base;
  size_t bytes = count * size;
  char *spare = malloc(bytes);
  if (!spare)
    insert_each(&sort, items, items + bytes);
  for (size_t run = size; spare && run < bytes; run *= 2)
    for (size_t at = 0; at + run < bytes; at += 2 * run)
      merge(&sort, items + at, items + at + run,
            items + (at + (2 * run) < bytes ? at + (2 * run) : bytes), spare);
  free(spare);
}

static int compare_plainly(const void *left, const void *right, void *compare) {
  return ((int (*)(const void *, const void *))compare)(left, right);
}

void OWN(qsort)(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  OWN(qsort_r)(base, count, size, compare_plainly, (void *)compare);
}

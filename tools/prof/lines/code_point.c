#include "lines/code_point.h"

#include "support/failure.h"

#include <stdlib.h>

void code_points_add(struct code_points *points, uint64_t address) {
  points->list = must_extend(points->list, points->count, sizeof *points->list);
  points->list[points->count++].address = address;
}

static int compare_points(const void *left, const void *right) {
  const struct code_point *a = left;
  const struct code_point *b = right;
  return (a->address > b->address) - (a->address < b->address);
}

void code_points_sort(struct code_points *points) {
  if (!points->count)
    return;
  qsort(points->list, points->count, sizeof *points->list, compare_points);
  size_t kept = 1;
  for (size_t i = 1; i < points->count; i++)
    if (points->list[i].address != points->list[kept - 1].address)
      points->list[kept++] = points->list[i];
  points->count = kept;
}

size_t code_points_from(const struct code_points *points, uint64_t address) {
  size_t first = 0;
  for (size_t end = points->count; first < end;) {
    size_t middle = first + ((end - first) / 2);
    if (points->list[middle].address < address)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

void code_points_free(struct code_points *points) {
  for (size_t i = 0; i < points->count; i++)
    free(points->list[i].frames);
  free(points->list);
}

void code_point_set_frame(struct code_point *point, size_t depth, struct code_frame frame) {
  point->frames = must(reallocarray(point->frames, depth + 1, sizeof frame));
  point->frames[depth] = frame;
  point->depth = depth + 1;
}

const char *pooled(json_t *pool, const char *text) {
  if (!text)
    return NULL;
  if (!json_object_get(pool, text) && json_object_set_new_nocheck(pool, text, json_null()) != 0)
    fail("out of memory");
  return json_object_iter_key(json_object_iter_at(pool, text));
}

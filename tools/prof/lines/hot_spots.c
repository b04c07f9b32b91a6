#include "lines/hot_spots.h"

#include <stdlib.h>
#include <string.h>

struct summing {
  struct hot_spots spots;
  struct catalog functions, lines;
};

static struct hot_spot *spot_at(struct hot_list *list, size_t index, struct hot_spot first) {
  if (index == list->count) {
    list->spots = must_extend(list->spots, index, sizeof first);
    list->spots[list->count++] = first;
  }
  return &list->spots[index];
}

// A function that is inlined into itself has a count in its total once.
static void add_total(struct hot_spot *spot, const struct address_count *count, size_t number) {
  if (spot->last_count != number)
    spot->total_ns += count->ns;
  spot->last_count = number;
}

static void add_self(struct hot_spot *spot, const struct address_count *count,
                     const struct code_point *point, const struct code_frame *frame) {
  spot->no_line_ns += frame->at.line ? 0 : count->ns;
  spot->samples += count->samples;
  spot->self_ns += count->ns;
  if (count->ns >= spot->hottest_ns) {
    spot->hottest = point;
    spot->hottest_ns = count->ns;
  }
}

// Texts are pooled, so their addresses tell them apart.
static void add_point(struct summing *sum, const struct address_count *count, size_t number,
                      const struct code_point *point, size_t depth) {
  for (size_t i = 0; i < depth; i++) {
    struct hot_spot first = {.module = count->module, .frame = point->frames[i]};
    const struct code_frame *frame = &first.frame;
    first.function =
        catalog_add(&sum->functions, "%d %p %p %u", count->module, (const void *)frame->function,
                    (const void *)frame->definition.file, frame->definition.line);
    struct hot_spot *spots[2] = {spot_at(&sum->spots.functions, first.function, first), NULL};
    if (frame->at.file)
      spots[1] = spot_at(&sum->spots.lines,
                         catalog_add(&sum->lines, "%zu %p %u", first.function,
                                     (const void *)frame->at.file, frame->at.line),
                         first);
    for (size_t j = 0; j < 2 && spots[j]; j++) {
      spots[j]->has_own_code |= i == 0;
      add_total(spots[j], count, number);
      if (i + 1 == depth)
        add_self(spots[j], count, point, frame);
    }
  }
}

static int compare_spots(const void *left, const void *right) {
  const struct hot_spot *a = left;
  const struct hot_spot *b = right;
  if (a->self_ns != b->self_ns)
    return a->self_ns > b->self_ns ? -1 : 1;
  if (a->total_ns != b->total_ns)
    return a->total_ns > b->total_ns ? -1 : 1;
  int order = strcmp(a->frame.function, b->frame.function);
  return order ? order
               : (a->frame.at.line > b->frame.at.line) - (a->frame.at.line < b->frame.at.line);
}

static void sort(struct hot_list *list) {
  if (list->count)
    qsort(list->spots, list->count, sizeof *list->spots, compare_spots);
}

static bool is_in_focus(const struct code_point *point, const struct catalog *focus) {
  for (size_t i = 0; i < point->depth; i++) {
    const char *name = point->frames[i].function;
    if (catalog_find(focus, "%.*s", hot_spots_function_length(name), name) != CATALOG_ABSENT)
      return true;
  }
  return false;
}

int hot_spots_function_length(const char *name) {
  const char *remark = strstr(name, " (");
  return (int)(remark ? (size_t)(remark - name) : strlen(name));
}

struct hot_spots hot_spots_make(struct resolver *resolver, const struct address_pipeline *pipeline,
                                bool inlines, const struct catalog *focus) {
  struct summing sum = {0};
  for (size_t i = 0; i < pipeline->count; i++) {
    const struct address_count *count = &pipeline->counts[i];
    const struct code_point *point = resolver_find(resolver, count);
    if (focus && !is_in_focus(point, focus))
      continue;
    size_t depth = inlines ? point->depth : 1;
    add_point(&sum, count, i + 1, point, depth);
    sum.spots.no_line_ns += point->frames[depth - 1].at.line ? 0 : count->ns;
    sum.spots.samples += count->samples;
    sum.spots.ns += count->ns;
  }
  catalog_free(&sum.functions);
  catalog_free(&sum.lines);
  sort(&sum.spots.functions);
  sort(&sum.spots.lines);
  return sum.spots;
}

void hot_spots_free(struct hot_spots *spots) {
  free(spots->functions.spots);
  free(spots->lines.spots);
}

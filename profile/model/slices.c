#include "model/slices.h"

#include <stdlib.h>
#include <string.h>

uint64_t slices_range(double number, uint32_t shift) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return (bits << 1 ? bits : 0) >> shift; // minus zero is zero
}

struct profile_pipeline *slices_at(const struct profile_slices *slices, size_t index) {
  if (!slices)
    return NULL;
  if (index < slices->band_count)
    return &slices->bands[index];
  index -= slices->band_count;
  if (index < slices->group_count)
    return &slices->groups[index].slice;
  index -= slices->group_count;
  return index < slices->series.bin_count ? &slices->series.bins[index].slice : NULL;
}

void slices_free_run(struct profile_slow_run *run) {
  for (size_t i = 0; i < run->parameter_count; i++) {
    free(run->parameters[i].name);
    free(run->parameters[i].text);
  }
  free(run->parameters);
  free(run->hottest);
  free(run->hottest_symbol);
}

void slices_free_group(struct profile_group *group) {
  free(group->parameter);
  free(group->text);
  profile_free_pipeline(&group->slice);
}

void slices_free(struct profile_slices *slices) {
  if (!slices)
    return;
  for (size_t i = 0; i < slices->band_count; i++)
    profile_free_pipeline(&slices->bands[i]);
  for (size_t i = 0; i < slices->slowest_count; i++)
    slices_free_run(&slices->slowest[i]);
  for (size_t i = 0; i < slices->group_count; i++)
    slices_free_group(&slices->groups[i]);
  for (size_t i = 0; i < slices->series.bin_count; i++)
    profile_free_pipeline(&slices->series.bins[i].slice);
  free(slices->bands);
  free(slices->slowest);
  free(slices->groups);
  free(slices->series.bins);
  free(slices);
}

int slices_compare_groups(const struct profile_group *a, const struct profile_group *b) {
  int order = strcmp(a->parameter, b->parameter);
  if (order || a->kind != b->kind)
    return order ? order : (int)a->kind - (int)b->kind;
  if (a->kind != GROUP_NUMBERS)
    return a->kind == GROUP_TEXT ? strcmp(a->text, b->text) : 0;
  if (slices_range(a->minimum, a->shift) == slices_range(b->minimum, a->shift))
    return 0;
  return a->minimum < b->minimum ? -1 : 1;
}

static int compare_groups(const void *left, const void *right) {
  return slices_compare_groups(left, right);
}

void slices_sort_groups(struct profile_slices *slices) {
  if (slices->group_count)
    qsort(slices->groups, slices->group_count, sizeof *slices->groups, compare_groups);
}

void slices_add_measures(struct profile_measures *sum, const struct profile_measures *more) {
  sum->has_energy |= more->has_energy;
  sum->energy_j += more->energy_j;
  profile_add_counters(&sum->counters, &more->counters);
}

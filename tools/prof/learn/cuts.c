#include "learn/cuts.h"

#include "support/failure.h"

#include <stdlib.h>

enum { WORDS = MAX_LABELS / 64 };
typedef uint64_t label_set[WORDS];

static bool has(const uint64_t *set, size_t label) {
  return set[label / 64] >> (label % 64) & 1;
}

static void add(uint64_t *set, size_t label) {
  set[label / 64] |= (uint64_t)1 << (label % 64);
}

// For each label, those that it leads to, itself included. From malloc.
static label_set *find_reach(struct spans spans, const uint16_t *labels, size_t count,
                             bool both_ways) {
  label_set *reach = must_allocate(count, sizeof *reach);
  for (size_t i = 0; i < spans.count; i++)
    for (size_t at = spans.items[i].begin + 1; at < spans.items[i].end; at++) {
      add(reach[labels[at - 1]], labels[at]);
      if (both_ways)
        add(reach[labels[at]], labels[at - 1]);
    }
  for (size_t via = 0; via < count; via++) {
    add(reach[via], via);
    for (size_t from = 0; from < count; from++)
      for (size_t word = 0; 64 * word < count && has(reach[from], via); word++)
        reach[from][word] |= reach[via][word];
  }
  return reach;
}

// Numbers the sets of labels that all lead to one another, so that none leads to an earlier one.
static size_t find_components(label_set *reach, size_t count, uint16_t *components) {
  uint16_t ancestors[MAX_LABELS] = {0};
  for (size_t label = 0; label < count; label++)
    for (size_t from = 0; from < count; from++)
      ancestors[label] += has(reach[from], label);
  size_t found = 0;
  for (size_t level = 1; level <= count; level++)
    for (size_t label = 0; label < count; label++) {
      if (ancestors[label] != level)
        continue;
      size_t first = 0;
      while (!has(reach[label], first) || !has(reach[first], label))
        first++;
      components[label] = first < label ? components[first] : found++;
    }
  return found;
}

size_t cut_into_choices(struct spans spans, const uint16_t *labels, size_t label_count,
                        uint16_t *parts) {
  label_set *reach = find_reach(spans, labels, label_count, true);
  size_t count = find_components(reach, label_count, parts);
  free(reach);
  return count;
}

// Where no component is in every span, the cut goes after the fewest that between them are, or
// before the last such; failing both, after the first.
static size_t find_second_step(struct spans spans, const uint16_t *labels,
                               const uint16_t *components, size_t count) {
  size_t latest_start = 0;
  size_t earliest_end = count;
  for (size_t i = 0; i < spans.count; i++) {
    size_t start = components[labels[spans.items[i].begin]];
    size_t end = components[labels[spans.items[i].end - 1]];
    latest_start = start > latest_start ? start : latest_start;
    earliest_end = end < earliest_end ? end : earliest_end;
  }
  if (latest_start + 1 < count)
    return latest_start + 1;
  return earliest_end ? earliest_end : 1;
}

// A component that every span has is a step. So is each stretch of others between those, since it
// is a branch that can be cut further only once the spans that skip it are set aside.
size_t cut_into_steps(struct spans spans, const uint16_t *labels, size_t label_count,
                      uint16_t *parts) {
  label_set *reach = find_reach(spans, labels, label_count, false);
  size_t component_count = find_components(reach, label_count, parts);
  free(reach);
  size_t visits[MAX_LABELS] = {0};
  for (size_t i = 0; i < spans.count; i++)
    for (size_t at = spans.items[i].begin; at < spans.items[i].end; at++)
      if (at == spans.items[i].begin || parts[labels[at]] != parts[labels[at - 1]])
        visits[parts[labels[at]]]++;
  uint16_t steps[MAX_LABELS] = {0};
  size_t last = 0;
  for (size_t i = 1; i < component_count; i++)
    steps[i] = last += visits[i] == spans.count || visits[i - 1] == spans.count;
  size_t second = find_second_step(spans, labels, parts, component_count);
  for (size_t label = 0; label < label_count; label++)
    parts[label] = last ? steps[parts[label]] : parts[label] >= second;
  return last ? last + 1 : 1 + (component_count > 1);
}
